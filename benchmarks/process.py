"""Runs a command and measures it, together with the processes that it starts."""

import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from referee.games.events.calls import call_for
from referee.games.events.log import read_log

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Usage:
    started_at: float
    wall_s: float
    cpu_s: float
    memory_mb: list[float]
    """Resident memory, summed over the processes, ten times a second."""
    cpu_so_far: list[tuple[float, float]]
    """The seconds since it started and the CPU seconds that it had used, as often."""

    def cores_between(self, start_s: float, end_s: float) -> float:
        (first_s, before_s), *_, (last_s, after_s) = (each for each in self.cpu_so_far if start_s < each[0] < end_s)
        return (after_s - before_s) / (last_s - first_s)

    @property
    def peak_mb(self) -> float:
        return max(self.memory_mb)


def measure(
    module: str,
    arguments: Sequence[object],
    stop_after_s: float | None = None,
    on_start: Callable[[psutil.Process], None] | None = None,
    home: Path | None = None,
) -> Usage:
    """Run `python -m module` with default settings. After `stop_after_s` it is sent Ctrl-C."""
    with TemporaryDirectory() as scratch, (Path(scratch) / "output").open("w+") as output:
        cpu_before_s, started_at, memory_mb, cpu_so_far = _children_cpu_s(), time.time(), [], []
        command = [sys.executable, "-m", module, *map(str, arguments)]
        environment = psutil.Process().environ() | {"SPIT_REFEREE_HOME": str(home or scratch)}
        with ExitStack() as stack:
            child = stack.enter_context(
                subprocess.Popen(
                    command,
                    cwd=ROOT,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            )
            stack.callback(child.terminate)  # in a session of its own, it does not get this one's Ctrl-C
            process = psutil.Process(child.pid)
            if on_start:
                on_start(process)
            while child.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    memory_mb.append(sum(p.memory_info().rss for p in (process, *process.children(True))) / 1e6)
                    cpu_so_far.append((time.time() - started_at, sum(process.cpu_times()[:4])))
                if stop_after_s is not None and time.time() - started_at > stop_after_s:
                    child.send_signal(signal.SIGINT)
                    stop_after_s = None
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.1)
        if child.returncode not in (0, 128 + signal.SIGINT):
            output.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed:\n{output.read()}")
    return Usage(started_at, time.time() - started_at, _children_cpu_s() - cpu_before_s, memory_mb, cpu_so_far)


def review(video: Path, log: Path) -> Usage:
    return measure("referee", ["review", video.resolve(), "--events", log])


def calls_in(log: Path) -> list[str]:
    return [call.text for event in read_log(log)[1] if (call := call_for(event))]


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
