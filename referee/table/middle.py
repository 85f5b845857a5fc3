"""Finding two piles that stand alone: Speed's, between their side piles, or Spit's with no row in view."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from referee.table.rows import PILES_APART_MM, Fit, Line, point_of
from referee.table.sites import Site
from referee.table.sizes import CARD_LENGTH_MM, CARD_WIDTH_MM, PITCH_MM, ROW_TO_PILES_MM
from referee.table.usage import FACE

_IN_LINE_MM = 0.55 * CARD_LENGTH_MM
_SIDE_PILE_MM = (0.8 * CARD_WIDTH_MM, 200.0)
"""From a middle pile to the side pile beyond it."""
_MOST_OTHER_FACES = 2
"""A hand of cards shows one face to each player. Any more that lie on the table belong to another game."""


def fit_middle(sites: Sequence[Site], places: int) -> Fit | None:
    """Spit's rows, if `places` gives it any, are only expected."""
    sites = [site for site in sites if max(site.face, site.back) >= 0.5 and site.shows != "bare"]
    fit = max(_pairs(sites), key=lambda fit: fit.score, default=None)
    if fit is None or not places:
        return fit
    along = (np.arange(places) - (places - 1) / 2) * PITCH_MM
    rows = (fit.middle + fit.heading * (along + 1j * side * ROW_TO_PILES_MM) for side in (-1, 1))
    expected = tuple(Line(row, (None,) * places, fit.heading) for row in rows)
    return fit._replace(rows=expected, side_piles=()) if all(pile.face for pile in fit.piles) else None


def _pairs(sites: Sequence[Site]) -> Iterator[Fit]:
    for piles in combinations(sites, 2):
        one, other = map(point_of, piles)
        if not PILES_APART_MM[0] < (apart_mm := abs(other - one)) < PILES_APART_MM[1]:
            continue
        middle, heading = (one + other) / 2, (other - one) / apart_mm
        rest = {
            site: (point_of(site) - middle) / heading
            for site in sites
            if site not in piles
            # An untidy heap leaves several sites.
            and not (site.face and min(abs(point_of(site) - each) for each in (one, other)) < CARD_WIDTH_MM)
        }
        in_line = {site: off for site, off in rest.items() if abs(off.imag) < _IN_LINE_MM and abs(off.real) < 400}
        side_piles = tuple(pile for side in (-1, 1) if (pile := _side_pile(in_line, side, apart_mm / 2)))
        other_faces = sum(site.shows == "face" and (site.face == 1 or site.is_showing) for site in rest)
        # More cards in the line make it a row, and with no side piles only faces can show that this is a game.
        longer = sum(site not in side_piles and site.is_showing for site in in_line)
        is_known = len(side_piles) == 2 or all(pile.face for pile in piles)
        if is_known and other_faces <= _MOST_OTHER_FACES + len(side_piles):
            crooked = sum(_crookedness(site, heading) for site in (*piles, *side_piles) if not site.played_on)
            askew = sum((in_line[site].imag / _IN_LINE_MM) ** 2 for site in side_piles)
            score = sum(map(worth_in_the_middle, (*piles, *side_piles))) - 2 * crooked - askew - FACE * longer
            if score > FACE:
                yield Fit((), piles, middle, heading, score, side_piles)


def worth_in_the_middle(site: Site) -> float:
    return 2 * max(site.face, site.back) + 0.5 * min(3, site.played_on)


def _side_pile(in_line: dict[Site, complex], side: int, pile_mm: float) -> Site | None:
    beyond = (
        site
        for site, off in in_line.items()
        if site.shows == "back" and _SIDE_PILE_MM[0] < side * off.real - pile_mm < _SIDE_PILE_MM[1]
    )
    return min(beyond, key=lambda site: abs(in_line[site]), default=None)


def _crookedness(site: Site, heading: complex) -> float:
    """Side piles may lie crosswise, but cards that all do are a column."""
    return math.sin(math.radians(site.turn_deg) - math.atan2(heading.imag, heading.real)) ** 2 * (0.3 + 0.7 * site.face)
