"""The evidence that a hypothesis has to explain, and what the readings so far say of each card."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, TypeAlias

from referee.rules import DECK, UNREAD, Card, Player, Side
from referee.table.observation import Chances
from referee.tracking import odds
from referee.tracking.costs import COSTS

StockSpot: TypeAlias = tuple[Player, int]
Spot: TypeAlias = Side | StockSpot
Shows: TypeAlias = Literal["face", "back", "bare", "time"]

LEAST_NAMEABLE = 0.15


@dataclass(eq=False, slots=True)
class Evidence:
    """That a place showed something at a time. Its weight and its reading grow while the camera goes on seeing it."""

    t: float
    shows: Shows
    """`time` says only that `weight` seconds have passed."""
    spot: Spot = "left"
    weight: float = 0.0
    """The log of the odds that it is so."""
    chances: Chances = ()
    after: float = -math.inf
    """When the place last showed anything else. Whatever led to this happened since."""
    handled: bool = True
    """A hand could have changed the place since then."""
    off_pile: Mapping[Side, float] = field(default_factory=dict)
    """For a card between the rows, the cost of its being on each pile that it is near."""
    beside: frozenset[Card] = frozenset()
    """Cards that could lie on the same pile, above this one, without covering it."""
    in_rows: Mapping[Card, float] = field(default_factory=dict)
    """When each card that has lately lain in a row was last seen there."""
    of_a: float = 0.0
    """The log of the odds that player A brought it, by how it came."""
    spat: float = 0.0
    """The same, that it is a spit card."""
    reaching: frozenset[Player] = frozenset()
    """Who had a hand out towards the piles."""
    is_repeat: bool = False
    """The place has shown this before."""
    lain_s: float = 0.0
    """How long ago a face that shows again seemed to land, if that was lately."""
    is_echo: bool = False
    """It repeats a doubtful reading, which has been counted once. So it says only that a face is there."""
    is_settled: bool = False
    """The hypotheses have taken it in for good, so a revision would count as another card."""
    moved: bool = False
    """A card of this name last lay elsewhere on the pile."""

    @property
    def worth(self) -> float:
        """What it costs a hypothesis to dismiss this as a mistake, or as a card that was only held there."""
        if not isinstance(self.spot, str):
            return self.weight * (COSTS.in_row_again if self.is_repeat else COSTS.in_row)
        if self.shows != "face":
            return self.weight  # this is weighed against giving up, which is not fitted
        return self.weight * (COSTS.on_top_again if self.is_repeat else COSTS.laid if self.weight > 0 else COSTS.held)


class Readings:
    """The surest reading that each name has had in this deal, and the names that players have put right."""

    def __init__(self) -> None:
        self._surest: dict[Card, Chances] = {}
        self._views: dict[Card, set[object]] = {}
        self._looks_like: dict[Card, Card] = {}
        """For a corrected card, what the camera takes it for."""
        self._cost_as = lru_cache(4096)(self._mistaken_for)

    def add(self, chances: Chances, view: object) -> None:
        """`view` tells apart the places and poses in which a card has been read."""
        if not chances:
            return
        card, chance = chances[0]
        if card not in self._surest or chance > self._surest[card][0][1]:
            self._surest[card] = chances
        if chance > 0.9:
            self._views.setdefault(card, set()).add(view)

    def correct(self, misread: Card, card: Card) -> None:
        self._looks_like[card] = self._looks_like.pop(misread, misread)
        self._cost_as.cache_clear()

    def keep_corrections(self, earlier: "Readings") -> None:
        self._looks_like = dict(earlier._looks_like)

    def cost_as(self, evidence: Evidence, card: Card) -> float:
        """That the face shown is this card, which is known to be on the table."""
        chances = evidence.chances
        if not chances or evidence.is_echo or card == chances[0][0] or card == UNREAD:
            return 0.0
        return self._cost_as(chances, card)

    def _mistaken_for(self, chances: Chances, card: Card) -> float:
        alias = self._looks_like.get(card)
        chance = max(_chance(chances, card), _chance(chances, alias) if alias else 0.0)
        return max(0.0, _cost(chance / chances[0][1]) - COSTS.new_card) + 0.3 * (alias != chances[0][0])

    def is_named(self, read: Card | None, card: Card) -> bool:
        return read in self.names_of(card)

    def names_of(self, card: Card) -> tuple[Card, Card]:
        """Its own, and what the camera takes it for."""
        return card, self._looks_like.get(card, card)

    def may_be(self, chances: Chances, card: Card) -> bool:
        return bool(chances) and (chances[0][0] == card or self._cost_as(chances, card) < 1)

    def new_names(self, evidence: Evidence) -> list[tuple[Card, float]]:
        """What the face shown may be, if it is a card that has not shown before."""
        chances = evidence.chances
        if not chances or chances[0][1] < LEAST_NAMEABLE:
            return [(UNREAD, COSTS.new_card if chances else COSTS.unseen)]
        vagueness = COSTS.new_card * (1 - chances[0][1])
        return [(card, vagueness + _cost(chance / chances[0][1])) for card, chance in chances[:3] if chance > 0.03]

    def misread_as(self, card: Card, really: Card) -> float:
        """That what was taken for `card` is another, which the camera now reads."""
        if card == UNREAD:
            return 0.0
        return max(0.5, self.misread(card, really.__eq__, 1) - COSTS.new_card)

    def misread(self, card: Card, could_be: Callable[[Card], bool], others: int = 8) -> float:
        """That what was taken for `card` is one of about so many others, such as those that would fit."""
        if card in self._looks_like:
            return math.inf
        if (chances := self._surest.get(card)) is None:
            return 1.0
        listed = sum(chance for other, chance in chances[1:] if could_be(other))
        is_alike = any(other.red == card.red and could_be(other) for other in DECK if other != card)
        unlisted = _rest(chances) * others * (1.0 if is_alike else odds.OTHER_COLOR)
        return _cost(listed + unlisted) + odds.OTHER_VIEW * min(2, max(0, len(self._views.get(card, ())) - 1))


def _rest(chances: Chances) -> float:
    return max(0.0, 1 - sum(chance for _, chance in chances)) / (len(DECK) - len(chances))


def _chance(chances: Chances, card: Card) -> float:
    for name, chance in chances:
        if name == card:
            return chance
    return _rest(chances)


def _cost(chance: float) -> float:
    return min(odds.MOST_SURE, -odds.MISREAD_POWER * math.log(min(1.0, chance + 1e-9)))
