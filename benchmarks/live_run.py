"""One measured run of `live` on a file, with its page open in Chromium if asked."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Error, Page, sync_playwright

from benchmarks.process import Usage, measure
from referee.app.page.keys import Door
from referee.common.errors import RefereeError
from referee.common.inifile import read_ini
from referee.common.pixels import Floats
from referee.sources import open_video


@dataclass(frozen=True)
class LiveRun:
    usage: Usage
    log: Path
    launch_s: float
    """From starting the process to the first frame judged."""
    lag_s: Floats
    """How long after it was due the engine had finished with each frame."""
    judged_share: float
    to_audio_s: list[float]

    def __str__(self) -> str:
        return (
            f"{self.usage.cpu_s / self.usage.wall_s:.2f} cores, {self.judged_share:.1%} of frames reach the engine, "
            f"lag median {np.median(self.lag_s):.3f} s, worst {self.lag_s.max():.2f} s, last {self.lag_s[-1]:.2f} s, "
            f"peak {self.usage.peak_mb:.0f} MB"
        )


def run_live(video: Path, folder: Path, seconds: float | None = None, page: bool = False, rivals: int = 0) -> LiveRun:
    """With `rivals`, it shares one core with that many busy processes. Linux gives each program an equal part."""
    log, result, port = folder / "live.jsonl", folder / "live.json", _free_port()
    log.unlink(missing_ok=True)  # an earlier run's, which `live` would not replace
    with ExitStack() as stack:
        tab, home = None, Path(stack.enter_context(TemporaryDirectory()))
        if page:
            chromium = stack.enter_context(sync_playwright()).chromium
            tab = stack.enter_context(chromium.launch(executable_path=shutil.which("chromium"))).new_page()

        def on_start(referee: psutil.Process) -> None:
            if tab:
                _visit(tab, port, home)
            if rivals:
                core = referee.cpu_affinity()[:1]
                for thread in referee.threads():
                    os.sched_setaffinity(thread.id, core)
                for _ in range(rivals):
                    rival = stack.enter_context(
                        subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True)
                    )
                    stack.callback(rival.kill)
                    psutil.Process(rival.pid).cpu_affinity(core)

        arguments = [result, "live", "--source", video.resolve(), "--events", log, "--port", port]
        usage = measure("benchmarks.live_probe", arguments, seconds, on_start, home)
    timings = json.loads(result.read_text())
    t, taken_at, done_at = np.array(timings["judged"]).T
    with open_video(video) as source:
        frames = round((t[-1] - t[0]) * source.fps) + 1
    lag_s = done_at - t - (taken_at - t).min()
    return LiveRun(usage, log, done_at[0] - usage.started_at, lag_s, len(t) / frames, timings["to_audio_s"])


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _visit(tab: Page, port: int, home: Path) -> None:
    for _ in range(40):
        time.sleep(0.5)
        try:
            key = read_ini(home / "bookmarks" / f"{port}.ini", {"key": str})["key"]
            tab.goto(Door(port, key).address)
            return
        except (Error, RefereeError):
            continue
    raise RuntimeError("The page never opened.")
