"""The reader for a game: with the deck that was named, or else with every deck that has been taught."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from referee.common.errors import RefereeError
from referee.common.pixels import Floats
from referee.common.storage import bundled
from referee.learning.decks.store import (
    LearnedDeck,
    damaged,
    deck_path,
    list_decks,
    load_deck,
    read_deck,
    save_deck,
    saved_path,
)
from referee.vision import reader, taught
from referee.vision.network import Network
from referee.vision.reader import CROP_SIZE, Reader
from referee.vision.taught import TaughtDeck

_UNCHANGED_READER = b"crc32:f7c86cf6"
"""How the built-in reader ended that format 1 saved for a deck with nothing to learn. Today's serves that deck."""
_BLANK_CROPS = np.zeros((2, *CROP_SIZE[::-1], 3), np.uint8)


def load_reader(name: str | None, folder: Path | None = None) -> Reader:
    """The reader of a learned deck. For None, the built-in reader, which turns to a taught deck on seeing its cards.

    `folder` has other models than the built-in ones.
    """
    if name is not None:
        return reader_from(saved_path(name), folder)
    decks = []
    for path in map(saved_path, list_decks()):
        with suppress(RefereeError):  # A damaged deck stops no game that does not ask for it. `decks list` names it.
            if (deck := read_deck(path)).layer is not None:
                decks.append(_taught_deck(path, deck, folder))
    return Reader(taught=decks, folder=folder)


def import_deck(file: Path, name: str | None = None) -> str:
    """Add an exported deck, by default under its file's name. Returns the name."""
    reader_from(file)
    name = file.stem if name is None else name
    if deck_path(name).exists():
        raise RefereeError(f"There is already a deck {name!r}. Remove it first, or import with --name OTHER.")
    return save_deck(name, read_deck(file)).stem


def reader_from(path: Path, folder: Path | None = None) -> Reader:
    deck = read_deck(path)
    if deck.layer is not None:
        return Reader(taught=[replace(_taught_deck(path, deck, folder), is_chosen=True)], folder=folder)
    _checked_network(path, deck.model)
    return Reader(deck.model if _is_own(deck) else None, folder=folder)


def reader_model(name: str | None) -> tuple[bytes, Floats | None]:
    """What reads a deck's cards: a reader as ONNX, and the layer on it if there is one."""
    if name is None:
        return _built_in(), None
    layer, deck = next((each.layer for each in load_reader(name).taught), None), load_deck(name)
    return deck.model if _is_own(deck) else _built_in(), layer


def _is_own(deck: LearnedDeck) -> bool:
    return deck.layer is not None or (deck.is_retrained and not deck.model.endswith(_UNCHANGED_READER))


def _built_in() -> bytes:
    return (bundled("models") / "reader.onnx").read_bytes()


def _taught_deck(path: Path, deck: LearnedDeck, folder: Path | None) -> TaughtDeck:
    network = None if deck.model == _built_in() and not folder else _checked_network(path, deck.model)
    try:
        taught_deck = TaughtDeck(path.stem, taught.layer_from(deck.layer or b""), network)
        if network:
            taught_deck.answers(*network.all(_BLANK_CROPS)[1:])
    except (TypeError, ValueError):
        raise damaged(path) from None
    return taught_deck


def _checked_network(path: Path, model: bytes) -> Network:
    if model != _built_in():
        from referee.learning.decks.architecture import is_a_reader

        if not is_a_reader(model):
            raise damaged(path)
    try:
        network = Network(model, reader.OUTPUTS, reader.FIRST_OUTPUTS)
        network.all(_BLANK_CROPS)  # or it might fail only in a game
    except Exception:  # ONNX Runtime's errors share no narrower base.
        raise damaged(path) from None
    return network
