"""A kept game's clips: one file each, in a folder beside its log."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from referee.display.clips import Clip, Clips, clip_name, has_clip
from referee.events.event import Event
from referee.storage import replacing

FORMAT = 1


def beside(log: Path, suffix: str) -> Path:
    return log.with_name(log.stem.removesuffix(".events") + suffix)


def clips_beside(log: Path) -> Clips:
    def clip_of(event: Event) -> Clip | None:
        """A damaged clip is left out of the report."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            clip: Clip = json.loads(_path(log, event).read_bytes())
            if clip["format"] == FORMAT and clip.keys() >= {"mp4", "still", "times", "moment"}:
                return clip
        return None

    return clip_of


def save_clips(log: Path, events: Iterable[Event], clips: Clips) -> None:
    """Those that are not there yet. Raises OSError."""
    for event in filter(has_clip, events):
        if not (path := _path(log, event)).exists() and (clip := clips(event)):
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(clip | {"format": FORMAT}), "ascii")


def delete_clips(log: Path, events: Iterable[Event]) -> None:
    """Raises OSError."""
    for event in events:
        _path(log, event).unlink(missing_ok=True)
    with suppress(OSError):  # it holds another game's clips, or there is none
        beside(log, ".clips").rmdir()


def _path(log: Path, event: Event) -> Path:
    return beside(log, ".clips") / f"{clip_name(event)}.json"
