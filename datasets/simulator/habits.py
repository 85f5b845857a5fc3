"""Untidy habits. The seed gives each player several, which they keep for the whole game."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import atan, cos, degrees, radians, sin
from random import Random

from datasets.simulator.layout import Layout, facing, stock_spot
from datasets.simulator.style import SHARED_HABITS, Style
from referee.rules import PLAYERS, Player, Side
from referee.table.observation import Point

_HEAP_MM = 36.0
"""How far a tossed card's middle may land from its pile's, which makes a heap two cards wide."""
_HALF_OFF = 0.3
"""The share of their cards that a player with that habit lays half off the pile."""


@dataclass(frozen=True)
class Habits:
    names: frozenset[str] = frozenset()
    fan_mm: Point = (0.0, 0.0)
    """From one card of a stock pile to the next, as the player sees it."""
    fan_deg: float = 0.0

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def wild_landing(self, rng: Random, side: Side) -> tuple[Point, float] | None:
        """How far from the middle of a spit pile a card lands, and at what angle. None if it is laid with care."""
        if "half_off" in self and rng.random() < _HALF_OFF:
            # Never towards the other pile, where nobody could say which it was played on.
            heading, far_mm = radians(rng.uniform(-75, 75)), rng.uniform(34, 48)
            outwards = -1 if side == "left" else 1
            return (outwards * far_mm * cos(heading), 0.85 * far_mm * sin(heading)), rng.triangular(-70, 70)
        if "heaps" in self:
            heading, far_mm = radians(rng.uniform(0, 360)), _HEAP_MM * rng.random() ** 0.6
            return (far_mm * cos(heading), 0.85 * far_mm * sin(heading)), rng.uniform(-90, 90)
        return None


def draw_habits(rng: Random, style: Style) -> dict[Player, Habits]:
    shared = {kind for kind in style.habit_kinds if kind in SHARED_HABITS and rng.random() < style.habits}
    if {"quick", "slow"} <= shared:
        shared -= {"quick", "slow"}
    habits = {}
    for player in PLAYERS:
        own = {kind for kind in style.habit_kinds if kind not in SHARED_HABITS and rng.random() < style.habits}
        fan_mm, fan_deg = (rng.uniform(-3, 3), rng.choice((-1, 1)) * rng.uniform(4, 8)), rng.uniform(-6, 6)
        names = frozenset(shared | own)
        habits[player] = Habits(names, fan_mm, fan_deg) if "fanned_stock" in own else Habits(names)
    return habits


def habitual_pace(rng: Random, pace: float, habits: Habits) -> float:
    if "quick" in habits:
        return pace * rng.uniform(1.5, 1.9)
    return pace * rng.uniform(0.5, 0.7) if "slow" in habits else pace


def room_for_heaps(habits: Mapping[Player, Habits]) -> bool:
    return any(kind in each for each in habits.values() for kind in ("heaps", "half_off"))


def habitual_layout(rng: Random, tidy: Layout, habits: Mapping[Player, Habits]) -> Layout:
    """The rows bent and skewed, and room left for heaps."""
    homes, turns_deg, row_mm = dict(tidy.homes), {}, tidy.row_mm
    if room_for_heaps(habits):
        apart_mm, row_mm = rng.uniform(78, 96), rng.uniform(142, 162)
        homes["left"], homes["right"] = (-apart_mm, homes["left"][1]), (apart_mm, homes["right"][1])
    for player in PLAYERS:
        curved, crooked = "curved_row" in habits[player], "crooked_row" in habits[player]
        bow_mm = rng.choice((1, 1, -0.6)) * rng.uniform(22, 42) * curved
        slope = rng.uniform(-0.09, 0.09) * crooked
        pitch_mm = abs(homes[stock_spot(player, 1)][0] - homes[stock_spot(player, 0)][0])
        widen = max(1.0, 86 / pitch_mm) if curved or crooked or "fanned_stock" in habits[player] else 1.0
        half_mm = widen * pitch_mm * (tidy.places - 1) / 2
        for spot in (stock_spot(player, place) for place in range(tidy.places)):
            right_mm, near_mm = facing(player, *homes[spot])
            right_mm = widen * right_mm + rng.uniform(-5, 5) * crooked
            near_mm += row_mm - tidy.row_mm + bow_mm * (0.4 - (right_mm / half_mm) ** 2) + slope * right_mm
            homes[spot] = facing(player, right_mm, near_mm + rng.uniform(-11, 11) * crooked)
            along_deg = degrees(atan(slope - 2 * bow_mm * right_mm / half_mm**2))
            turns_deg[spot] = 0.7 * along_deg + rng.uniform(-14, 14) * crooked
    return Layout(tidy.places, row_mm, homes, turns_deg)
