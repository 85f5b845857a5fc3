"""What is wrong with a deck that has been cut out: cards that are missing, spoiled, doubled or out of place."""

from collections.abc import Iterable, Iterator, Sequence

from referee.learning.decks.cutting import Cutout
from referee.learning.decks.gathered import Gathered
from referee.learning.decks.likeness import flaw, lookalikes
from referee.learning.decks.order import misplaced
from referee.rules import DECK, SUITS, Card

SURE, _RULED_OUT = 0.9, 0.05
_TWIN_DIFFERENCE = 0.17
_TWIN_DIFFERENCE_IF_READ_ALIKE = 0.35


def check(deck: Gathered) -> None:
    """Add to the deck's faults. The user's word outweighs every doubt about which card a place holds."""
    flaws = {card: f"unreadable: {reason}" for card, cutout in deck.faces.items() if (reason := flaw(cutout))}
    deck.faults |= flaws
    _find_twins(deck)
    _find_swaps(deck)
    missing = {card: "missing" for card in DECK if card not in deck.faces}
    deck.faults = missing | deck.faults
    if not deck.faults.keys() - deck.vouched and not missing:
        _find_misplaced(deck)
    deck.faults = {card: fault for card, fault in deck.faults.items() if card not in deck.vouched}
    deck.stand_ins = {card: other for card, other in _stand_ins(deck) if card not in {*deck.vouched, *deck.faults}}


def _stand_ins(deck: Gathered) -> Iterator[tuple[Card, Card]]:
    """A lost card is often replaced by a joker or another deck's card, with the name written on it."""
    right = [card for card, each in deck.faces.items() if each.reading.card == card]
    for card, cutout in deck.faces.items():
        # Where the reader fails on the rest of the suit or of the rank, this card is only oddly printed, as they are.
        is_known = (
            sum(each.suit == card.suit for each in right) > 6 and sum(each.rank == card.rank for each in right) > 1
        )
        read = cutout.reading
        suit_chance = read.scores.reshape(len(SUITS), -1)[SUITS.index(card.suit)].sum() * (1 - read.joker)
        if is_known and read.face > 0.5 and suit_chance < _RULED_OUT:
            yield card, read.card


def twins(cutouts: Sequence[Cutout]) -> Iterator[tuple[int, int]]:
    """The places of each pair that show the same card, the lower first."""
    for first, second, difference in lookalikes([each.picture for each in cutouts]):
        one, other = cutouts[first].reading, cutouts[second].reading
        read_alike = one.card == other.card and min(one.confidence, other.confidence) > SURE
        if difference < (_TWIN_DIFFERENCE_IF_READ_ALIKE if read_alike else _TWIN_DIFFERENCE):
            yield min(first, second), max(first, second)


def _find_twins(deck: Gathered) -> None:
    cards = [card for card in deck.faces if card not in deck.faults]
    for first, second in twins([deck.faces[card] for card in cards]):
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
    return cutout is not None and cutout.reading.card == card and cutout.reading.confidence > SURE
