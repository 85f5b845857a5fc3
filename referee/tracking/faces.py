"""Following each face that shows over the spit piles, whether it lies there or a hand is only bringing it."""

import math
from dataclasses import dataclass, field

from referee.observation import Observation, Point, Sight
from referee.rules import Card, Side
from referee.tracking.card_state import Belief
from referee.tracking.track import BLINK_S, MEMORY_S, NAMED, PLAINLY, Track, lie_alike

CARD_MM = 63.0
"""A card's width, which is the scale of all that happens at a pile."""
_STILL_MM = CARD_MM / 30
FOLLOWED_S = 3.0
"""What becomes of a face is plain this long after it was last seen."""


@dataclass(eq=False, slots=True, kw_only=True)
class Face(Track):
    """One card's stay over the piles. Its `weight` is the log of the odds that it has been laid."""

    side: Side
    latest: Sight
    before: Sight
    """The sight before the latest."""
    rests_at: Point = (math.inf, math.inf)
    moved_t: float = 0.0
    has_left: bool = False
    """It has since been seen somewhere else."""
    belief: Belief = field(default_factory=Belief)

    @staticmethod
    def first_seen(sight: Sight, side: Side, t: float) -> "Face":
        return Face(side, t, t, sight, sight.chances or (), side=side, latest=sight, before=sight)

    def is_of(self, sight: Sight, side: Side, t: float) -> int:
        """How good the grounds are that a sight is of this card: none at 0."""
        unseen_s, is_named = t - self.last, sight.card is not None and sight.card == self.card
        if self.has_left or not self.may_be(sight):
            return 0
        if lie_alike(sight, self.latest):
            return 4 if is_named else 2 * (unseen_s < BLINK_S or sight.confidence <= NAMED)
        if side != self.side:
            return 0  # or a misreading over one pile would move a card that lies on the other
        if is_named:
            return 3 * (unseen_s < FOLLOWED_S)  # fingers on its edge can hide it from the locator
        # In flight a card is blurred, and often misread.
        return t - self.since < BLINK_S and math.dist(sight.at_mm, self.latest.at_mm) < CARD_MM


class Faces:
    def __init__(self) -> None:
        self.recent: list[Face] = []
        """Oldest first."""
        self.elsewhere: dict[Card, tuple[float, Sight]] = {}
        """When and how each card last showed anywhere but at a pile."""

    def on(self, side: Side) -> list[Face]:
        return [face for face in self.recent if face.side == side]

    def update(self, seen: Observation) -> None:
        t = seen.t
        self.recent = [face for face in self.recent if t - face.last < MEMORY_S]
        sights = [
            (sight, side) for side, pile in seen.piles.items() for sight in pile.cards if sight.chances is not None
        ]
        for sight, side in sorted(sights, key=lambda each: -each[0].confidence):
            free = ((face.is_of(sight, side, t), face.last, face) for face in self.recent if face.last < t)
            grounds, _, face = max(free, key=lambda each: each[:2], default=(0, t, None))
            if not (face and grounds):
                face = Face.first_seen(sight, side, t)
                self.recent.append(face)
            face.spot = face.side = side
            face.last, face.before, face.latest = t, face.latest, sight
            if math.dist(sight.at_mm, face.rests_at) > _STILL_MM:
                face.rests_at, face.moved_t = sight.at_mm, t
            face.read(sight)
        in_rows = (sight for row in seen.rows.values() for place in row for sight in place.cards)
        for sight in (*in_rows, *seen.strays):
            if sight.card and sight.confidence > PLAINLY:
                self.elsewhere[sight.card] = t, sight
        for face in self.recent:
            # With a deck each, its twin may have lain in a row all along.
            if face.card and face.last < t - BLINK_S and (there := self.elsewhere.get(face.card)):
                face.has_left |= there[0] == t and there[1].read_t > face.last
