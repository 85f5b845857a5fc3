"""Chooses where results go, so that none lands on an input or, unasked, on any other file."""

import os
from collections.abc import Iterable, Sequence
from itertools import combinations, count
from pathlib import Path

from referee.errors import RefereeError


def unused_names(stem: Path, suffixes: Sequence[str]) -> list[Path]:
    """`game.html`, or else `game-2.html` and so on: one number for all the suffixes."""
    for number in count(1):
        name = stem.name if number == 1 else f"{stem.name}-{number}"
        paths = [stem.parent / (name + suffix) for suffix in suffixes]
        if not any(map(os.path.lexists, paths)):
            break
    return paths


def refuse_clashes(inputs: Iterable[Path], outputs: Iterable[Path | None]) -> None:
    named = [output for output in outputs if output]
    for source in inputs:
        for output in named:
            if _same(source, output):
                raise RefereeError(f"{output} is the video itself. Choose another name for the output.")
    for first, second in combinations(named, 2):
        if _same(first, second):
            raise RefereeError(f"{first} is named for two outputs. Give each its own name.")


def _same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)
