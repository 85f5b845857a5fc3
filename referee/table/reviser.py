"""Fitting the layout again and again to how the table is used, and changing it when a better one is found."""

import math
from collections.abc import Sequence

import numpy as np

from referee.observation import Observation
from referee.pixels import Floats
from referee.table.fitting import layout_of, sites_at, worth_of
from referee.table.frame import frame_at
from referee.table.observer import Observer
from referee.table.plane import fit_plane, misfit_mm, project
from referee.table.rows import Fit
from referee.table.sites import Site
from referee.table.usage import FACE

BEFORE_PLAY_S = 4.0
"""How much is gone over again from before the first card in the middle."""
_BETTER_IN_PLAY = FACE / 2
_ASKEW_DEG, _TURNED_DEG, _OFF_CENTRE_MM = 6.0, 25.0, 35.0
"""The rows may lie this far from the table's axes once they are dealt, and that far while they are being dealt."""
_TRUER_MM = 0.5
"""A plane is replaced by one on which the cards' edges are this much truer."""
_LEAST_FOR_A_PLANE = 4


def revise(
    observer: Observer, fit: Fit, sites: Sequence[Site], towards_a: Floats | None, t: float, in_play: bool, must: bool
) -> list[Observation] | None:
    """If the fit is better than the layout in use, take it, and return the deal's observations as it tells them."""
    shift = frame_at(fit.middle, fit.heading, observer.canvas.to_picture, towards_a)
    turned_deg = abs(math.degrees(math.atan2(shift[1, 0], shift[0, 0])))
    is_lost = turned_deg > _TURNED_DEG
    is_askew = fit.is_firm and not in_play and (turned_deg > _ASKEW_DEG or abs(fit.middle) > _OFF_CENTRE_MM)
    new, old = layout_of(fit, t), observer.layout
    gain = (fit.score if is_lost else worth_of(new, sites)) - worth_of(old, sites)
    if in_play and not fit.rows and all(site for site, _ in sites_at(old, sites)[:2]):
        is_better = False  # Speed's piles are where they were, and its side piles come and go
    elif in_play or is_lost:
        is_better = gain > _BETTER_IN_PLAY
    else:
        differs = [site for site, _ in sites_at(new, sites)] != [site for site, _ in sites_at(old, sites)]
        is_better = gain > 0.1 or (gain > -0.1 and (is_askew or (differs and fit.is_fresh)))
    if not (is_better or must):
        return None
    if is_lost or is_askew:
        new = layout_of(fit, t, shift)
        # Whose arm is whose was judged by which end of the table it came from.
        observer.reframe(shift, keep_history=turned_deg < 45)
    started_t = min((pile.since for pile in fit.piles if fit.rows or in_play), default=t)
    return observer.revise(new, started_t - BEFORE_PLAY_S)


def surest_sites(sites: Sequence[Site]) -> list[Site]:
    """Those to fix the plane by: faces if there are enough, as a box can pass for a back."""
    lying = [site for site in sites if site.was_let_go and site.is_showing]
    faces = [site for site in lying if site.shows == "face"]
    return faces if len(faces) >= 2 * _LEAST_FOR_A_PLANE else lying


def truer_plane(sites: Sequence[Site]) -> Floats | None:
    """The first cards that are seen fix the plane poorly. This is the shift onto one that all of these fit better."""
    quads = np.array([site.outline_mm for site in sites])
    if len(quads) < _LEAST_FOR_A_PLANE or misfit_mm(quads) < 2 * _TRUER_MM:
        return None
    plane = fit_plane(quads)
    plane[:2] -= np.outer(project(plane, np.zeros(2)), plane[2])
    return plane if misfit_mm(project(plane, quads)) < misfit_mm(quads) - _TRUER_MM else None
