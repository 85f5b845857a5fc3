"""One thing that shows at one place, followed from look to look, and how much that sight of it is worth."""

import math
from dataclasses import dataclass, field

from referee.observation import Chances, Named, Place, Point, Sight
from referee.rules import SIDES
from referee.tracking import odds
from referee.tracking.clues import Clue, Shows, Spot
from referee.tracking.hands import GRIP_MM, Hands, Trail
from referee.tracking.landing import Look, is_still

SURE, PLAINLY = 0.9, 0.8
_SAME_MM, _SAME_DEG = 14.0, 25.0
"""Under fingers, the outline of a card that lies still wanders this much. In plain view, half as much."""
_LOOKS_KEPT = 90
_NAMED, _RUNNER_UP = 0.35, 0.08
"""Two readings that are both this sure, and differ, are of two cards, unless one gives the other that chance."""
_TOUCH_MM, _ALONE_MM = 15.0, 75.0
"""An arm this near may be on a card, and one that far is not. Thin fingers go unseen."""
_DRAWN_BACK_MM, _FINGERS_MM, _OUT_OF_REACH_MM = 35.0, 52.0, 135.0
_HESITATION_S = 2.3
"""A card that lies still for longer has been laid, though no hand was seen to leave it."""


@dataclass(eq=False, slots=True)
class Track(Named):
    """A card lying in one way, or the bare table."""

    spot: Spot
    since: float
    last: float
    sight: Sight | None = None
    """The best view of it."""
    chances: Chances = ()
    weight: float = 0.0
    clue: Clue | None = None
    """The first that it gave, which stands for its arrival and goes on growing."""
    told_t: float = 0.0
    """When it last gave a clue."""
    carriers: dict[Trail, float] = field(default_factory=dict)
    """The hands that may have brought it, and how near each has been."""
    let_go_t: float | None = None
    looks: list[Look] = field(default_factory=list)
    """On a pile, each sight of it while it was new."""
    has_rested: bool = False
    """It has kept still from look to look, with no arm on it."""
    was_free: bool = False
    """It has kept still with every arm well clear of it."""
    is_judged: bool = False
    """What became of it is known."""

    @staticmethod
    def begin(spot: Spot, sight: Sight | None, hands: Hands) -> "Track":
        track = Track(spot, hands.now, hands.now, sight)
        if sight and track.is_on_pile:
            track.weight, track.carriers = odds.HELD, hands.carriers(sight.at_mm)
        return track

    @property
    def shows(self) -> Shows:
        return "bare" if self.sight is None else "back" if self.sight.chances is None else "face"

    @property
    def is_on_pile(self) -> bool:
        return self.sight is not None and self.spot in SIDES

    @property
    def is_clear(self) -> bool:
        return self.sight is not None and self.sight.arm_gap_mm > _TOUCH_MM

    @property
    def was_held(self) -> bool:
        """Nothing shows that the hand ever let go."""
        return self.let_go_t is None and self.weight <= odds.MOST_TOUCHED

    @property
    def has_lain(self) -> bool:
        if not self.has_rested:
            return False
        if self.let_go_t and self.weight > odds.MOST_TOUCHED:
            return True
        return self.last - self.since > _HESITATION_S and self.weight > odds.GLIMPSE

    def matches(self, sight: Sight | None) -> bool:
        mine = self.sight
        if sight is None or mine is None:
            return sight is mine
        if (sight.chances is None) != (mine.chances is None):
            return False
        if sight.chances and sight.card != self.card and min(sight.confidence, self.confidence) > _NAMED:
            other, surer = sorted((sight.chances, self.chances), key=lambda chances: chances[0][1])
            if dict(other).get(surer[0][0], 0.0) < _RUNNER_UP:
                return False
        turned = abs((sight.turn_deg - mine.turn_deg + 90) % 180 - 90)
        is_plain = self.is_clear and sight.arm_gap_mm > _TOUCH_MM and min(sight.confidence, self.confidence) > SURE
        slack = 0.5 if is_plain else 1.0
        return math.dist(sight.at_mm, mine.at_mm) < slack * _SAME_MM and turned < slack * _SAME_DEG

    def read(self, sight: Sight) -> None:
        """A better view outweighs any number of poor ones."""
        if sight.chances and sight.confidence > self.confidence:
            self.chances, self.sight = sight.chances, sight
        elif not self.is_clear and sight.arm_gap_mm > _TOUCH_MM:
            self.sight = sight

    def grow(self, sight: Sight | None, place: Place, hands: Hands, dt_s: float) -> None:
        most = odds.MOST_ON_PILE if self.is_on_pile else odds.MOST_IN_ROW
        if sight and self.is_on_pile and not (self.has_rested and self.weight >= most):
            self.looks = [*self.looks[-_LOOKS_KEPT:], Look(self.last, sight)]
            self.has_rested |= self._is_still(3) and sight.arm_gap_mm > 0
        self.was_free |= sight is not None and self.has_rested and sight.arm_gap_mm > _DRAWN_BACK_MM
        if self.weight >= most:
            return
        if sight is None:
            per_s = odds.IN_ROW_PER_S * (1 - place.cover) ** 4
        else:
            if not self.is_on_pile:
                per_s = odds.IN_ROW_PER_S * (1 - sight.cover) ** 2
                most = most if sight.arm_gap_mm > _TOUCH_MM else max(self.weight, odds.MOST_TOUCHED)
            elif self._is_let_go(sight.at_mm, hands) and self.last > self.since and sight.arm_gap_mm > 0:
                # A card that is being taken away goes with the hand, and a fingertip can be misplaced along its arm.
                per_s, self.let_go_t = odds.LET_GO_PER_S, self.let_go_t or self.last
            else:
                per_s = odds.ALONE_PER_S * min(1.0, sight.arm_gap_mm / _ALONE_MM) ** 4 * self._is_still(2)
            per_s *= sight.on_top**2 * (1.0 if sight.chances is None else max(0.2, self.confidence))
        self.weight = min(most, self.weight + per_s * dt_s)

    def _is_still(self, looks: int) -> bool:
        return len(self.looks) >= looks and is_still(self.looks[-looks:])

    def _is_let_go(self, at_mm: Point, hands: Hands) -> bool:
        """Every hand that may have brought the card has been seen to draw back. To vanish is not enough."""
        holding = 0
        for trail, nearest_mm in self.carriers.items():
            away_mm, is_lost = math.dist(trail.steps[-1].tip_mm, at_mm), trail.steps[-1].t < self.last - 0.05
            self.carriers[trail] = min(away_mm, nearest_mm)
            # A quick hand can be out of sight by the next look.
            drew_back = away_mm > max(nearest_mm + _DRAWN_BACK_MM, _FINGERS_MM if is_lost else GRIP_MM)
            holding += not (drew_back or away_mm > _OUT_OF_REACH_MM or (is_lost and hands.has_moved_off(trail, at_mm)))
        return bool(self.carriers) and not holding
