"""From the user's photos to one picture of each card, and what is wrong with them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from referee.decks.cutting import Cutout, Cutter
from referee.decks.likeness import flaw, lookalikes
from referee.decks.names import card_named
from referee.decks.order import misplaced
from referee.decks.rows import Row, rank_rows, split_rows, suits_of
from referee.errors import RefereeError
from referee.pixels import Floats
from referee.rules import DECK, JOKER, RANKS, SUITS, Card
from referee.source.photo import PHOTO_SUFFIXES, read_photo
from referee.vision.quads import length_px

MAX_PHOTOS = 200
MAX_SPREADS = 12
MAX_BACKS = 4
_SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
_SURE = 0.9
_SIZE_SLACK = 0.2
"""Leaves room for the perspective between one row and the next."""
_TWIN_DIFFERENCE = 0.17
_TWIN_DIFFERENCE_IF_READ_ALIKE = 0.35


@dataclass
class Gathered:
    faces: dict[Card, Cutout] = field(default_factory=dict)
    backs: list[Cutout] = field(default_factory=list)
    faults: dict[Card, str] = field(default_factory=dict)
    """For each card that stops the deck being learned: `missing`, `doubled: ...`, `unreadable: ...` and so on."""
    notes: list[str] = field(default_factory=list)

    def complaints(self) -> list[str]:
        """The faults, a line for each kind: `5H, QS: missing`."""
        cards_with = defaultdict(list)
        for card in sorted(self.faults, key=lambda card: card.index):
            cards_with[self.faults[card]].append(card)
        return [f"{name_cards(cards)}: {fault}" for fault, cards in cards_with.items()]


def name_cards(cards: Sequence[Card]) -> str:
    names = []
    for suit in SUITS:
        of_suit = [str(card) for card in cards if card.suit == suit]
        names += [f"all the {_SUIT_NAMES[suit]}"] if len(of_suit) == len(RANKS) else of_suit
    return ", ".join(names)


def gather(sources: Sequence[Path]) -> Gathered:
    """Cut a deck out of spreads, and photos named by card. A named photo takes the place of that card in a spread."""
    deck, cutter = Gathered(), Cutter()
    photos = list(dict.fromkeys(path.resolve() for source in sources for path in _photos_in(source, deck)))
    spreads = [path for path in photos if card_named(path.stem) is None]
    if len(photos) > MAX_PHOTOS or len(spreads) > MAX_SPREADS:
        raise RefereeError(
            f"Too many photos: give at most {MAX_SPREADS} of rows of cards, and {MAX_PHOTOS} in all. "
            "Photos of single cards need names such as QS.jpg or queen_of_spades.jpg."
        )
    _add_spreads(deck, spreads, cutter)
    _add_named(deck, [path for path in photos if path not in spreads], cutter)
    for card, cutout in deck.faces.items():
        if reason := flaw(cutout):
            deck.faults[card] = f"unreadable: {reason}"
    _find_twins(deck)
    _find_swaps(deck)
    deck.faults = {card: "missing" for card in DECK if card not in deck.faces} | deck.faults
    if not deck.faults:
        _find_misplaced(deck)
    del deck.backs[MAX_BACKS:]
    return deck


def _photos_in(source: Path, deck: Gathered) -> list[Path]:
    if not source.is_dir():
        if not source.exists():
            raise RefereeError(f"{source} does not exist.")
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
    """A card outside the rows is a face laid twice, or else the back, however little it looks like one."""
    cards = list(deck.faces)
    twins = [
        (first, second) for first, second in _twins([*deck.faces.values(), *loose]) if first < len(cards) <= second
    ]
    for first, _ in twins:
        deck.faults[cards[first]] = "doubled: it is in the photo twice"
    others = [each for place, each in enumerate(loose, len(cards)) if all(place != second for _, second in twins)]
    for each in others:
        if each.reading.confidence > _SURE and each.reading.card not in (*deck.faces, JOKER):
            deck.faults[each.reading.card] = "out of place: lay each suit in one row, ace to king"
    unread = sorted((each for each in others if each.reading.confidence < _SURE), key=lambda each: -each.score)
    deck.backs += [each for each in others if each.reading.back > 0.5] or unread[:1]


def _add_named(deck: Gathered, paths: Sequence[Path], cutter: Cutter) -> None:
    first_path: dict[Card, Path] = {}
    for path in paths:
        card = card_named(path.stem)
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
                raise RefereeError(f"The back in {path} is cut off by the edge of the photo. Photograph all of it.")
            deck.backs.insert(0, cutout)
        elif first_path.setdefault(card, path) != path:
            deck.faults[card] = f"doubled: both {first_path[card].name} and {path.name} name it"
        else:
            deck.faces[card] = cutout
            deck.faults.pop(card, None)


def _twins(cutouts: Sequence[Cutout]) -> Iterator[tuple[int, int]]:
    """The places of each pair that show the same card, the lower first."""
    for first, second, difference in lookalikes([each.picture for each in cutouts]):
        one, other = cutouts[first].reading, cutouts[second].reading
        read_alike = one.card == other.card and min(one.confidence, other.confidence) > _SURE
        if difference < (_TWIN_DIFFERENCE_IF_READ_ALIKE if read_alike else _TWIN_DIFFERENCE):
            yield min(first, second), max(first, second)


def _find_twins(deck: Gathered) -> None:
    cards = [card for card in deck.faces if card not in deck.faults]
    for first, second in _twins([deck.faces[card] for card in cards]):
        real, other = sorted((cards[first], cards[second]), key=lambda card: not _reads_as(deck, card, card))
        if _reads_as(deck, real, real):
            deck.faults[real] = f"doubled: it is also where {other} should be"
            deck.faults[other] = "missing"
        else:
            deck.faults[real] = deck.faults[other] = "doubled: these are one and the same card"


def _find_swaps(deck: Gathered) -> None:
    """Two cards that read as each other, in a deck where the same ranks of other suits read right."""

    def others_read_right(cards: Iterable[Card]) -> bool:
        return all(sum(_reads_as(deck, Card(c.rank, suit), Card(c.rank, suit)) for suit in SUITS) >= 2 for c in cards)

    for card, cutout in deck.faces.items():
        other = cutout.reading.card
        swapped = other != card and _reads_as(deck, card, other) and _reads_as(deck, other, card)
        if swapped and others_read_right((card, other)):
            deck.faults.setdefault(card, f"out of place: it has changed places with {other}")


def _find_misplaced(deck: Gathered) -> None:
    for place, card in misplaced({card: cutout.picture for card, cutout in deck.faces.items()}).items():
        if not _reads_as(deck, place, place):
            deck.faults[place] = f"out of place: the card there looks like {card}"


def _reads_as(deck: Gathered, place: Card, card: Card) -> bool:
    cutout = deck.faces.get(place)
    return cutout is not None and cutout.reading.card == card and cutout.reading.confidence > _SURE
