"""A kept game's clips: one file each, in a folder beside its log."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from referee.app.display.clips import Clip, Clips, clip_name, has_clip
from referee.app.report.html import clips_in
from referee.common.storage import replacing
from referee.games.events.event import Event

FORMAT = 1


def beside(log: Path, suffix: str) -> Path:
    return log.with_name(log.stem.removesuffix(".events") + suffix)


def clips_beside(log: Path) -> Clips:
    """A clip whose file is damaged, or found no room, may still be in the report that a live game left."""
    in_report = cache(lambda: clips_in(beside(log, ".report.html")))
    return lambda event: _read(_path(log, event)) or in_report().get(clip_name(event))


def save_clips(log: Path, events: Iterable[Event], clips: Clips) -> int:
    """Those that are not there yet. Returns how many, and raises OSError."""
    saved = 0
    for event in filter(has_clip, events):
        if not _read(path := _path(log, event)) and (clip := clips(event)):
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(clip | {"format": FORMAT}), "ascii")
            saved += 1
    return saved


def delete_clips(log: Path, events: Iterable[Event]) -> None:
    """Raises OSError."""
    for event in events:
        _path(log, event).unlink(missing_ok=True)
    with suppress(OSError):  # it holds another game's clips, or there is none
        beside(log, ".clips").rmdir()


def _read(path: Path) -> Clip | None:
    with suppress(OSError, ValueError, TypeError, KeyError):
        clip: Clip = json.loads(path.read_bytes())
        if clip["format"] == FORMAT and clip.keys() >= {"mp4", "still", "times", "moment"}:
            return clip
    return None


def _path(log: Path, event: Event) -> Path:
    return beside(log, ".clips") / f"{clip_name(event)}.json"
