"""Writing a script: the clock, and the cards at rest.

What a person does is an `Act`, a generator that yields how many seconds each step takes.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import cos, sin
from random import Random
from typing import TypeAlias

from datasets.simulator.scene import (
    Pose,
    Script,
    Stack,
    StackName,
)
from referee.rules import Card
from referee.table.observation import Point

Act: TypeAlias = Iterator[float]


class Stage:
    def __init__(self, rng: Random, grip_rng: Random) -> None:
        """`grip_rng` is for the shapes of hands, so that the game does not depend on them."""
        self.rng, self.grip_rng = rng, grip_rng
        self.t = 0.0
        self.script = Script()
        self.stacks: dict[StackName, Stack] = {}
        self.script.stacks.add(0.0, {})
        self.script.mug.add(0.0, None)
        self.script.box.add(0.0, None)

    def chance(self, rate: float) -> bool:
        return self.rng.random() < rate

    def stack(self, spot: StackName) -> Stack:
        return self.stacks.get(spot, ())

    def put(self, spot: StackName, stack: Stack) -> None:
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
