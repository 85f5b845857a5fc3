"""Finding the two rows of a Spit layout among the cards on a flattened table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from referee.pixels import Floats
from referee.table.plane import project, rigid, turn_deg
from referee.table.sizes import (
    CARD_WIDTH_MM,
    MAX_PITCH_MM,
    MAX_ROWS_APART_MM,
    MIN_ROWS_APART_MM,
    PITCH_MM,
    WANDER_MM,
)

_MAX_SKEW_DEG = 32.0
_MAX_CARDS = 24
"""More than any layout shows: a deck spread out is no game."""


@dataclass(frozen=True)
class Rows:
    to_table: Floats
    """From the flattened cards' coordinates to ones with the rows along x, either side of the origin."""
    near: Floats
    """The places of the row at positive y, by rising x."""
    far: Floats
    fresh: bool
    """The rows look just dealt: at least one is full, and no card lies between them."""
    full: bool
    """Each row has a face at every place, and no card beyond them."""
    faces: int
    """In both rows together."""


def find_rows(quads_mm: Floats, face_up: Sequence[bool], places: int) -> Rows | None:
    """The likeliest pair of rows, whether just dealt or in mid-deal, or None if these cards are no layout."""
    if not 3 <= len(quads_mm) <= _MAX_CARDS:
        return None
    centres, faces = quads_mm.mean(axis=1), np.array(face_up)
    turns = np.array([turn_deg(quad) for quad in quads_mm])
    best: tuple[float, Rows] | None = None
    for angle_deg in np.unique(np.round(turns / 3) * 3):
        skew = (turns - angle_deg + 90) % 180 - 90
        along = project(rigid(math.radians(angle_deg), centres.mean(axis=0)), centres)
        for one, other in combinations(_lines(along, np.abs(skew) < _MAX_SKEW_DEG, faces), 2):
            members = list(one + other)
            scatter = sum(float(np.std(along[list(line), 1])) for line in (one, other))
            score = faces[members].sum() + 0.5 * (~faces[members]).sum() - scatter / 100
            apart = abs(along[list(one), 1].mean() - along[list(other), 1].mean())
            if MIN_ROWS_APART_MM < apart < MAX_ROWS_APART_MM and (best is None or score > best[0]):
                rows = _lay_out(centres, faces, (one, other), math.radians(angle_deg), places)
                best = (score, rows) if rows else best
    return best[1] if best else None


def _lines(along: Floats, square: NDArray[np.bool_], faces: Floats) -> set[tuple[int, ...]]:
    """Groups of cards that lie side by side, each with a face among them."""
    lines = set()
    for seed in np.flatnonzero(np.logical_and(square, faces)):
        level = np.flatnonzero(np.logical_and(square, np.abs(along[:, 1] - along[seed, 1]) < WANDER_MM))
        lines.add(tuple(int(i) for i in level[np.argsort(along[level, 0])]))
    return lines


def _lay_out(
    centres: Floats, faces: Floats, lines: tuple[tuple[int, ...], ...], angle_rad: float, places: int
) -> Rows | None:
    # The line of a row gives its direction more exactly than the turn of any one card.
    tops = [np.array([i for i in line if faces[i]]) for line in lines]
    if max(map(len, tops)) > places:
        return None
    x, y = sum(centres[line[-1]] - centres[line[0]] for line in tops) + np.array(
        [math.cos(angle_rad), math.sin(angle_rad)]
    )
    to_table = rigid(math.atan2(y, x), np.mean([centres[line].mean(axis=0) for line in tops], axis=0))
    at = project(to_table, centres)
    half_apart = abs(at[tops[0], 1].mean())
    between = at[np.logical_and(faces, np.abs(at[:, 1]) < half_apart - 1.2 * WANDER_MM)]
    between = between[np.abs(between[:, 0]) < places * PITCH_MM / 2]
    fresh = not len(between) and max(map(len, tops)) == places
    in_play = len(between) in (1, 2) and sum(map(len, lines)) + len(between) >= 5
    if not (fresh or in_play):
        return None

    full = [at[line, 0].mean() for line in tops if len(line) == places]
    middle_x = float(np.mean(full)) if full else float(between[:, 0].mean() if len(between) == 2 else 0.0)
    rows = [_places(at[list(line)], faces[list(line)], places, middle_x) for line in lines]
    if rows[0] is None or rows[1] is None:
        return None
    far, near = sorted((rows[0], rows[1]), key=lambda row: row[:, 1].mean())
    origin = (far.mean(axis=0) + near.mean(axis=0)) / 2
    return Rows(
        rigid(0.0, origin) @ to_table,
        near - origin,
        far - origin,
        fresh,
        fresh and all(len(line) == places for line in tops) and not _has_backs(at, faces, lines, tops),
        sum(map(len, tops)),
    )


def _has_backs(at: Floats, faces: Floats, lines: tuple[tuple[int, ...], ...], tops: list[NDArray[np.intp]]) -> bool:
    """A back that carries on each row at its own spacing is a pile yet to be turned up. Spit cards lie further off."""

    def carries_on(line: tuple[int, ...], top: NDArray[np.intp]) -> bool:
        pitch = float(np.ptp(at[top, 0])) / max(1, len(top) - 1)
        return any(np.abs(at[top, 0] - at[i, 0]).min() < 1.15 * pitch for i in line if not faces[i])

    return any(map(carries_on, lines, tops))


def _places(at: Floats, faces: Floats, places: int, middle_x: float) -> Floats | None:
    """All of a row's places, gaps included. A back may be the spit cards, so it is only a hint."""
    tops = at[np.flatnonzero(faces)]
    steps = np.diff(tops[:, 0])
    if np.any(steps < 0.75 * CARD_WIDTH_MM):
        return None
    if len(tops) == places:
        return tops if steps.max() < MAX_PITCH_MM else None
    best: tuple[float, Floats] | None = None
    for pitch in np.arange(CARD_WIDTH_MM + 2, MAX_PITCH_MM, 3.0):
        for first in range(places):
            xs = tops[0, 0] + (np.arange(places) - first) * pitch
            off = np.abs(at[:, :1] - xs)
            taken, miss = off.argmin(axis=1), off.min(axis=1)
            top_places, top_miss = taken[np.flatnonzero(faces)], miss[np.flatnonzero(faces)]
            if top_miss.max() > 0.3 * pitch or len(set(top_places)) < len(tops):
                continue
            cost = np.minimum(miss, 20).sum() + 0.3 * abs(xs.mean() - middle_x) + 0.4 * abs(pitch - PITCH_MM)
            if best is None or cost < best[0]:
                row = np.column_stack([xs, np.full(places, tops[:, 1].mean())])
                row[top_places] = tops
                best = (float(cost), row)
    return best[1] if best else None
