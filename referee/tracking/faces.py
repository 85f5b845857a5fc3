"""Following each face that shows over the spit piles, whether it lies there or a hand is only bringing it."""

import math
from dataclasses import dataclass, field

from referee.rules import Card, Side
from referee.table.observation import Observation, Point, TableDetection
from referee.tracking.card_state import Belief
from referee.tracking.card_track import BLINK_S, MEMORY_S, NAMED, PLAINLY, CardTrack, lie_alike

CARD_MM = 63.0
"""A card's width, which is the scale of all that happens at a pile."""
_STILL_MM = CARD_MM / 30
FOLLOWED_S = 3.0
"""What becomes of a face is plain this long after it was last seen."""


@dataclass(eq=False, slots=True, kw_only=True)
class Face(CardTrack):
    """One card's stay over the piles. Its `weight` is the log of the odds that it has been laid."""

    side: Side
    latest: TableDetection
    before: TableDetection
    """The detection before the latest."""
    rests_at: Point = (math.inf, math.inf)
    moved_t: float = 0.0
    has_left: bool = False
    """It has since been seen somewhere else."""
    belief: Belief = field(default_factory=Belief)

    @staticmethod
    def first_seen(detection: TableDetection, side: Side, t: float) -> "Face":
        return Face(side, t, t, detection, detection.chances or (), side=side, latest=detection, before=detection)

    def is_of(self, detection: TableDetection, side: Side, t: float) -> int:
        """How good the grounds are that a detection is of this card: none at 0."""
        unseen_s, is_named = t - self.last, detection.card is not None and detection.card == self.card
        if self.has_left or not self.may_be(detection):
            return 0
        if lie_alike(detection, self.latest):
            return 4 if is_named else 2 * (unseen_s < BLINK_S or detection.confidence <= NAMED)
        if side != self.side:
            return 0  # or a misreading over one pile would move a card that lies on the other
        if is_named:
            return 3 * (unseen_s < FOLLOWED_S)  # fingers on its edge can hide it from the locator
        # In flight a card is blurred, and often misread.
        return t - self.since < BLINK_S and math.dist(detection.at_mm, self.latest.at_mm) < CARD_MM


class Faces:
    def __init__(self) -> None:
        self.recent: list[Face] = []
        """Oldest first."""
        self.elsewhere: dict[Card, tuple[float, TableDetection]] = {}
        """When and how each card last showed anywhere but at a pile."""

    def on(self, side: Side) -> list[Face]:
        return [face for face in self.recent if face.side == side]

    def update(self, seen: Observation) -> None:
        t = seen.t
        self.recent = [face for face in self.recent if t - face.last < MEMORY_S]
        detections = [
            (detection, side)
            for side, pile in seen.piles.items()
            for detection in pile.cards
            if detection.chances is not None
        ]
        for detection, side in sorted(detections, key=lambda each: -each[0].confidence):
            free = ((face.is_of(detection, side, t), face.last, face) for face in self.recent if face.last < t)
            grounds, _, face = max(free, key=lambda each: each[:2], default=(0, t, None))
            if not (face and grounds):
                face = Face.first_seen(detection, side, t)
                self.recent.append(face)
            face.spot = face.side = side
            face.last, face.before, face.latest = t, face.latest, detection
            if math.dist(detection.at_mm, face.rests_at) > _STILL_MM:
                face.rests_at, face.moved_t = detection.at_mm, t
            face.read(detection)
        in_rows = (detection for row in seen.rows.values() for place in row for detection in place.cards)
        for detection in (*in_rows, *seen.strays):
            if detection.card and detection.confidence > PLAINLY:
                self.elsewhere[detection.card] = t, detection
        for face in self.recent:
            # With a deck each, its twin may have lain in a row all along.
            if face.card and face.last < t - BLINK_S and (there := self.elsewhere.get(face.card)):
                face.has_left |= there[0] == t and there[1].read_t > face.last
