"""From the sites on a table to a layout, and whether it is a better one than the layout in use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.pixels import Floats
from referee.table.layout import Layout
from referee.table.middle import fit_middle, worth_in_the_middle
from referee.table.observation import Point
from referee.table.plane import project
from referee.table.rows import Fit, Line, fit_rows, point_of
from referee.table.sites import Site
from referee.table.sizes import CARD_LENGTH_MM, CARD_WIDTH_MM
from referee.table.usage import as_spit_piles, as_stock_pile

_AS_IT_IS = np.eye(3)
_MOST_STRAYS = 3
"""Among many faces, some will always lie in line. A game has a place for nearly all of them."""


@dataclass(frozen=True)
class Viewpoint:
    """How the camera sees the plane that the sites are on."""

    to_picture: Floats
    picture_wh: tuple[int, int]

    def shows(self, point: complex) -> bool:
        """Most of a card that lay there."""
        ends = (
            np.array([point.real, point.imag])
            + np.array([[0, 0.25], [0, -0.25], [0.25, 0], [-0.25, 0]]) * CARD_LENGTH_MM
        )
        ends_px = project(self.to_picture, ends)
        return bool(np.all((ends_px > 0) & (ends_px < self.picture_wh)))

    @property
    def centre(self) -> complex:
        return complex(*project(np.linalg.inv(self.to_picture), np.array(self.picture_wh) / 2))


def fit_layout(sites: Sequence[Site], places: int, viewpoint: Viewpoint) -> Fit | None:
    """`places` is how many stock piles a row has: none in Speed."""
    fit = (fit_rows(sites, places, viewpoint.shows, viewpoint.centre) if places else None) or fit_middle(sites, places)
    return None if fit is None or _count_strays(fit, sites) > _MOST_STRAYS else fit


def _count_strays(fit: Fit, sites: Sequence[Site]) -> int:
    placed = [point_of(site) for site in (*fit.piles, *(site for row in fit.rows for site in row.filled))]
    faces = (point_of(site) for site in sites if site.is_showing and site.shows == "face")
    return sum(all(abs(face - point) > CARD_WIDTH_MM for point in placed) for face in faces)


def layout_of(fit: Fit, t: float, shift: Floats = _AS_IT_IS) -> Layout:
    """`shift` takes the fit's coordinates to the table's."""

    def points(sites: Sequence[Site]) -> list[Point]:
        return [(x, y) for site in sites for x, y in [project(shift, np.array(site.dealt_mm)).tolist()]]

    rows = [project(shift, _dealt_mm(row)) for row in fit.rows] or [np.zeros((0, 2))] * 2
    far, near = (row[np.argsort(row[:, 0])] for row in sorted(rows, key=lambda row: row[:, 1].sum()))
    layout = Layout(near, far, points(fit.side_piles))
    if fit.piles:
        layout.put_piles(points(fit.piles), t)
    return layout


def _dealt_mm(row: Line) -> Floats:
    places = zip(row.sites, row.places.tolist(), strict=True)
    return np.array([site.dealt_mm if site else (place.real, place.imag) for site, place in places])


def sites_at(layout: Layout, sites: Sequence[Site]) -> list[tuple[Site | None, float]]:
    """For each place, the site that speaks most for it, and how much."""

    def best(at_mm: Point, worths: Sequence[float], along_mm: float, across_mm: float) -> tuple[Site | None, float]:
        near = (
            (site, worth)
            for site, worth in zip(sites, worths, strict=True)
            if worth > 0
            and any(
                abs(x - at_mm[0]) < along_mm and abs(y - at_mm[1]) < across_mm for x, y in (site.at_mm, site.dealt_mm)
            )
        )
        return max(near, key=lambda each: each[1], default=(None, 0.0))

    as_stock = [as_stock_pile(site) for site in sites]
    as_pile = as_spit_piles(sites) if layout.rows["A"] else [worth_in_the_middle(site) for site in sites]
    found = [best(slot.at_mm, as_stock, 0.55 * CARD_WIDTH_MM, 0.6 * CARD_LENGTH_MM) for slot in layout.stock_slots()]
    piles = [slot.at_mm if slot.anchored else (math.inf, math.inf) for slot in layout.piles.values()]
    reach_mm = (0.85 if layout.rows["A"] else 0.6) * CARD_WIDTH_MM
    as_side_pile = [worth * (site.shows != "face") for site, worth in zip(sites, as_pile, strict=True)]
    middle = (*((at_mm, as_pile) for at_mm in piles), *((at_mm, as_side_pile) for at_mm in layout.side_piles))
    return found + [best(at_mm, worths, reach_mm, 0.6 * CARD_LENGTH_MM) for at_mm, worths in middle]


def worth_of(layout: Layout, sites: Sequence[Site]) -> float:
    """How much of what was seen a layout has a place for."""
    return sum(dict(sites_at(layout, sites)).values())
