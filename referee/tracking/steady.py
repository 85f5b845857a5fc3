"""Telling what a place really shows from what flickers over it."""

import math
from dataclasses import dataclass, field

from referee.rules import Card
from referee.tracking.observation import Shows, Sight

PLAUSIBLE = 0.5
"""Below this confidence a reading says only that some card is there."""
READABLE = 0.75
"""Below this, a reading counts only where it agrees with a card that is missing, or nothing better comes."""
SURE = 0.9
"""The confidence that a card needs before anything is said aloud about it."""
TOUCHED = 0.04
"""The cover above which a hand may still be holding the card."""
_HANDLED = 0.25
_STILL_MM = 6.0
_BLINK_S = 0.35
"""A run outlasts being hidden this long."""


def are_siblings(one: Card, other: Card) -> bool:
    """The two cards of a rank and colour, which are the likeliest to be mistaken for each other."""
    return one != other and (one.rank, one.red) == (other.rank, other.red)


def lie_alike(one: Sight, other: Sight, slack: float = 1.0) -> bool:
    """Two sights are of a card in the same position, so probably of the same card."""
    turned_deg = abs((one.turn_deg - other.turn_deg + 90) % 180 - 90)
    return math.dist(one.at_mm, other.at_mm) < slack * _STILL_MM and turned_deg < slack * 4


@dataclass(slots=True, eq=False)
class Run:
    """A stretch of looks at which a place showed one thing, lying still. A face may be read several ways in it."""

    sight: Sight
    """The latest."""
    since: float
    last: float
    looks: int = 0
    clear_looks: int = 0
    """The looks with no hand on the card."""
    handled_t: float = -math.inf
    """When a hand was last well over it."""
    card: Card | None = None
    confidence: float = 0.0
    """The second best for that name, so that no single frame can make a card sure."""
    best_confidence: float = 0.0
    _readings: dict[Card, tuple[float, float]] = field(default_factory=dict)

    @property
    def shows(self) -> Shows:
        return self.sight.shows

    @property
    def lasted_s(self) -> float:
        return self.last - self.since

    def continues(self, t: float, sight: Sight) -> bool:
        if sight.shows != self.sight.shows or t - self.last >= _BLINK_S:
            return False
        if sight.card is None or sight.card == self.card:
            return sight.shows == "empty" or math.dist(sight.at_mm, self.sight.at_mm) < _STILL_MM
        # A hand on a card that was read clearly may be laying another on top of it.
        doubtful = self.best_confidence < SURE or (
            sight.confidence < SURE and max(sight.cover, self.sight.cover) < TOUCHED
        )
        return doubtful and lie_alike(sight, self.sight)

    def support(self, card: Card) -> float:
        """The best chance that any look gave that name."""
        return max(self._readings.get(card, (0.0, 0.0))[0], dict(self.sight.runners_up).get(card, 0.0))

    def add(self, t: float, sight: Sight) -> None:
        self.sight, self.last = sight, t
        self.looks += 1
        self.clear_looks += sight.cover < TOUCHED
        self.handled_t = t if sight.cover > _HANDLED else self.handled_t
        if sight.card is None:
            return
        best, second = self._readings.get(sight.card, (0.0, 0.0))
        best, second = self._readings[sight.card] = (
            max(best, sight.confidence),
            max(second, min(best, sight.confidence)),
        )
        if sight.card == self.card or 3 * best + second > 3 * self.best_confidence + self.confidence:
            self.card, self.best_confidence, self.confidence = sight.card, best, second


class PlaceWatch:
    """Follows the runs at one place. A stray look does not end a run: it is picked up again."""

    def __init__(self) -> None:
        self.run: Run | None = None
        """The run that the latest look belongs to; None if the place was hidden."""
        self.steady: Run | None = None
        """The latest run of two looks or more."""
        self._last: Run | None = None

    def update(self, t: float, sight: Sight) -> None:
        if sight.shows == "hidden":
            self.run = None
            return
        if self.steady and self.steady.continues(t, sight):
            run = self.steady
        elif self._last and self._last.continues(t, sight):
            run = self._last
        else:
            run = Run(sight, t, t)
        run.add(t, sight)
        self.run = self._last = run
        if run.looks >= 2:
            self.steady = run

    def showing(self, t: float, within_s: float = 0.15) -> Run | None:
        """The steady run, if it was still to be seen a moment ago."""
        return self.steady if self.steady and t - self.steady.last <= within_s else None
