"""Where cards have come to rest in this deal, and how each of those sites has been used."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from referee.common.pixels import Floats
from referee.rules import Card
from referee.table.cards import ON_TOP, SURE, TOUCHED, TableCard, is_card_long
from referee.table.observation import Point
from referee.table.plane import project, turn_deg
from referee.vision.finder import Detection
from referee.vision.quads import length_px

_SAME_SITE_MM, _SAME_HEAP_MM = 32.0, 58.0
_AT_REST_S = 0.06
_LAIN_S = 0.4
"""A card that has lain for this long was not just passing."""
_MOST_SITES = 40
"""More than any game leaves. The oldest are dropped."""


@dataclass(eq=False, slots=True)
class Site:
    outline_mm: Floats
    """Of the last card that lay here."""
    at_mm: Point
    turn_deg: float
    dealt_mm: Point
    """Where it was when play began."""
    since: float
    face_s: float = 0.0
    back_s: float = 0.0
    """How long faces have lain here, and backs."""
    bare_s: float = 0.0
    came_in_play: bool = False
    was_let_go: bool = False
    """A card has lain here with no hand on it."""
    is_showing: bool = True
    shows: Literal["face", "back", "bare"] = "bare"
    """When it was last in view."""
    card: Card | None = None
    changed_t: float = 0.0
    played_on: int = 0
    """How often one face has followed another, as on a spit pile."""
    emptied: int = 0
    """How often a face has gone, and left a back or the table, as on a stock pile."""

    @property
    def face(self) -> float:
        """From 0 to 1, how sure it is that a face has lain here."""
        return min(1.0 if self.was_let_go else 0.75, self.face_s / _LAIN_S)

    @property
    def back(self) -> float:
        return min(1.0 if self.was_let_go else 0.5, self.back_s / _LAIN_S)

    @property
    def is_heap(self) -> bool:
        """Cards land all over a spit pile, and none has left."""
        return self.played_on > self.emptied or (self.came_in_play and not self.back and not self.emptied)

    def reach(self, at_mm: Point) -> float:
        """Under 1 for a card that lies on this site."""
        return math.dist(self.at_mm, at_mm) / (_SAME_HEAP_MM if self.is_heap else _SAME_SITE_MM)

    def show(self, shows: Literal["face", "back", "bare"], card: Card | None, t: float) -> None:
        if self.shows == "face":
            self.emptied += shows != "face"
            self.played_on += card is not None and self.card not in (None, card)
        if shows != self.shows or card not in (None, self.card):
            self.shows, self.card, self.changed_t = shows, card, t


class Sites:
    def __init__(self) -> None:
        self._sites: list[Site] = []
        self._t = math.inf

    def __iter__(self) -> Iterator[Site]:
        return iter(self._sites)

    @staticmethod
    def of(found: Sequence[Detection], to_table: Floats, t: float) -> "Sites":
        """From one picture, in which every card is taken to be at rest."""
        sites = Sites()
        for each in found:
            outline_mm = project(to_table, each.corners.astype(float))
            if not is_card_long(length_px(outline_mm)):
                continue
            site = sites._add(outline_mm, t)
            site.face_s, site.back_s = (_LAIN_S, 0.0) if each.card else (0.0, _LAIN_S)
            site.show("face" if each.card else "back", each.card if each.confidence > SURE else None, t)
        return sites

    def see(
        self,
        cards: Sequence[TableCard],
        to_table: Floats,
        are_bare: Callable[[Sequence[Point]], Sequence[bool]],
        t: float,
        in_play: bool,
    ) -> None:
        """In play, a site that goes bare is a gap in a row. At any other time its cards have been taken away."""
        dt_s, self._t = min(max(t - self._t, 0.0), _LAIN_S / 2), t
        for site in self._sites:
            site.is_showing, site.dealt_mm = False, site.dealt_mm if in_play else site.at_mm
        for card in sorted(cards, key=lambda card: -card.since):
            if card.on_top > ON_TOP and t - card.since > _AT_REST_S:
                self._take_in(card, to_table, t, dt_s, in_play)
        unseen = [site for site in self._sites if not site.is_showing and (site.shows != "bare" or not in_play)]
        for site, is_bare in zip(unseen, are_bare([site.at_mm for site in unseen]) if unseen else (), strict=True):
            site.bare_s = site.bare_s + dt_s if is_bare else 0.0
            if site.bare_s < _LAIN_S * site.face and site.shows != "bare":
                continue  # under a passing arm, a card can seem to have gone
            if is_bare and in_play and site.face == 1:
                site.show("bare", None, t)
            elif is_bare or site.shows == "bare":
                self._sites.remove(site)

    def move(self, shift: Floats) -> None:
        """Into other coordinates for the same table."""
        for site in self._sites:
            _lay(site, project(shift, site.outline_mm))
            x, y = project(shift, np.array(site.dealt_mm)).tolist()
            site.dealt_mm = x, y

    def _take_in(self, card: TableCard, to_table: Floats, t: float, dt_s: float, in_play: bool) -> None:
        site = min(self._sites, key=lambda site: site.reach(card.at_mm), default=None)
        if site is None or site.reach(card.at_mm) > 1:
            site = self._add(card.corners_mm, card.since)
            site.came_in_play = in_play
        elif site.is_showing:
            return  # a newer card lies on this one
        site.is_showing, site.bare_s = True, 0.0
        site.face_s, site.back_s = site.face_s + dt_s * card.face_up, site.back_s + dt_s * (not card.face_up)
        if card.cover < TOUCHED:
            site.was_let_go = True
            if t - card.read_t < _LAIN_S and not (site.played_on and in_play and site.is_heap):
                _lay(site, project(to_table, card.best_reading.corners.astype(float)))
        if card.cover < TOUCHED or card.face_up:
            site.show("face" if card.face_up else "back", card.card if card.confidence > SURE else None, t)

    def _add(self, outline_mm: Floats, t: float) -> Site:
        x, y = outline_mm.mean(axis=0).tolist()
        site = Site(outline_mm, (x, y), turn_deg(outline_mm), (x, y), t, shows="back", changed_t=t)
        self._sites = [*self._sites[1 - _MOST_SITES :], site]
        return site


def _lay(site: Site, outline_mm: Floats) -> None:
    x, y = outline_mm.mean(axis=0).tolist()
    site.outline_mm, site.at_mm, site.turn_deg = outline_mm, (x, y), turn_deg(outline_mm)
