"""Where things lie on the simulated table, in the tracker's millimetres."""

from dataclasses import dataclass, field
from math import cos, radians, sin
from random import Random
from typing import NamedTuple

from datasets.simulator.scene import StackName
from referee.rules import PLAYERS, Player, Side
from referee.table.observation import Point


def stock_spot(player: Player, place: int) -> StackName:
    return f"{player}{place}"


def side_spot(side: Side) -> StackName:
    """In Speed, the face-down pile beyond that spit pile."""
    return f"beyond {side}"


def facing(player: Player, right_mm: float, near_mm: float) -> Point:
    """A point on the table, given as that player sees it."""
    return (right_mm, near_mm) if player == "A" else (-right_mm, -near_mm)


class Line(NamedTuple):
    """Where a line of piles has its middle, and how it is turned."""

    middle_mm: Point
    turn_deg: float

    def point(self, along_mm: float, across_mm: float) -> Point:
        (x, y), c, s = self.middle_mm, cos(radians(self.turn_deg)), sin(radians(self.turn_deg))
        return x + c * along_mm - s * across_mm, y + s * along_mm + c * across_mm


@dataclass(frozen=True)
class Layout:
    places: int
    row_mm: float
    """From the middle of the table to the middle of a row."""
    homes: dict[StackName, Point]
    """The middle of every stock pile and spit pile. With loose rows or in Speed, of every pile on the table."""
    turns_deg: dict[StackName, float] = field(default_factory=dict)
    """How the stock piles of a curved or crooked row are turned."""
    rows: dict[Player, Line] = field(default_factory=dict)
    """Where loose rows lie. Others lie square to the table, `row_mm` from its middle."""

    def by_row(self, player: Player, right_mm: float, behind_mm: float) -> Point:
        """A point on the table, from the middle of that player's row as they see it."""
        if player in self.rows:
            return self.rows[player].point(*facing(player, right_mm, behind_mm))
        return facing(player, right_mm, self.row_mm + behind_mm)

    @staticmethod
    def random(rng: Random, places: int) -> "Layout":
        row_mm, apart_mm = rng.uniform(128, 150), rng.uniform(66, 84)
        homes = {
            "left": (-apart_mm + rng.uniform(-5, 5), rng.uniform(-6, 6)),
            "right": (apart_mm + rng.uniform(-5, 5), rng.uniform(-6, 6)),
        }
        for player in PLAYERS:
            pitch_mm, shift_mm, slope = rng.uniform(77, 90), rng.uniform(-12, 12), rng.uniform(-0.025, 0.025)
            for place in range(places):
                right_mm = (place - (places - 1) / 2) * pitch_mm + shift_mm + rng.uniform(-2, 2)
                near_mm = row_mm + slope * right_mm + rng.uniform(-3, 3)
                homes[stock_spot(player, place)] = facing(player, right_mm, near_mm)
        return Layout(places, row_mm, homes)
