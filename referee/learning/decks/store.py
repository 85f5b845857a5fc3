"""Learned decks on disk.

A deck is one ZIP file holding `deck.json`, `reader.onnx` and, if anything was learned, `layer.bin`. All are data, so
loading a stranger's deck runs no code, and ZIP's checksums show damage.
"""

import io
import json
import os
import re
import zipfile
import zlib
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from referee.common.errors import RefereeError
from referee.common.storage import fold_name, replacing, saved_file, user_folder

FORMAT, _RETRAINED_FORMAT = 2, 1
SUFFIX = ".spitdeck"
MAX_MODEL_BYTES = 5_000_000
_MAX_FACTS_BYTES = 100_000
_MAX_LAYER_BYTES = 800_000
_MAX_FILE_BYTES = MAX_MODEL_BYTES + 1_000_000
_MAX_MEMBERS = 100
_MEMBER_MARK = b"PK\x01\x02"
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""`zipfile` unpacks bzip2 and LZMA whole, whatever size the member states and however little is asked for."""
_NAME = re.compile(r"\w[\w -]{0,39}")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


@dataclass(frozen=True)
class LearnedDeck:
    model: bytes
    """The reader that it was taught on, as ONNX. It is kept, as a later release may have another."""
    accuracy: float
    """The share of unseen views that it read right when it was learned."""
    learned: date
    layer: bytes | None = None
    """`TaughtDeck.layer`, row by row, as little-endian 32-bit floats. None if the reader needed none."""
    is_retrained: bool = False
    """In format 1, the reader itself was changed to suit the deck."""


def deck_path(name: str) -> Path:
    key = fold_name(name)
    if not _NAME.fullmatch(key) or _WINDOWS_DEVICES.fullmatch(key):
        raise RefereeError(f"{name!r} cannot name a deck. Use up to 40 letters, digits, spaces and dashes.")
    return saved_file("decks", key + SUFFIX)


def sheet_path(name: str) -> Path:
    """Where `train` shows what it cut out of the photos."""
    return deck_path(name).with_suffix(".png")


def cutouts_path(name: str) -> Path:
    """Where `train` keeps the cards that it cut out."""
    return deck_path(name).with_suffix(".npz")


def list_decks() -> list[str]:
    names = (fold_name(path.stem) for path in (user_folder() / "decks").glob("*" + SUFFIX))
    return sorted(name for name in names if _NAME.fullmatch(name))


def load_deck(name: str) -> LearnedDeck:
    return read_deck(saved_path(name))


def save_deck(name: str, deck: LearnedDeck) -> Path:
    return _write(deck_path(name), deck)


def remove_deck(name: str) -> None:
    path = saved_path(name)
    try:
        path.unlink()
        sheet_path(name).unlink(missing_ok=True)
        cutouts_path(name).unlink(missing_ok=True)
    except OSError as error:
        raise RefereeError(f"Cannot remove {error.filename}: {error.strerror}.") from None


def export_deck(name: str, destination: Path) -> Path:
    """Copy a deck to a new file, or into a folder under its own name."""
    deck = load_deck(name)
    path = destination / deck_path(name).name if destination.is_dir() else destination
    if os.path.lexists(path):
        raise RefereeError(f"{path} already exists. Choose another file name.")
    return _write(path, deck)


def saved_path(name: str) -> Path:
    path = deck_path(name)
    if not path.exists():
        saved = ", ".join(list_decks()) or "none"
        raise RefereeError(f"There is no deck {name!r} (saved: {saved}). Learn one with: spit-referee train NAME PHOTO")
    return path


def damaged(path: Path) -> RefereeError:
    return RefereeError(f"{path} is damaged, or is not a deck. Copy it again, or learn it again with `train`.")


def read_deck(path: Path) -> LearnedDeck:
    try:
        with _open_archive(path) as archive:
            facts = json.loads(_unpack(path, archive, "deck.json", _MAX_FACTS_BYTES))
            if facts["format"] not in (FORMAT, _RETRAINED_FORMAT):
                raise RefereeError(f"{path} is from another version of spit-referee. Learn it again with `train`.")
            model = _unpack(path, archive, "reader.onnx", MAX_MODEL_BYTES)
            layer = _unpack(path, archive, "layer.bin", _MAX_LAYER_BYTES) if facts.get("has_layer") else None
        learned, is_retrained = date.fromisoformat(facts["learned"]), facts["format"] == _RETRAINED_FORMAT
        return LearnedDeck(model, float(facts["accuracy"]), learned, layer, is_retrained)
    except OSError as error:
        raise RefereeError(f"Cannot read {path}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError, OverflowError):
        raise damaged(path) from None


def _open_archive(path: Path) -> zipfile.ZipFile:
    if (size_bytes := path.stat().st_size) > _MAX_FILE_BYTES:
        raise RefereeError(f"{path} is not a deck: it is over {_MAX_FILE_BYTES:,} bytes.")
    with path.open("rb") as file:
        packed = file.read(size_bytes)
    if packed.count(_MEMBER_MARK) > _MAX_MEMBERS:  # counted first, as `zipfile` builds an object for each
        raise RefereeError(f"{path} is not a deck: it holds over {_MAX_MEMBERS} files.")
    return zipfile.ZipFile(io.BytesIO(packed))


def _unpack(path: Path, archive: zipfile.ZipFile, member: str, limit_bytes: int) -> bytes:
    stated = archive.getinfo(member)
    if stated.compress_type not in BOUNDED_METHODS:
        raise RefereeError(f"{path} is damaged, or was packed again by another program. Use `decks export` to copy it.")
    if stated.file_size > limit_bytes:
        raise RefereeError(f"{path} is not a deck: its {member} is over {limit_bytes:,} bytes.")
    with archive.open(member) as file:
        return file.read(limit_bytes + 1)


def _write(path: Path, deck: LearnedDeck) -> Path:
    facts = {
        "format": _RETRAINED_FORMAT if deck.is_retrained else FORMAT,
        "accuracy": deck.accuracy,
        "learned": deck.learned.isoformat(),
        "has_layer": deck.layer is not None,
    }
    try:
        with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("deck.json", json.dumps(facts))
            archive.writestr("reader.onnx", deck.model)
            if deck.layer is not None:
                archive.writestr("layer.bin", deck.layer)
    except OSError as error:
        raise RefereeError(f"Cannot write {path}: {error.strerror}.") from None
    return path
