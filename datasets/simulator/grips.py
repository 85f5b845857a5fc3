"""How a hand takes hold of a card, and each player's own way of doing it."""

from dataclasses import dataclass
from math import atan2, cos, hypot, pi, radians, sin, tau
from random import Random
from typing import NamedTuple

from referee.learning.art.skeleton import Kind
from referee.table.observation import Point

_HOLDS: tuple[Kind, ...] = ("fingers", "thumb", "top")
_DEPTHS_MM = {"fingers": (8.0, 46.0), "thumb": (10.0, 52.0), "top": (20.0, 70.0)}
_BY_CORNER = 0.3


class Hold(NamedTuple):
    """Where on a card the fingertips are."""

    bearing: float
    """In radians round the card's middle, from the way to the elbow."""
    depth_mm: float
    """From the card's edge."""
    by_corner: bool

    def from_middle(self, to_elbow: float, turn_deg: float, half_mm: Point) -> Point:
        turn, corner = radians(turn_deg), atan2(half_mm[1], half_mm[0])
        way = to_elbow + self.bearing - turn
        if self.by_corner:
            way = max((corner, -corner, pi - corner, pi + corner), key=lambda each: cos(each - way))
        edge_mm = 1 / max(abs(cos(way)) / half_mm[0], abs(sin(way)) / half_mm[1])
        far_mm = max(-0.6 * edge_mm, edge_mm - self.depth_mm - 7 * self.by_corner)
        return far_mm * cos(way + turn), far_mm * sin(way + turn)


@dataclass(frozen=True)
class Manner:
    """One player's way with their hands, in a `lifelike` style."""

    rng: Random
    likings: tuple[float, ...]
    """For each way to hold a card."""
    elbow_out_mm: float
    tremble_mm: float
    drift_mm: float
    """How far a card wanders while it is held over a pile."""
    highest_mm: float
    """That it is held at."""
    lingers: float
    """The chance that the hand stays over a card that it has let go."""

    @staticmethod
    def random(rng: Random) -> "Manner":
        likings = tuple(rng.random() ** 2 * often + 0.03 for often in (1.0, 0.8, 0.9))
        tremble_mm, drift_mm = (0.0, 0.0) if rng.random() < 0.35 else (1.8 * rng.random() ** 2, rng.uniform(0, 7))
        return Manner(
            rng, likings, rng.uniform(90, 430), tremble_mm, drift_mm, rng.uniform(18, 60), rng.uniform(0.1, 0.7)
        )

    def take_hold(self, right: bool, by_edge: bool) -> tuple[Kind, Hold]:
        rng = self.rng
        kind = rng.choice(_HOLDS[:2]) if by_edge else rng.choices(_HOLDS, self.likings)[0]
        least_mm, most_mm = _DEPTHS_MM[kind]
        depth_mm = least_mm + (most_mm - least_mm) * rng.random() * (0.6 if by_edge else 1.0)
        outwards = radians(rng.uniform(-30, 75))
        return kind, Hold(-outwards if right else outwards, depth_mm, rng.random() < _BY_CORNER)

    def held_mm(self) -> float:
        return self.rng.uniform(5, self.highest_mm)


def usual_kind(hides: float, asked: bool, rng: Random) -> Kind:
    """The grip that suits fingers over that share of a card. `asked` is whether the share was chosen for a purpose."""
    if hides >= 0.9:
        return "flat"
    if asked and hides >= 0.3:
        return "press"
    return "top" if hides > 0.38 else rng.choice(_HOLDS[:2])


def trembling(t: float, elbow_mm: Point) -> Point:
    """A shake of about 1 mm, at the 3 to 10 Hz of a real hand. The elbow gives each hand a phase of its own."""
    phase = hypot(*elbow_mm)
    x, y = (
        0.6 * sin(tau * slow_hz * t + phase) + 0.4 * sin(tau * quick_hz * t + 2 * phase)
        for slow_hz, quick_hz in ((2.9, 8.3), (3.7, 9.8))
    )
    return x, y
