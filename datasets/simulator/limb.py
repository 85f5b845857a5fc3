"""One hand, and the movements that it writes into the script."""

from math import atan2, dist

from datasets.simulator.grips import Hold, Manner, usual_kind
from datasets.simulator.layout import facing
from datasets.simulator.scene import CARD_LENGTH_MM, CARD_WIDTH_MM, ArmScript, Carry, Ramp, Stack, StackName, Stroke
from datasets.simulator.stage import Stage
from referee.learning.art.skeleton import Grip, Kind
from referee.rules import Player
from referee.table.observation import Point

_HIGHEST_ARC_MM = 45.0
_FASTEST_MM_S = 2200.0
"""A hand's mean speed over a stroke, even one that cuts another short."""
_CHANGES_GRIP_S, _CLOSES_S, _OPENS_S = 0.2, 0.07, (0.04, 0.13)


class Limb:
    """One hand. A method that starts a movement returns the seconds that it takes."""

    def __init__(self, stage: Stage, player: Player, right: bool, rest_mm: Point, manner: Manner | None) -> None:
        self.stage, self.player, self.right, self.manner = stage, player, right, manner
        self.rest_mm = self.tip_mm = rest_mm
        self.cards: Stack = ()
        self.layer = 0.0
        self.moved_until = 0.0
        self._grip = (0.3, 0.0)
        self._hold: Hold | None = None
        out_mm = manner.elbow_out_mm if manner else stage.rng.uniform(70, 150)
        self._script = ArmScript(player, right, facing(player, out_mm * (right - 0.5) * 2, 640))
        self._script.tremble_mm = manner.tremble_mm if manner else 0.0
        resting = Grip("rest", stage.grip_rng.getrandbits(30))
        self._script.grips.add(0.0, (Ramp(0.0, 0.0, 1.0, 1.0), resting, resting))
        self._script.closings.add(0.0, Ramp(0.0, 0.0, 0.0, 0.0))
        self._script.strokes.add(0.0, Stroke(0.0, 0.0, rest_mm, rest_mm))
        self._script.carries.add(0.0, None)
        stage.script.arms.append(self._script)

    @property
    def height_mm(self) -> float:
        return self._script.strokes.at(self.stage.t).height_mm(self.stage.t)

    def shape(self, kind: Kind, seconds: float = _CHANGES_GRIP_S) -> float:
        """Change the grip within that time, which it returns."""
        t, grips = self.stage.t, self._script.grips
        change = Ramp(t, min(seconds, _CHANGES_GRIP_S), 0.0, 1.0)
        grips.add(t, (change, grips.at(t)[2], Grip(kind, self.stage.grip_rng.getrandbits(30))))
        return seconds

    def travel_s(self, to_mm: Point, pace: float) -> float:
        return (0.17 + dist(self.tip_mm, to_mm) / 1000) * self.stage.rng.uniform(0.9, 1.25) / pace

    def go(self, to_mm: Point, seconds: float, height_mm: float = 0.0, slide: bool = False) -> float:
        """The hand rises on the way, unless it slides, and ends at that height."""
        t, strokes = self.stage.t, self._script.strokes
        from_mm, heights_mm = strokes.at(t).at(t), (strokes.at(t).height_mm(t), height_mm)
        seconds = max(seconds, dist(from_mm, to_mm) / _FASTEST_MM_S)
        arc_mm = 0.0 if slide else min(_HIGHEST_ARC_MM, 0.2 * dist(from_mm, to_mm))
        strokes.add(t, Stroke(t, seconds, from_mm, to_mm, self.layer, heights_mm, arc_mm))
        self.tip_mm, self.moved_until = to_mm, t + seconds
        return seconds

    def rest(self, pace: float = 1.0) -> float:
        if self.tip_mm == self.rest_mm:
            return 0.0
        seconds = self.go(self.rest_mm, self.travel_s(self.rest_mm, pace))
        return seconds if self.cards else self.shape("rest", seconds)

    def reach(
        self, card_mm: Point, pace: float, hides: float | None = None, height_mm: float = 0.0, turn_deg: float = 0.0
    ) -> float:
        """Bring the fingers over that share of the length of a card there, or else to where they take hold of it."""
        rng = self.stage.rng
        self._grip = (rng.uniform(0.15, 0.5) if hides is None else hides, rng.uniform(-14, 14))
        kind, self._hold = usual_kind(self._grip[0], hides is not None, self.stage.grip_rng), None
        if self.manner and (hides is None or 0 < hides <= 0.2):
            kind, self._hold = self.manner.take_hold(self.right, by_edge=hides is not None)
        tip_mm = self.gripping(card_mm, turn_deg)
        return self.shape(kind, self.go(tip_mm, self.travel_s(tip_mm, pace), height_mm))

    def gripping(self, card_mm: Point, turn_deg: float = 0.0) -> Point:
        """Where the fingertips are when they hold a card there."""
        (x, y), elbow = card_mm, self._script.elbow_mm
        if self._hold:
            half_mm = CARD_WIDTH_MM / 2, CARD_LENGTH_MM / 2
            right, down = self._hold.from_middle(atan2(elbow[1] - y, elbow[0] - x), turn_deg, half_mm)
            return x + right, y + down
        length = dist(card_mm, elbow)
        along_x, along_y = (elbow[0] - x) / length, (elbow[1] - y) / length
        back, aside = (0.5 - self._grip[0]) * CARD_LENGTH_MM, self._grip[1]
        return x + along_x * back - along_y * aside, y + along_y * back + along_x * aside

    def pick(self, spot: StackName, count: int = 1) -> None:
        """Lift the top of a stack. It goes under whatever the hand already holds."""
        stack = self.stage.stack(spot)
        self.stage.put(spot, stack[:-count])
        self.hold(stack[-count:] + self.cards)

    def hold(self, cards: Stack) -> None:
        self.cards = cards
        self.send(cards, 0.0)
        self._close(bool(cards))

    def throw(self, cards: Stack, seconds: float) -> float:
        """Open the fingers, and let the held cards fall to those poses."""
        t = self.stage.t
        self._script.carries.add(t, Carry(t, seconds, self.cards, cards, self.height_mm))
        self.cards = cards
        self._close(False)
        return seconds

    def _close(self, closed: bool) -> None:
        """Fingers have closed by the time that a card moves, and begin to open as it is let go."""
        t, last = self.stage.t, self._script.closings.values[-1]
        if last.after != closed:
            start_s = max(last.start_s, t - _CLOSES_S) if closed else t
            seconds = t - start_s if closed else self.stage.grip_rng.uniform(*_OPENS_S)
            self._script.closings.add(start_s, Ramp(start_s, seconds, last.at(start_s), closed))

    def halt(self) -> None:
        """Stop where the hand and its cards have got to."""
        t = self.stage.t
        stroke, carry = self._script.strokes.at(t), self._script.carries.at(t)
        self.go(stroke.at(t), 0.0, stroke.height_mm(t))
        self.hold(carry.at(t).poses if carry else ())

    def send(self, cards: Stack, seconds: float) -> float:
        """Move the held cards to new poses, leaving the hand where it is."""
        t = self.stage.t
        self._script.carries.add(t, Carry(t, seconds, self.cards, cards) if cards else None)
        self.cards = cards
        return seconds

    def carry(
        self, cards: Stack, pace: float, at_least_s: float = 0.0, height_mm: float = 0.0, slide: bool = False
    ) -> float:
        tip_mm = self.gripping(cards[-1].at_mm, cards[-1].turn_deg)
        self.layer = self.stage.t
        return self.send(cards, self.go(tip_mm, max(at_least_s, self.travel_s(tip_mm, pace)), height_mm, slide))

    def push(self, cards: Stack, seconds: float, height_mm: float = 0.0) -> float:
        """Move the held cards in a straight line. The hand stays under any that lies on it."""
        tip_mm = self.gripping(cards[-1].at_mm, cards[-1].turn_deg)
        return self.send(cards, self.go(tip_mm, seconds, height_mm, slide=True))

    def drop(self, spot: StackName, count: int | None = None) -> None:
        """Let go of the held cards, or of the lowest `count`."""
        count = count or len(self.cards)
        self.stage.put(spot, self.stage.stack(spot) + self.cards[:count])
        self.hold(self.cards[count:])
