"""Writing a script: the clock, the cards at rest, and hands that pick them up.

What a person does is an `Act`, a generator that yields how many seconds each step takes.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import cos, dist, sin
from random import Random
from typing import TypeAlias

from referee.observation import Point
from referee.rules import Card, Player
from referee.simulator.layout import facing
from referee.simulator.scene import CARD_LENGTH_MM, ArmScript, Carry, Pose, Script, Spot, Stack, Stroke

Act: TypeAlias = Iterator[float]

_HIGHEST_ARC_MM = 45.0
_FASTEST_MM_S = 2200.0
"""A hand's mean speed over a stroke, even one that cuts another short."""


class Stage:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.t = 0.0
        self.script = Script()
        self.stacks: dict[Spot, Stack] = {}
        self.script.stacks.add(0.0, {})
        self.script.mug.add(0.0, None)
        self.script.box.add(0.0, None)

    def chance(self, rate: float) -> bool:
        return self.rng.random() < rate

    def stack(self, spot: Spot) -> Stack:
        return self.stacks.get(spot, ())

    def put(self, spot: Spot, stack: Stack) -> None:
        stacks = dict(self.stacks)
        if not stack or len(stack) > len(self.stack(spot)):
            stacks.pop(spot, None)  # a stack that grows comes to lie over its neighbours
        if stack:
            stacks[spot] = stack
        self.stacks = stacks
        self.script.stacks.add(self.t, stacks)

    def together(self, *acts: Act) -> Act:
        """All of `acts` at once, until the last has ended."""
        queue = [(self.t, order, act) for order, act in enumerate(acts)]
        while queue:
            due, order, act = heappop(queue)
            if due > self.t:
                yield due - self.t
            if (seconds := next(act, None)) is not None:
                heappush(queue, (self.t + seconds, order, act))


class Limb:
    """One hand. A method that starts a movement returns the seconds that it takes."""

    def __init__(self, stage: Stage, player: Player, right: bool, rest_mm: Point) -> None:
        self.stage, self.player, self.right = stage, player, right
        self.rest_mm = self.tip_mm = rest_mm
        self.cards: Stack = ()
        self.layer = 0.0
        self.moved_until = 0.0
        self._grip = (0.3, 0.0)
        self._script = ArmScript(player, right, facing(player, stage.rng.uniform(70, 150) * (right - 0.5) * 2, 640))
        self._script.strokes.add(0.0, Stroke(0.0, 0.0, rest_mm, rest_mm))
        self._script.carries.add(0.0, None)
        stage.script.arms.append(self._script)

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
        return 0.0 if self.tip_mm == self.rest_mm else self.go(self.rest_mm, self.travel_s(self.rest_mm, pace))

    def reach(self, card_mm: Point, pace: float, hides: float | None = None, height_mm: float = 0.0) -> float:
        """Bring the fingers over that share of the length of a card there."""
        rng = self.stage.rng
        self._grip = (rng.uniform(0.15, 0.5) if hides is None else hides, rng.uniform(-14, 14))
        tip_mm = self.gripping(card_mm)
        return self.go(tip_mm, self.travel_s(tip_mm, pace), height_mm)

    def gripping(self, card_mm: Point) -> Point:
        """Where the fingertips are when they hold a card there."""
        (x, y), elbow = card_mm, self._script.elbow_mm
        length = dist(card_mm, elbow)
        along_x, along_y = (elbow[0] - x) / length, (elbow[1] - y) / length
        back, aside = (0.5 - self._grip[0]) * CARD_LENGTH_MM, self._grip[1]
        return x + along_x * back - along_y * aside, y + along_y * back + along_x * aside

    def pick(self, spot: Spot, count: int = 1) -> None:
        """Lift the top of a stack. It goes under whatever the hand already holds."""
        stack = self.stage.stack(spot)
        self.stage.put(spot, stack[:-count])
        self.hold(stack[-count:] + self.cards)

    def hold(self, cards: Stack) -> None:
        self.cards = cards
        self.send(cards, 0.0)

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
        tip_mm = self.gripping(cards[-1].at_mm)
        self.layer = self.stage.t
        return self.send(cards, self.go(tip_mm, max(at_least_s, self.travel_s(tip_mm, pace)), height_mm, slide))

    def push(self, cards: Stack, seconds: float) -> float:
        """Slide the held cards along the table. The hand stays under any that lies on it."""
        return self.send(cards, self.go(self.gripping(cards[-1].at_mm), seconds, slide=True))

    def drop(self, spot: Spot, count: int | None = None) -> None:
        """Let go of the held cards, or of the lowest `count`."""
        count = count or len(self.cards)
        self.stage.put(spot, self.stage.stack(spot) + self.cards[:count])
        self.hold(self.cards[count:])


def moved(cards: Stack, to_mm: Point, turn_deg: float | None = None, face_up: bool | None = None) -> Stack:
    """The same cards, as they lie among themselves, with the top one at `to_mm`."""
    top = cards[-1]
    return tuple(
        pose._replace(
            x_mm=pose.x_mm + to_mm[0] - top.x_mm,
            y_mm=pose.y_mm + to_mm[1] - top.y_mm,
            turn_deg=pose.turn_deg if turn_deg is None else pose.turn_deg + turn_deg - top.turn_deg,
            face_up=pose.face_up if face_up is None else face_up,
        )
        for pose in cards
    )


def shoved(cards: Stack, heading: float, far_mm: float, rng: Random) -> Stack:
    """The upper cards slide furthest. `heading` is in radians."""
    spread: Stack = ()
    for index, pose in enumerate(cards, 1):
        slid_mm = far_mm * index / len(cards)
        at_mm = pose.x_mm + slid_mm * cos(heading), pose.y_mm + slid_mm * sin(heading)
        spread += moved((pose,), at_mm, pose.turn_deg + rng.uniform(-30, 30))
    return spread


def face_down(cards: Iterable[Card], at_mm: Point, rng: Random, deck: int = 0) -> Stack:
    """Cards that come onto the table as one packet."""
    return squared(tuple(Pose(card, False, 0, 0, 0, deck) for card in cards), at_mm, rng)


def reordered(packet: Stack, cards: Iterable[Card], deck: int = 0) -> Stack:
    """A face-down packet that lies just as it did, and now holds those cards."""
    return tuple(pose._replace(card=card, deck=deck) for pose, card in zip(packet, cards, strict=True))


def squared(cards: Stack, at_mm: Point, rng: Random, face_up: bool | None = None) -> Stack:
    turn_deg = rng.uniform(-8, 8)
    return tuple(
        pose._replace(
            x_mm=at_mm[0] + rng.uniform(-1.2, 1.2),
            y_mm=at_mm[1] + rng.uniform(-1.2, 1.2),
            turn_deg=turn_deg + rng.uniform(-1.5, 1.5),
            face_up=pose.face_up if face_up is None else face_up,
        )
        for pose in cards
    )
