"""One thing that shows at one place, followed from look to look, and how much that detection of it is worth."""

import math
from dataclasses import dataclass

from referee.table.observation import Chances, Named, Place, TableDetection
from referee.tracking import odds
from referee.tracking.evidence import Evidence, Shows, Spot

SURE, PLAINLY = 0.9, 0.8
NAMED, _RUNNER_UP = 0.35, 0.08
"""Two readings that are both this sure, and differ, are of two cards, unless one gives the other that chance."""
BLINK_S, AGAIN_S, MEMORY_S = 0.3, 1.0, 10.0
"""How long a card may go unseen and still be followed: with no name, by its name, and if it has not moved."""
_SAME_MM, _SAME_DEG = 14.0, 25.0
"""Under fingers, the outline of a card that lies still wanders this much. In plain view, half as much."""
_TOUCH_MM = 15.0
"""An arm this near may be on a card. Thin fingers go unseen."""


@dataclass(eq=False, slots=True)
class CardTrack(Named):
    """A card lying in one way, or the bare table."""

    spot: Spot
    since: float
    last: float
    detection: TableDetection | None = None
    """The best view of it."""
    chances: Chances = ()
    weight: float = 0.0
    evidence: Evidence | None = None
    """The first that it gave, which stands for its arrival and goes on growing."""
    told_t: float = 0.0
    """When it last gave evidence."""

    @property
    def shows(self) -> Shows:
        return "bare" if self.detection is None else "back" if self.detection.chances is None else "face"

    @property
    def is_clear(self) -> bool:
        return self.detection is not None and self.detection.arm_gap_mm > _TOUCH_MM

    @property
    def was_held(self) -> bool:
        """Nothing shows that the hand ever let go."""
        return self.weight <= odds.MOST_TOUCHED

    def matches(self, detection: TableDetection | None) -> bool:
        mine = self.detection
        if detection is None or mine is None:
            return detection is mine
        if (detection.chances is None) != (mine.chances is None) or not self.may_be(detection):
            return False
        is_plain = (
            self.is_clear and detection.arm_gap_mm > _TOUCH_MM and min(detection.confidence, self.confidence) > SURE
        )
        return lie_alike(detection, mine, 0.5 if is_plain else 1.0)

    def may_be(self, detection: TableDetection) -> bool:
        """As far as their readings tell."""
        if not detection.chances or detection.card == self.card or min(detection.confidence, self.confidence) <= NAMED:
            return True
        other, surer = sorted((detection.chances, self.chances), key=lambda chances: chances[0][1])
        return dict(other).get(surer[0][0], 0.0) >= _RUNNER_UP

    def read(self, detection: TableDetection) -> None:
        """A better view outweighs any number of poor ones."""
        if detection.chances and detection.confidence > self.confidence:
            self.chances, self.detection = detection.chances, detection
        elif not self.is_clear and detection.arm_gap_mm > _TOUCH_MM:
            self.detection = detection

    def revise_evidence(self) -> list[Evidence]:
        """Its first evidence, if that has grown or shrunk, or its reading has become surer."""
        if (evidence := self.evidence) is None:
            return []
        was = evidence.chances[0] if evidence.chances else None
        is_surer = was is not None and (was[0] != self.card or 1 - self.confidence < 0.4 * (1 - was[1]) - 0.002)
        if not (is_surer and self.weight > 0) and abs(self.weight - evidence.weight) <= odds.NEWS:
            return []
        evidence.weight, evidence.chances = self.weight, self.chances
        return [evidence]

    def grow(self, detection: TableDetection | None, place: Place, dt_s: float) -> None:
        most = odds.MOST_IN_ROW
        if detection is None:
            per_s = odds.IN_ROW_PER_S * (1 - place.cover) ** 4
        else:
            most = most if detection.arm_gap_mm > _TOUCH_MM else max(self.weight, odds.MOST_TOUCHED)
            per_s = odds.IN_ROW_PER_S * (1 - detection.cover) ** 2 * detection.on_top**2
            per_s *= 1.0 if detection.chances is None else max(0.2, self.confidence)
        self.weight = min(most, self.weight + per_s * dt_s)


def lie_alike(one: TableDetection, other: TableDetection, slack: float = 1.0) -> bool:
    return math.dist(one.at_mm, other.at_mm) < slack * _SAME_MM and turned_deg(one, other) < slack * _SAME_DEG


def turned_deg(one: TableDetection, other: TableDetection) -> float:
    return abs((one.turn_deg - other.turn_deg + 90) % 180 - 90)
