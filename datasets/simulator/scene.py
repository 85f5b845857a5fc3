"""Everything on the table at one moment, and the timed script that gives it for any moment."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import cos, hypot, pi
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from datasets.simulator.grips import trembling
from referee.learning.art.skeleton import Grasp, Grip, HandPose
from referee.rules import Card, Player
from referee.table.observation import Point

CARD_WIDTH_MM, CARD_LENGTH_MM = 63.0, 88.0
MUG_RADIUS_MM = 44.0
AWAY_MM = 520.0
"""A hand this far from the middle is off the table."""
HELD_CARDS_SHOWN = 12

T = TypeVar("T")


class Pose(NamedTuple):
    """One card and how it lies."""

    card: Card
    face_up: bool
    x_mm: float
    y_mm: float
    turn_deg: float
    deck: int = 0
    """Under `own-decks`, 1 for player B's cards."""
    width: float = 1.0
    """How wide it looks from above: less than 1 while it is being turned over."""

    @property
    def at_mm(self) -> Point:
        return self.x_mm, self.y_mm


Stack: TypeAlias = tuple[Pose, ...]
"""From the bottom card to the top."""
StackName: TypeAlias = str
"""The name of a stack: `left`, `right`, a stock pile such as `A0`, or somewhere outside the layout."""


class Load(NamedTuple):
    """Cards that a hand holds or has just tossed, `share` of the way from `before` to `after`."""

    before: Stack
    after: Stack
    share: float
    speed_mm_s: float
    fall_mm: float | None = None
    """Their height, if they have left the fingers."""
    shaken_mm: Point = (0.0, 0.0)

    def pose(self, index: int) -> Pose:
        a, b, share = self.before[index], self.after[index], self.share
        flat = 1.0 if a.face_up == b.face_up else cos(pi * share)
        return Pose(
            a.card,
            a.face_up if flat > 0 else b.face_up,
            a.x_mm + (b.x_mm - a.x_mm) * share + self.shaken_mm[0],
            a.y_mm + (b.y_mm - a.y_mm) * share + self.shaken_mm[1],
            a.turn_deg + (b.turn_deg - a.turn_deg) * share,
            a.deck,
            abs(flat),
        )

    @property
    def poses(self) -> Stack:
        return tuple(self.pose(index) for index in range(len(self.before)))


class ArmPose(NamedTuple):
    layer: float
    """Where arms cross, the higher layer is on top."""
    player: Player
    right: bool
    tip_mm: Point
    elbow_mm: Point
    """The arm runs from the fingertips towards this point."""
    load: Load | None
    height_mm: float = 0.0
    """Of the fingertips and their load, above the table."""
    grasp: Grasp = Grasp()

    @property
    def hand(self) -> HandPose:
        return HandPose(self.player, self.right, self.tip_mm, self.elbow_mm, self.height_mm, self.grasp)


class Scene(NamedTuple):
    stacks: Mapping[StackName, Stack]
    """The cards at rest, lower stacks first. The same object for as long as nothing changes."""
    arms: Sequence[ArmPose]
    """Lower arms first."""
    mug_mm: Point | None
    box_mm: Point | None = None
    """The box that the cards came in."""


@dataclass
class Track(Generic[T]):
    """A value that changes at known times."""

    times: list[float] = field(default_factory=list)
    values: list[T] = field(default_factory=list)

    def add(self, t: float, value: T) -> None:
        self.times.append(t)
        self.values.append(value)

    def at(self, t: float) -> T:
        return self.values[(bisect_right(self.times, t) or 1) - 1]


class Stroke(NamedTuple):
    start_s: float
    seconds: float
    before: Point
    after: Point
    layer: float = 0.0
    heights_mm: tuple[float, float] = (0.0, 0.0)
    """Where it starts and where it ends."""
    arc_mm: float = 0.0
    """How much higher it is half way."""

    def height_mm(self, t: float) -> float:
        if t >= self.start_s + self.seconds:
            return self.heights_mm[1]
        share, (before, after) = _eased((t - self.start_s) / self.seconds), self.heights_mm
        return before + (after - before) * share + 4 * self.arc_mm * share * (1 - share)

    def at(self, t: float) -> Point:
        start_s, seconds, (x0, y0), after = self[:4]
        if t >= start_s + seconds:
            return after
        share = _eased((t - start_s) / seconds)
        return x0 + (after[0] - x0) * share, y0 + (after[1] - y0) * share


class Carry(NamedTuple):
    start_s: float
    seconds: float
    before: Stack
    after: Stack
    thrown_from_mm: float | None = None
    """The height at which the fingers let go."""

    def at(self, t: float) -> Load:
        start_s, seconds, before, after, from_mm = self
        if t >= start_s + seconds:
            return Load(before, after, 1.0, 0.0)
        gone = (t - start_s) / seconds
        distance_mm = hypot(after[-1].x_mm - before[-1].x_mm, after[-1].y_mm - before[-1].y_mm)
        fall_mm = None if from_mm is None else from_mm * (1 - gone**2)
        return Load(before, after, _eased(gone), 6 * gone * (1 - gone) * distance_mm / seconds, fall_mm)


class Ramp(NamedTuple):
    start_s: float
    seconds: float
    before: float
    after: float

    def at(self, t: float) -> float:
        if t >= self.start_s + self.seconds:
            return self.after
        return self.before + (self.after - self.before) * (t - self.start_s) / self.seconds


@dataclass
class ArmScript:
    player: Player
    right: bool
    elbow_mm: Point
    strokes: Track[Stroke] = field(default_factory=Track)
    carries: Track[Carry | None] = field(default_factory=Track)
    grips: Track[tuple[Ramp, Grip, Grip]] = field(default_factory=Track)
    """Each change of grip: how far it has got, from what and to what."""
    closings: Track[Ramp] = field(default_factory=Track)
    tremble_mm: float = 0.0

    def at(self, t: float) -> ArmPose:
        stroke, carry, (change, before, after) = self.strokes.at(t), self.carries.at(t), self.grips.at(t)
        (x, y), load, height_mm = stroke.at(t), carry and carry.at(t), stroke.height_mm(t)
        grasp = Grasp(before, after, _eased(change.at(t)), self.closings.at(t).at(t))
        if load and self.tremble_mm:
            # It fades as the cards come down, so that they land where they will lie.
            aloft = min(1.0, (height_mm if load.fall_mm is None else load.fall_mm) / 5)
            right, down = (way * self.tremble_mm * aloft for way in trembling(t, self.elbow_mm))
            x, y, load = x + right, y + down, load._replace(shaken_mm=(right, down))
        return ArmPose(stroke.layer, self.player, self.right, (x, y), self.elbow_mm, load, height_mm, grasp)


@dataclass
class Script:
    stacks: Track[Mapping[StackName, Stack]] = field(default_factory=Track)
    arms: list[ArmScript] = field(default_factory=list)
    mug: Track[Stroke | None] = field(default_factory=Track)
    box: Track[Stroke | None] = field(default_factory=Track)

    def at(self, t: float) -> Scene:
        arms = sorted(pose for arm in self.arms if abs((pose := arm.at(t)).tip_mm[1]) < AWAY_MM)
        mug, box = self.mug.at(t), self.box.at(t)
        return Scene(self.stacks.at(t), arms, mug and mug.at(t), box and box.at(t))


def _eased(gone: float) -> float:
    """Hands speed up and slow down smoothly."""
    return gone * gone * (3 - 2 * gone)
