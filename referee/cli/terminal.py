"""Printing. Names and file names come from users, so nothing printed is read as markup or as a control code."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CONTROL_CODES = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return _CONTROL_CODES.sub("?", text)


def show(text: str = "") -> None:
    print(plain(text), flush=True)


def warn(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def clock(t: float) -> str:
    """Seconds as minutes and seconds: 83.4 gives 1:23.4."""
    minutes, tenths = divmod(round(t * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A progress bar on standard error. Yields a function to call with the amount done so far."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    if not sys.stderr.isatty():
        yield _in_lines(label, total)
        return
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with Progress(*columns, console=console, refresh_per_second=4, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(plain(label), total=total)
        yield lambda done: bar.update(task, completed=done)


def _in_lines(label: str, total: float | None) -> Callable[[float], None]:
    """Where a bar cannot be redrawn, as in a log file: a line for each tenth of the work."""
    shown = -1

    def advance(done: float) -> None:
        nonlocal shown
        if total and (tenths := min(10, int(10 * done / total))) > shown:
            shown = tenths
            warn(f"{label}: {10 * tenths}%")

    return advance
