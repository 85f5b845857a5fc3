"""One picture of each card of a deck, as far as the user's photos have given them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from referee.learning.art import Deck
from referee.learning.decks.cutting import Cutout
from referee.rules import RANKS, SUITS, Card

SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))


@dataclass
class Gathered:
    faces: dict[Card, Cutout] = field(default_factory=dict)
    backs: list[Cutout] = field(default_factory=list)
    jokers: list[Cutout] = field(default_factory=list)
    spare: list[Cutout] = field(default_factory=list)
    """Cards that have no place."""
    faults: dict[Card, str] = field(default_factory=dict)
    """For each card that stops the deck being learned: `missing`, `doubled: ...`, `unreadable: ...` and so on."""
    stand_ins: dict[Card, Card] = field(default_factory=dict)
    """Each place that holds a card of another suit, and that card. It is learned only if the user agrees."""
    vouched: set[Card] = field(default_factory=set)
    """The places that the user has said are right."""
    notes: list[str] = field(default_factory=list)

    def complaints(self) -> list[str]:
        """The faults, a line for each kind: `5H, QS: missing`."""
        return _by_kind(self.faults)

    def as_deck(self, name: str) -> Deck:
        faces = {card: cutout.picture for card, cutout in self.faces.items()}
        return Deck(name, faces, [each.picture for each in self.backs], jokers=[each.picture for each in self.jokers])


def name_cards(cards: Sequence[Card]) -> str:
    names = []
    for suit in SUITS:
        of_suit = [str(card) for card in cards if card.suit == suit]
        names += [f"all the {SUIT_NAMES[suit]}"] if len(of_suit) == len(RANKS) else of_suit
    return ", ".join(names)


def _by_kind(faults: Mapping[Card, str]) -> list[str]:
    cards_with = defaultdict(list)
    for card in sorted(faults, key=lambda card: card.index):
        cards_with[faults[card]].append(card)
    return [f"{name_cards(cards)}: {fault}" for fault, cards in cards_with.items()]
