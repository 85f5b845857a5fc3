"""A mistake's file: a ZIP that anyone can open to see what they would be sending."""

import platform
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import av
from pydantic import ValidationError

from referee.app.live import Setup
from referee.app.live.label import label_of
from referee.common.errors import RefereeError
from referee.common.storage import new_game_file, replacing, working_folder
from referee.games.events.event import Event
from referee.games.events.lines import Line
from referee.games.events.log import LARGEST_BYTES, log_bytes
from referee.games.mistakes.footage import Footage
from referee.games.mistakes.mistake import Claim, Mistake
from referee.games.record.header import versions
from referee.learning.decks.store import BOUNDED_METHODS, deck_path
from referee.sources.files import require_readable

PRIVACY = "This file shows your table and your hands, and holds the players' names. Nothing has been sent anywhere."
_ABOUT = f"""A mistake by Spit Referee.

{PRIVACY}
It has no sound. Watch clip.mp4 before you share it.

To see whether the mistake is still made: spit-referee mistake replay FILE.zip
"""
_FACTS, _CLIP, _LOG, _DECK = "mistake.json", "clip.mp4", "game.events.jsonl", "deck.spitdeck"
_LARGEST_BYTES = {_FACTS: 100_000, _CLIP: 500_000_000, _LOG: LARGEST_BYTES, _DECK: 50_000_000}


class Unpacked(NamedTuple):
    mistake: Mistake
    clip: Path
    log: Path
    deck: Path | None


def save_mistake(
    claim: Claim,
    footage: Footage,
    header: Mapping[str, Any],
    lines: Sequence[Line],
    setup: Setup,
    path: Path | None = None,
) -> Path:
    """By default to a new file in the user folder."""
    start_t, end_t = claim.span_s([line for line in lines if isinstance(line, Event)])
    try:
        path = path or new_game_file(".mistake.zip", folder_name="mistakes")
        with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
            clip = scratch.with_name(f"{scratch.name}.mp4")
            clip_start_t = footage.write(clip, start_t, claim.to_t, end_t)
            facts = versions() | {"system": f"{platform.system()} {platform.machine()}"}
            mistake = Mistake(claim=claim, clip_start_t=clip_start_t, setup=label_of(setup), versions=facts)
            archive.writestr("README.txt", _ABOUT)
            archive.writestr(_FACTS, mistake.model_dump_json(indent=2))
            archive.writestr(_LOG, log_bytes(header, (line for line in lines if line.t <= end_t)))
            archive.write(clip, _CLIP, zipfile.ZIP_STORED)
            if setup.deck:
                archive.write(deck_path(setup.deck), _DECK)
    except (OSError, av.FFmpegError) as error:
        raise RefereeError(f"Cannot save the mistake: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            if path and not path.stat().st_size:
                path.unlink()
    return path


@contextmanager
def unpacked(path: Path) -> Iterator[Unpacked]:
    """The file comes from someone else, so only the known members are taken out, and each up to a limit."""
    require_readable(path)
    with working_folder() as folder:
        try:
            _extract(path, folder)
            mistake = Mistake.model_validate_json((folder / _FACTS).read_text("utf-8-sig"))
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, UnicodeError):
            raise RefereeError(f"{path} is not a saved mistake, or is damaged.") from None
        except ValidationError as error:
            raise RefereeError(f"{_FACTS} in {path}{_fault(error)}.") from None
        except OSError as error:
            raise RefereeError(f"Cannot unpack {path}: {error.strerror}.") from None
        yield Unpacked(mistake, folder / _CLIP, folder / _LOG, folder / _DECK if (folder / _DECK).exists() else None)


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["loc"] == ("format",):
        return " is from a later version, by its format"
    field = ".".join(map(str, first["loc"]))
    return f"{field and ', '}{field}: {first['msg'].removeprefix('Value error, ')}"


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        # Someone who opens it and zips it again gets a folder inside.
        members = {member.filename.rpartition("/")[2]: member for member in archive.infolist()}
        for name, largest_bytes in _LARGEST_BYTES.items():
            if name == _DECK and name not in members:
                continue
            if members[name].compress_type not in BOUNDED_METHODS:
                raise RefereeError(f"{path} is damaged, or was packed again in an unusual way. Ask for the original.")
            if members[name].file_size > largest_bytes:
                raise RefereeError(f"{name} in {path} is over the limit of {largest_bytes / 1e6:g} MB.")
            with archive.open(members[name]) as packed, (folder / name).open("wb") as file:
                shutil.copyfileobj(packed, file)
