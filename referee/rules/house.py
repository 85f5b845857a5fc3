"""The rules of a game as data, and the house rules that change them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Literal, TypeAlias

from referee.common.errors import RefereeError
from referee.rules.cards import RANKS, Card

Fault: TypeAlias = Literal["rank", "color"]


@dataclass(frozen=True)
class HouseRule:
    summary: str
    changes: dict[str, Any]
    """The fields of `Rules` that it sets. Two house rules that set one field do not combine."""


HOUSE_RULES = {
    "four-piles": HouseRule("Stock piles of 1, 2, 3 and 4 cards", {"stock_sizes": (1, 2, 3, 4)}),
    "eleven-pile": HouseRule("Four stock piles of 1 card and one of 11", {"stock_sizes": (1, 1, 1, 1, 11)}),
    "alternate-colors": HouseRule("A play must also change colour", {"alternate_colors": True}),
    "stack-ranks": HouseRule("Cards of one rank may be stacked in a row", {"stack_ranks": True}),
    "equal-ranks": HouseRule("A card may also go on one of its own rank", {"equal_ranks": True}),
    "no-wrap": HouseRule("Ace is low: it does not go with a king", {"wraps": False}),
    "both-hands": HouseRule("Both hands may play", {"both_hands": True}),
    "own-decks": HouseRule(
        "A whole deck each, four cards face up, one deal", {"stock_sizes": (1, 1, 1, 1), "own_decks": True}
    ),
    "speed": HouseRule("Speed: 20 cards each, played from the hand", {"stock_sizes": ()}),
}


@dataclass(frozen=True)
class Rules:
    """Standard Spit by default. `Rules.named` adds house rules."""

    names: tuple[str, ...] = ()
    stock_sizes: tuple[int, ...] = (1, 2, 3, 4, 5)
    alternate_colors: bool = False
    stack_ranks: bool = False
    own_decks: bool = False
    equal_ranks: bool = False
    wraps: bool = True
    both_hands: bool = False

    @staticmethod
    def named(names: Iterable[str]) -> "Rules":
        chosen = tuple(
            dict.fromkeys(name.strip().lower().replace("_", "-").replace("colour", "color") for name in names)
        )
        for name in chosen:
            if name not in HOUSE_RULES:
                raise RefereeError(f"There is no house rule {name!r}. Choose from: {', '.join(HOUSE_RULES)}.")
        for first, second in combinations(chosen, 2):
            if HOUSE_RULES[first].changes.keys() & HOUSE_RULES[second].changes.keys():
                raise RefereeError(f"{first} and {second} each lay the cards out their own way. Choose one of them.")
        rules = Rules(names=chosen)
        for name in chosen:
            rules = replace(rules, **HOUSE_RULES[name].changes)
        return rules

    def with_places(self, places: int) -> "Rules":
        """The nearest rules that lay out four or five stock piles, or none."""
        others = [name for name in self.names if "stock_sizes" not in HOUSE_RULES[name].changes]
        return Rules.named(["four-piles"] * (places == 4) + ["speed"] * (places == 0) + others)

    @property
    def speed(self) -> bool:
        """The game is Speed, which has no rows."""
        return not self.stock_sizes

    @property
    def cards_each(self) -> int:
        """What each player starts the game with."""
        return 52 if self.own_decks else 20 if self.speed else 26

    @property
    def row_cards(self) -> int:
        """The cards in a full row. A player with no more than this is short-handed."""
        return sum(self.stock_sizes)

    def fault(self, card: Card, on: Card) -> Fault | None:
        """Why `card` may not be played on `on`, or None if it may."""
        if not (card.rank and on.rank):  # a joker is wild
            return None
        apart = abs(card.rank - on.rank)
        if not (apart == 1 or (apart == 0 and self.equal_ranks) or (apart == len(RANKS) - 1 and self.wraps)):
            return "rank"
        return "color" if self.alternate_colors and card.red == on.red else None

    def fits(self, card: Card, on: Card) -> bool:
        return self.fault(card, on) is None

    def bridges(self, card: Card, below: Card, above: Card) -> bool:
        """Lying between the two, `card` would make both plays legal."""
        return self.fits(card, below) and self.fits(above, card)

    def row_sizes(self, cards: int, by_layer: bool = False) -> tuple[int, ...]:
        """The stock piles, from the left, of a player who owns `cards`. A short row depends on how it is dealt."""
        seats = [(place, layer) for place, size in enumerate(self.stock_sizes) for layer in range(size)]
        if by_layer:
            seats.sort(key=lambda seat: seat[1])
        filled = [place for place, _ in seats[:cards]]
        return tuple(filled.count(place) for place in range(len(self.stock_sizes)))

    def possible_rows(self, cards: int) -> set[tuple[int, ...]]:
        """Every accepted way to deal the row: pile by pile or layer by layer, from either end."""
        return {self.row_sizes(cards, by_layer)[::step] for by_layer in (False, True) for step in (1, -1)}
