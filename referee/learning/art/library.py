"""Collections of art to compose scenes from: drawn on the spot, or loaded from a folder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.learning.art.backs import draw_back
from referee.learning.art.faces import draw_faces
from referee.learning.art.hands import draw_hand
from referee.learning.art.lettering import ENGLISH, Letters
from referee.learning.art.paint import CARD_H, CARD_W, cut_card, resized
from referee.learning.art.surfaces import draw_surface
from referee.rules import DECK, Card
from referee.sources.photo import PHOTO_SUFFIXES, read_photo

_CUT_OUT_SUFFIXES = (".png", ".webp")
"""These may be transparent round the card or the hand."""
_CARDS = {str(card): card for card in DECK}
_TRIMMED_PX = 4
"""Photographed cards have lost about a millimetre of margin all round."""

CutOut: TypeAlias = Callable[[Image, bool], Image | None]
"""From a BGR picture, and whether it is of a face, to the card in it: the picture itself if that is all, or None."""


@dataclass(frozen=True)
class Deck:
    name: str
    faces: Mapping[Card, Image]
    """BGRA, 250 x 350, with round corners. A card may be missing."""
    backs: list[Image]
    letters: Letters = ENGLISH
    jokers: list[Image] = field(default_factory=list)


@dataclass(frozen=True)
class Art:
    decks: list[Deck]
    backs: list[Image]
    """Every back, the decks' own among them."""
    surfaces: list[Image]
    hands: list[Image]
    """BGRA, fingers to the left, cut off at the wrist."""


def draw_deck(
    rng: Generator, fonts: Sequence[Path] = (), letters: Letters = ENGLISH, courts_of: Deck | None = None
) -> Deck:
    """A deck of an imagined brand, perhaps with another deck's court pictures.

    `fonts` are TTF or OTF files that widen the choice of typeface.
    """
    name = f"drawn-{rng.integers(16**6):06x}"
    return Deck(name, draw_faces(rng, fonts, letters, courts_of.faces if courts_of else {}), [draw_back(rng)], letters)


def drawn_art(seed: int, decks: int = 4, fonts: Sequence[Path] = (), surfaces: int = 8, hands: int = 8) -> Art:
    deck_rng, surface_rng, hand_rng = np.random.default_rng(seed).spawn(3)
    drawn = [draw_deck(deck_rng, fonts) for _ in range(decks)]
    return Art(
        drawn,
        [back for deck in drawn for back in deck.backs],
        [draw_surface(surface_rng) for _ in range(surfaces)],
        [draw_hand(hand_rng) for _ in range(hands)],
    )


def load_art(folder: Path, cut_out: CutOut | None = None) -> Art:
    """Read `decks/NAME/` (`10H.png`, `back1.png`), `backs/`, `surfaces/` and `hands/`, and draw any that is absent.

    Without `cut_out`, every picture of a card is taken to be cropped to it.
    """
    decks = [deck for path in sorted(folder.glob("decks/*/")) if (deck := _load_deck(path, cut_out)).faces]
    backs = [_load_card(path, cut_out) for path in _pictures(folder / "backs")] + [
        back for deck in decks for back in deck.backs
    ]
    surfaces = [read_photo(path) for path in _pictures(folder / "surfaces")]
    hands = [_load_hand(path) for path in _pictures(folder / "hands")]
    if not (decks or backs or surfaces or hands):
        raise RefereeError(f"There is no art in {folder}: it needs pictures in decks/NAME, backs, surfaces or hands.")
    rng = np.random.default_rng(0)
    backs = backs or [draw_back(rng) for _ in range(8)]
    decks = decks or [draw_deck(rng) for _ in range(4)]
    return Art(
        [replace(deck, backs=deck.backs or [backs[i % len(backs)]]) for i, deck in enumerate(decks)],
        backs,
        surfaces or [draw_surface(rng) for _ in range(8)],
        hands or [draw_hand(rng) for _ in range(8)],
    )


def _pictures(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in PHOTO_SUFFIXES]


def _load(path: Path) -> Image:
    """BGRA if it has transparency, and otherwise BGR."""
    photo = read_photo(path)  # It refuses what is damaged or too large, which OpenCV would not.
    if path.suffix.lower() in _CUT_OUT_SUFFIXES:
        image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
        if image is not None and image.shape[2:] == (4,):
            return (image // 256).astype(np.uint8) if image.dtype == np.uint16 else image
    return photo


def _load_deck(folder: Path, cut_out: CutOut | None) -> Deck:
    paths = {path.stem.upper(): path for path in _pictures(folder)}
    for name, path in paths.items():
        if name not in _CARDS and not name.startswith(("BACK", "JOKER")):
            raise RefereeError(f"{path} is not named for a card. Use a name such as 10H, QS, joker1 or back1.")
    faces = {card: _load_card(paths[name], cut_out) for name, card in _CARDS.items() if name in paths}
    backs, jokers = (
        [_load_card(path, cut_out) for name, path in paths.items() if name.startswith(kind)]
        for kind in ("BACK", "JOKER")
    )
    return Deck(folder.name, faces, backs, _load_letters(folder / "letters.txt"), jokers)


def _load_letters(path: Path) -> Letters:
    words = path.read_text("utf-8-sig", errors="replace").split() if path.is_file() else ENGLISH
    if len(words) != len(ENGLISH):
        raise RefereeError(f"{path} should hold the indices of the ace, jack, queen and king, such as: 1 V D R")
    return Letters(*words)


def _load_card(path: Path, cut_out: CutOut | None) -> Image:
    image = _load(path)
    if cut_out and (image.shape[2] == 3 or image[..., 3].min() > 127):
        photo = np.ascontiguousarray(image[..., :3])
        card = cut_out(photo, path.stem.upper() in _CARDS or path.stem.upper().startswith("JOKER"))
        if card is None:
            raise RefereeError(f"Found no whole card in {path}. Crop it to the card, or leave it out.")
        image = image if card is photo else card
    if image.shape[1] > image.shape[0]:
        image = cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE)
    if image.shape[2] == 4:
        card = resized(image, CARD_W, CARD_H)
        return card if card[0, 0, 3] < 128 else cut_card(card[..., :3])
    edge = _TRIMMED_PX
    inner = resized(image, CARD_W - 2 * edge, CARD_H - 2 * edge)
    return cut_card(cv2.copyMakeBorder(inner, edge, edge, edge, edge, cv2.BORDER_REPLICATE))


def _load_hand(path: Path) -> Image:
    hand = _load(path)
    if hand.shape[2] != 4 or hand[..., 3].max() < 128:
        raise RefereeError(f"{path} is not a cut-out: a hand needs a transparent background.")
    return hand
