"""Fitting the layout again and again to how the table is used, and changing it when a better one is found."""

import math
from collections.abc import Sequence

import numpy as np

from referee.common.pixels import Floats
from referee.table.fitting import Viewpoint, fit_layout, layout_of, sites_at, worth_of
from referee.table.frame import frame_at
from referee.table.layout import Layout
from referee.table.observation import Observation
from referee.table.observer import Observer
from referee.table.obstacles import Obstacle, find_obstacle
from referee.table.plane import fit_plane, misfit_mm, project
from referee.table.rows import Fit
from referee.table.seating import Seating
from referee.table.sites import Site
from referee.table.sizes import CARD_WIDTH_MM
from referee.table.usage import FACE, as_stock_pile

_REFIT_S = 0.19
_AT_REST_S = 1.3
"""Rows that lie unchanged for this long are not being dealt."""
_BEFORE_PLAY_S = 4.0
"""How much is gone over again from before the first card in the middle."""
_BETTER_IN_PLAY = FACE / 2
_ASKEW_DEG, _TURNED_DEG, _OFF_CENTRE_MM = 6.0, 25.0, 35.0
"""The rows may lie this far from the table's axes once they are dealt, and that far while they are being dealt."""
_TRUER_MM = 0.5
"""A plane is replaced by one on which the cards' edges are this much truer."""
_LEAST_FOR_A_PLANE = 4
_PLAIN_MIDDLE = 7.0
"""The score of Speed's four piles in a straight line is 8."""


class Reviser:
    def __init__(self, places: int, seating: Seating) -> None:
        """`places` is how many stock piles a row has: none in Speed."""
        self.places, self._seating = places, seating
        self.fit: Fit | None = None
        """The layout that best explains how the table is used."""
        self.obstacle: Obstacle | None = None
        """Why a table that is in the picture cannot be refereed."""
        self.is_laid_out = self.has_found_game = False
        """The observer has had a layout for these rules, and one that was surely a game's."""
        self._fitted_t = -math.inf
        self._fitted: object = None
        self._sites: set[Site] = set()
        self._emptied_t = -math.inf
        """When a site was last found bare."""
        self._taken: set[Site] = set()
        """The sites of the last revision. Going over a deal again for the same ones would end the same way."""
        self._has_played = False
        self._plane_evidence = 0
        """How much the plane was last checked against. Checking it against less would only unsettle it."""

    @property
    def is_dealt(self) -> bool:
        fit = self.fit
        return fit is not None and (fit.faces == 2 * self.places if self.places else fit.is_firm)

    def first_fit(self, sites: Sequence[Site], viewpoint: Viewpoint) -> Fit | None:
        """For a table that has just been found."""
        self._fit(sites, viewpoint, is_still=False)
        self.is_laid_out, self._fitted, self._plane_evidence = self.fit is not None, None, 0
        return self.fit

    def end_deal(self) -> None:
        self._plane_evidence = 0

    def update(
        self, observer: Observer, picture_wh: tuple[int, int], t: float, in_play: bool
    ) -> list[Observation] | None:
        """If the layout or the plane is changed, the deal's observations as they now are."""
        everywhere, self._has_played = list(observer.sites), self._has_played or in_play
        self._emptied_t = t if self._sites.difference(everywhere) else self._emptied_t
        self._sites = set(everywhere)
        is_still = not in_play and t - max([self._emptied_t, *(site.changed_t for site in everywhere)]) > _AT_REST_S
        used = is_still, [(site, round(2 * as_stock_pile(site)), site.played_on) for site in everywhere]
        if used == self._fitted or t - self._fitted_t < _REFIT_S:
            return None
        self._fitted_t, self._fitted = t, used
        if (shift := self._truer_plane(everywhere) if self.fit and not in_play else None) is not None:
            observer.reframe(shift, keep_history=True)
        sites = self._fit(everywhere, Viewpoint(observer.canvas.to_picture, picture_wh), is_still)
        revised = self._revise(observer, self.fit, sites, picture_wh, t, in_play) if self.fit else None
        if self.is_dealt and not self.obstacle:
            self._seating.last_game = observer.canvas.to_picture
        if revised is None and shift is not None:
            return observer.revise(observer.layout, t - _BEFORE_PLAY_S)
        return revised

    def _fit(self, everywhere: Sequence[Site], viewpoint: Viewpoint, is_still: bool) -> Sequence[Site]:
        """Returns the sites that a profile leaves for it."""
        sites = self._seating.within(everywhere, viewpoint)
        fit = self.fit = fit_layout(sites, self.places, viewpoint)
        if obstacle := find_obstacle(sites, everywhere, self.places, self._seating.area, fit, viewpoint, is_still):
            self.obstacle = obstacle
        elif fit and self.obstacle and self.obstacle.is_lifted_by(fit, sites, self.places, is_still):
            self.obstacle = None
        self.has_found_game |= fit is not None and fit.is_firm and not self.obstacle
        return sites

    def _revise(
        self, observer: Observer, fit: Fit, sites: Sequence[Site], picture_wh: tuple[int, int], t: float, in_play: bool
    ) -> list[Observation] | None:
        shift = frame_at(fit.middle, fit.heading, observer.canvas.to_picture, self._seating.towards_a(picture_wh))
        turned_deg = abs(math.degrees(math.atan2(shift[1, 0], shift[0, 0])))
        is_turned = turned_deg > _TURNED_DEG
        is_known = fit.is_firm or (bool(fit.rows) and all(len(row.filled) > 1 for row in fit.rows))
        is_askew = is_known and not in_play and (turned_deg > _ASKEW_DEG or abs(fit.middle) > _OFF_CENTRE_MM)
        new, old = layout_of(fit, t), observer.layout
        gain = (fit.score if is_turned else worth_of(new, sites)) - worth_of(old, sites)
        if not self.places and self._has_played:
            is_better = gain > _BETTER_IN_PLAY and _is_another_middle(fit, old)
        elif in_play or is_turned:
            is_better = gain > _BETTER_IN_PLAY
        else:
            # Until play begins the layout has nothing to lose, and may have taken a stock pile for a spit pile.
            differs = is_askew or _sites_of(new, sites) != _sites_of(old, sites)
            is_better = gain > 0.1 or (gain > -_BETTER_IN_PLAY and differs)
        used = {*fit.piles, *(site for row in fit.rows for site in row.filled)}
        if self.is_laid_out and not (is_better and (used != self._taken or not in_play)):
            return None
        self._taken = used
        if is_turned or is_askew:
            new = layout_of(fit, t, shift)
            # Whose arm is whose was judged by which end of the table it came from.
            observer.reframe(shift, keep_history=turned_deg < 45)
        self.is_laid_out = True
        started_t = min((pile.since for pile in fit.piles if fit.rows or in_play), default=t)
        return observer.revise(new, started_t - _BEFORE_PLAY_S)

    def _truer_plane(self, sites: Sequence[Site]) -> Floats | None:
        """The first cards that are seen fix the plane poorly. This is the shift onto one that they all fit better."""
        lying = [site for site in sites if site.was_let_go and site.is_showing]
        faces = [site for site in lying if site.shows == "face"]
        evidence, before = len(lying) + 2 * len(faces), self._plane_evidence
        self._plane_evidence = max(evidence, before)
        # A box can pass for a back.
        quads = np.array([site.outline_mm for site in (faces if len(faces) >= 2 * _LEAST_FOR_A_PLANE else lying)])
        if evidence <= before or len(quads) < _LEAST_FOR_A_PLANE or misfit_mm(quads) < 2 * _TRUER_MM:
            return None
        plane = fit_plane(quads)
        plane[:2] -= np.outer(project(plane, np.zeros(2)), plane[2])
        return plane if misfit_mm(project(plane, quads)) < misfit_mm(quads) - _TRUER_MM else None


def _is_another_middle(fit: Fit, old: Layout) -> bool:
    """Speed's side piles come and go, and while its middle is reshuffled any few cards may lie in line."""
    slots = [slot.at_mm for slot in old.piles.values()]
    has_moved = any(min(math.dist(pile.at_mm, at_mm) for at_mm in slots) > CARD_WIDTH_MM for pile in fit.piles)
    return has_moved and (fit.score > _PLAIN_MIDDLE or all(pile.played_on > 1 for pile in fit.piles))


def _sites_of(layout: Layout, sites: Sequence[Site]) -> list[Site | None]:
    return [site for site, _ in sites_at(layout, sites)]
