"""The cards that `train` cut out of the user's photos. They stay beside the deck, and are not exported with it."""

import zipfile
import zlib

import numpy as np

from referee.common.errors import RefereeError
from referee.common.storage import replacing
from referee.learning.art import Deck
from referee.learning.decks.store import cutouts_path, load_deck
from referee.rules import DECK

FORMAT = 1


def save_cutouts(deck: Deck) -> None:
    pictures = {str(card): face for card, face in deck.faces.items()}
    pictures |= {f"back{number}": back for number, back in enumerate(deck.backs)}
    pictures |= {f"joker{number}": joker for number, joker in enumerate(deck.jokers)}
    path = cutouts_path(deck.name)
    try:
        with replacing(path) as scratch:
            np.savez_compressed(scratch, allow_pickle=False, format=FORMAT, **pictures)
    except OSError as error:
        raise RefereeError(f"Cannot write {path}: {error.strerror}.") from None


def load_cutouts(name: str) -> Deck:
    load_deck(name)
    path, again = cutouts_path(name), f'Cut them out again with: spit-referee train "{name}" PHOTO'
    if not path.exists():
        raise RefereeError(
            f"The deck {name!r} was imported, or learned by an earlier version, without its cards. {again}"
        )
    try:
        with np.load(path) as saved:
            if saved["format"] != FORMAT:
                raise RefereeError(f"The cards in {path} are from another version of spit-referee. {again}")
            faces = {card: saved[str(card)] for card in DECK if str(card) in saved}
            backs, jokers = ([saved[key] for key in saved if key.startswith(kind)] for kind in ("back", "joker"))
            return Deck(name, faces, backs, jokers=jokers)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise RefereeError(f"The cards in {path} are damaged. {again}") from None
