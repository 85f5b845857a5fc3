"""From the user's photos to one picture of each card, and what is wrong with them."""

import math
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from referee.common.errors import RefereeError
from referee.common.pixels import Floats
from referee.learning.decks.checks import SURE, check, twins
from referee.learning.decks.cutting import Cutout, Cutter
from referee.learning.decks.gathered import Gathered
from referee.learning.decks.labelled import class_list, cut_labelled
from referee.learning.decks.likeness import flaw
from referee.learning.decks.rows import Row, rank_rows, split_rows, suits_of
from referee.rules import JOKER, Card
from referee.sources.photo import PHOTO_SUFFIXES, is_photo, read_photo
from referee.vision.names import Name, card_named
from referee.vision.quads import length_px

MAX_PHOTOS = 200
MAX_SPREADS = 12
MOST_OF_A_KIND = 4
"""Of backs, and of jokers."""
_SIZE_SLACK = 0.2
"""Leaves room for the perspective between one row and the next."""


def gather(sources: Sequence[Path]) -> Gathered:
    """Cut a deck out of spreads, labelled folders and photos named by card. The later kinds take a card's place."""
    deck, cutter = Gathered(), Cutter()
    labelled = {source: classes for source in sources if (classes := class_list(source))}
    every = (path.resolve() for source in sources if source not in labelled for path in _photos_in(source, deck))
    photos = list(dict.fromkeys(every))
    spreads = [path for path in photos if card_named(path.stem) is None]
    if len(photos) > MAX_PHOTOS or len(spreads) > MAX_SPREADS:
        raise RefereeError(
            f"Too many photos: give at most {MAX_SPREADS} of rows of cards, and {MAX_PHOTOS} in all. "
            "Photos of single cards need names such as QS.jpg or queen_of_spades.jpg."
        )
    _add_spreads(deck, spreads, cutter)
    for source, classes in labelled.items():
        for name, cutout in cut_labelled(source, classes, cutter, deck.notes):
            _place(deck, name, cutout)
    _add_named(deck, [path for path in photos if path not in spreads], cutter)
    check(deck)
    del deck.backs[MOST_OF_A_KIND:], deck.jokers[MOST_OF_A_KIND:]
    return deck


def _photos_in(source: Path, deck: Gathered) -> list[Path]:
    if not source.is_dir():
        if not source.exists():
            raise RefereeError(f"{source} does not exist.")
        if source.is_file() and zipfile.is_zipfile(source) and not is_photo(source):
            raise RefereeError(f"{source} is a ZIP file. Unpack it, and give what is in it.")
        return [source]
    photos = [path for path in sorted(source.glob("[!.]*")) if path.suffix.lower() in PHOTO_SUFFIXES]
    if not photos:
        raise RefereeError(f"There are no photos in {source}.")
    others = [path for path in photos if card_named(path.stem) is None]
    if len(others) >= len(photos) / 2 or len(photos) <= MAX_SPREADS:
        return photos
    deck.notes += [f"Left out {path.name}: its name is not a card's." for path in others]
    return [path for path in photos if path not in others]


def _add_spreads(deck: Gathered, paths: Sequence[Path], cutter: Cutter) -> None:
    rows: list[Row] = []
    loose: list[Cutout] = []
    whole: list[Cutout] = []
    for path in paths:
        found, aside = split_rows(cutter.spread(read_photo(path)))
        if not found:
            raise RefereeError(
                f"Found no row of cards in {path}. Lay each suit in a row, ace to king, with gaps between the cards. "
                "A photo of one card needs a name such as QS.jpg or back.jpg."
            )
        rows += rank_rows(found)
        loose += aside
        whole += [each for each in (*aside, *(each for row in found for each in row)) if _is_like(each, found)]
    for row, suit in zip(rows, suits_of(rows), strict=True):
        loose += row.strays
        for rank, cutout in row.by_rank.items():
            card = Card(rank, suit)
            if deck.faces.setdefault(card, cutout) is not cutout:
                deck.faults[card] = "doubled: there are two rows of this suit"
                deck.spare.append(cutout)
    _add_loose(deck, [each for each in loose if each in whole and each.score > 0.4 and not flaw(each)])


def _is_like(cutout: Cutout, rows: list[list[Cutout]]) -> bool:
    """Outside a row, only what has four edges and the size of the nearest cards is one: a plate or a box is not."""

    def sides_px(each: Cutout) -> Floats:
        return np.array([length_px(each.corners), length_px(np.roll(each.corners, 1, axis=0))])

    others = [each for row in rows for each in row if each is not cutout]
    nearest = sorted(others, key=lambda each: math.dist(each.corners.mean(axis=0), cutout.corners.mean(axis=0)))[:3]
    usual_px = np.median([sides_px(each) for each in nearest], axis=0)
    return cutout.stands_clear and bool(np.abs(np.log(sides_px(cutout) / usual_px)).max() < _SIZE_SLACK)


def _add_loose(deck: Gathered, loose: list[Cutout]) -> None:
    """A card outside the rows is a face laid twice, a joker, or else the back, however little it looks like one."""
    cards = list(deck.faces)
    pairs = [(first, second) for first, second in twins([*deck.faces.values(), *loose]) if first < len(cards) <= second]
    for first, _ in pairs:
        deck.faults[cards[first]] = "doubled: it is in the photo twice"
    others = [each for place, each in enumerate(loose, len(cards)) if all(place != second for _, second in pairs)]
    for each in others:
        if each.reading.confidence > SURE and each.reading.card not in (*deck.faces, JOKER):
            deck.faults[each.reading.card] = "out of place: lay each suit in one row, ace to king"
    unread = sorted((each for each in others if each.reading.confidence < SURE), key=lambda each: -each.score)
    deck.backs += [each for each in others if each.reading.back > 0.5] or unread[:1]
    deck.jokers += [each for each in others if each not in deck.backs and each.reading.card == JOKER]
    deck.spare += [each for each in loose if each not in deck.backs and each not in deck.jokers]


def _add_named(deck: Gathered, paths: Sequence[Path], cutter: Cutter) -> None:
    first_path: dict[Card, Path] = {}
    for path in paths:
        card = card_named(path.stem)
        assert card
        try:
            cutout = cutter.single(read_photo(path))
            if cutout is None:
                raise RefereeError(f"Found no card in {path}.")
        except RefereeError as error:
            if not isinstance(card, Card):
                raise
            deck.faults[card] = f"unreadable: {error}"
            continue
        if not isinstance(card, Card):
            if not cutout.whole:
                raise RefereeError(f"The {card} in {path} is cut off by the edge of the photo. Photograph all of it.")
            _place(deck, card, cutout)
        elif first_path.setdefault(card, path) != path:
            deck.faults[card] = f"doubled: both {first_path[card].name} and {path.name} name it"
        else:
            _place(deck, card, cutout)


def _place(deck: Gathered, name: Name, cutout: Cutout) -> None:
    if isinstance(name, Card):
        deck.faces[name] = cutout
        deck.faults.pop(name, None)
    else:
        (deck.backs if name == "back" else deck.jokers).insert(0, cutout)
