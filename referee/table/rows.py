"""Finding the rows and the spit piles of a Spit layout among the sites on a flattened table.

Points are complex numbers here, so that dividing by a row's direction gives along and across.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from referee.table.sites import Site
from referee.table.sizes import (
    CARD_LENGTH_MM,
    CARD_WIDTH_MM,
    MAX_PITCH_MM,
    MAX_ROWS_APART_MM,
    MIN_ROWS_APART_MM,
    PITCH_MM,
    ROW_TO_PILES_MM,
    WANDER_MM,
)
from referee.table.usage import FACE, as_spit_piles, as_stock_pile

Points: TypeAlias = NDArray[np.complex128]
AsPile: TypeAlias = dict[Site, tuple[float, set[Site]]]
"""What each site is worth as a spit pile, and the sites that it touches."""

PILES_APART_MM = (CARD_WIDTH_MM, 240.0)
_MOST_FACES = 30
"""More than any deal leaves: a deck spread out is no game."""
_MAX_SKEW_RAD = 0.45
"""Between one row and the other."""
_FIRST_ROWS, _SECOND_ROWS = 8, 5
_GAPPY_DEAL, _NO_ROW_IN_VIEW = 0.7, 2.5
"""The cost of a fresh row that was not dealt from one end, and of piles with bare table where a row should be."""


class Line(NamedTuple):
    """A row's places, with the site at each, if any."""

    places: Points
    sites: tuple[Site | None, ...]
    heading: complex
    score: float = 0.0

    @property
    def middle(self) -> complex:
        return complex(self.places[0] + self.places[-1]) / 2

    @property
    def filled(self) -> list[Site]:
        return [site for site in self.sites if site]

    @property
    def faces(self) -> int:
        return sum(site.face > 0.5 for site in self.filled)


class Fit(NamedTuple):
    rows: tuple[Line, ...]
    """Two, of which one or both may only be where a row is expected. Speed has none."""
    piles: tuple[Site, ...]
    middle: complex
    heading: complex
    """Along the rows, either way."""
    score: float
    side_piles: tuple[Site, ...] = ()

    @property
    def faces(self) -> int:
        return sum(row.faces for row in self.rows)

    @property
    def is_fresh(self) -> bool:
        """The rows look just dealt: at least one is full, and no card lies between them."""
        return not self.piles and all(row.faces for row in self.rows) and any(map(_is_full, self.rows))

    @property
    def is_full(self) -> bool:
        return self.is_fresh and all(map(_is_full, self.rows))

    @property
    def is_firm(self) -> bool:
        """This is a game, and not just a few cards that lie in line."""
        in_play = bool(self.piles) and self.faces >= 2 and self.faces + len(self.piles) >= 4
        return self.is_fresh or in_play or len(self.side_piles) == 2


def point_of(site: Site) -> complex:
    return complex(*site.at_mm)


def fit_rows(sites: Sequence[Site], places: int, in_view: Callable[[complex], bool], centre: complex) -> Fit | None:
    """The likeliest layout, whether half dealt or in mid-deal. A lone row is taken to face `centre`."""
    if len(sites) < 3 or sum(site.face > 0.5 for site in sites) > _MOST_FACES:
        return None
    lines, fits = _Lines(sites, places), list[Fit]()
    as_pile = {
        site: (worth, {other for other in sites if math.dist(site.at_mm, other.at_mm) <= CARD_WIDTH_MM})
        for site, worth in zip(sites, as_spit_piles(sites), strict=True)
        if worth > 0
    }
    for first in lines.best(_FIRST_ROWS):
        fits += (_with_two_rows(first, second, as_pile) for second in lines.opposite(first))
        fits += _with_one_row(first, as_pile, in_view, centre)
    enough = (fit for fit in fits if fit.is_firm or max(len(row.filled) for row in fit.rows) >= 3)
    return max(enough, key=lambda fit: fit.score, default=None)


class _Lines:
    """Every row that passes through two of the sites, scored by the sites at its places."""

    def __init__(self, sites: Sequence[Site], places: int) -> None:
        self._sites, self._slots = sites, np.arange(places)
        self._at = np.array([point_of(site) for site in sites])
        self._turns = np.radians([site.turn_deg for site in sites])
        self._worth = np.array([as_stock_pile(site) for site in sites])
        one, other = np.triu_indices(len(sites), 1)
        before, after = np.triu_indices(places, 1)
        steps = (self._at[other] - self._at[one])[:, None] / (after - before)
        is_row = (np.abs(steps) > 0.8 * CARD_WIDTH_MM) & (np.abs(steps) < MAX_PITCH_MM)
        self._starts, self._steps = (self._at[one][:, None] - before * steps)[is_row], steps[is_row]
        self._taken, self._scores = self._match(self._starts, self._steps)

    def best(self, count: int) -> Iterator[Line]:
        return self._ranked(self._starts, self._steps, self._taken, self._scores, count)

    def opposite(self, first: Line) -> Iterator[Line]:
        """Rows across the table from this one. A short row may be a single card, which has no line of its own."""
        step = (first.places[-1] - first.places[0]) / (len(self._slots) - 1)
        lone_starts = (self._at[:, None] - self._slots * step).ravel()
        lone_steps = np.full(len(lone_starts), step)
        lone_taken, lone_scores = self._match(lone_starts, lone_steps)
        starts, steps = np.concatenate([self._starts, lone_starts]), np.concatenate([self._steps, lone_steps])
        taken, scores = np.concatenate([self._taken, lone_taken]), np.concatenate([self._scores, lone_scores])
        off = (starts + steps * self._slots.mean() - first.middle) / first.heading
        skew = np.angle((steps / first.heading) ** 2) / 2
        is_apart = (np.abs(off.imag) > MIN_ROWS_APART_MM) & (np.abs(off.imag) < MAX_ROWS_APART_MM)
        is_shared = np.isin(taken, [self._sites.index(site) for site in first.filled]).any(axis=1)
        scores = scores - 0.3 * (off.real / PITCH_MM) ** 2 - (skew / _MAX_SKEW_RAD) ** 2
        scores[~is_apart | is_shared | (np.abs(skew) > _MAX_SKEW_RAD)] = -np.inf
        return self._ranked(starts, steps, taken, scores, _SECOND_ROWS)

    def _match(self, starts: Points, steps: Points) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """For each row, the site at each place or -1, and its score."""
        pitch_mm = np.abs(steps)[:, None]
        off = (self._at - starts[:, None]) / steps[:, None]
        slots = np.rint(off.real)
        across_mm = np.abs(off.imag) * pitch_mm
        crooked = np.sin(self._turns - np.angle(steps)[:, None]) ** 2
        # One pile may lie well out of line, so that cost grows slowly.
        costs = 4 * (off.real - slots) ** 2 + 0.6 * np.log1p((across_mm / WANDER_MM) ** 2) + 0.8 * crooked
        gains = np.where(across_mm < CARD_LENGTH_MM, self._worth * (1 - costs / FACE - crooked**2), 0.0)
        by_slot = np.where(slots[:, None] == self._slots[:, None], gains[:, None], 0.0)
        best = by_slot.max(axis=2)
        scores = best.sum(axis=1) - 0.3 * ((pitch_mm[:, 0] - PITCH_MM) / 30) ** 2
        return np.where(best > 0, by_slot.argmax(axis=2), -1), scores

    def _ranked(
        self, starts: Points, steps: Points, taken: NDArray[np.intp], scores: NDArray[np.float64], count: int
    ) -> Iterator[Line]:
        known: set[tuple[int, ...]] = set()
        for index in np.argsort(-scores).tolist():
            if len(known) == count or scores[index] <= 0:
                return
            at_places = tuple(taken[index].tolist())
            if at_places not in known and at_places[::-1] not in known:
                known.add(at_places)
                sites = tuple(self._sites[each] if each >= 0 else None for each in at_places)
                step = complex(steps[index])
                yield Line(starts[index] + step * self._slots, sites, step / abs(step), float(scores[index]))


def _with_two_rows(first: Line, second: Line, as_pile: AsPile) -> Fit:
    heading = first.heading + second.heading * np.sign((second.heading / first.heading).real)
    heading, middle = heading / abs(heading), (first.middle + second.middle) / 2
    half_mm = abs(((first.middle - middle) / heading).imag)
    free = _free(as_pile, (first, second))
    piles, worth = _piles(free, middle, heading, half_mm - 0.6 * CARD_LENGTH_MM)
    gappy = 0 if piles else sum(not _is_dealt_from_an_end(row) for row in (first, second))
    return Fit((first, second), piles, middle, heading, first.score + second.score + worth - _GAPPY_DEAL * gappy)


def _with_one_row(row: Line, as_pile: AsPile, in_view: Callable[[complex], bool], centre: complex) -> Iterator[Fit]:
    """The other is out of the picture, or is yet to be dealt."""
    across, free = 1j * row.heading, _free(as_pile, (row,))
    for side in (-1, 1):
        piles, worth = _piles(free, row.middle + side * across * ROW_TO_PILES_MM, row.heading, CARD_LENGTH_MM * 0.9)
        away_mm = fmean([((point_of(pile) - row.middle) / across).real for pile in piles] or [side * ROW_TO_PILES_MM])
        expected = Line(row.places + 2 * away_mm * across, (None,) * len(row.sites), row.heading)
        faces_away = side * ((centre - row.middle) / across).real < 0
        cost = _NO_ROW_IN_VIEW * in_view(expected.middle) if piles else 0.1 * faces_away
        yield Fit((row, expected), piles, row.middle + away_mm * across, row.heading, row.score + worth - cost)


def _free(as_pile: AsPile, rows: Sequence[Line]) -> dict[Site, float]:
    """The top of a fanned stock pile moves as it is played, and so leaves sites behind it."""
    in_rows = {site for row in rows for site in row.sites}
    return {site: worth for site, (worth, beside) in as_pile.items() if in_rows.isdisjoint(beside)}


def _piles(
    free: dict[Site, float], middle: complex, heading: complex, room_mm: float
) -> tuple[tuple[Site, ...], float]:
    """The best one or two spit piles within `room_mm` of the line between the rows, and their score."""
    offs = {site: (point_of(site) - middle) / heading for site in free}
    scores = {
        site: free[site] - (off.imag / room_mm) ** 2 - (off.real / (2.2 * PITCH_MM)) ** 4
        for site, off in offs.items()
        if abs(off.imag) < room_mm
    }
    choices: list[tuple[tuple[Site, ...], float]] = [((), 0.0), *(((site,), scores[site] - 0.5) for site in scores)]
    for one, other in combinations(scores, 2):
        apart = offs[one] - offs[other]
        if PILES_APART_MM[0] < abs(apart.real) < PILES_APART_MM[1]:
            choices.append(((one, other), scores[one] + scores[other] - (apart.imag / CARD_LENGTH_MM) ** 2))
    return max(choices, key=lambda choice: choice[1])


def _is_full(row: Line) -> bool:
    return row.faces == len(row.sites)


def _is_dealt_from_an_end(row: Line) -> bool:
    filled = [site is not None for site in row.sites]
    return filled in (sorted(filled), sorted(filled, reverse=True))
