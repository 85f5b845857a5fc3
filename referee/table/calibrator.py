"""Keeping the table in sight: calibrating at the start, afresh for each deal, and again after a bump."""

import math
from collections.abc import Sequence
from concurrent.futures import Future

import cv2
import numpy as np

from referee.area import TableArea
from referee.observation import Observation, Revision, Sight
from referee.pixels import Floats, Image
from referee.rules import Card, Side
from referee.table.canvas import whole_table_mm
from referee.table.card_search import CardSearch, mirror, surest_outlines
from referee.table.cards import ON_TOP, SURE, TOUCHED, TableCard
from referee.table.fitting import Viewpoint, fit_layout, layout_of, worth_of
from referee.table.frame import direction_of_a, frame_at, plane_of
from referee.table.observer import Observer
from referee.table.obstacles import Obstacle, find_obstacle
from referee.table.plane import fit_plane, project
from referee.table.prefetch import Prefetched
from referee.table.reviser import BEFORE_PLAY_S, revise, surest_sites, truer_plane
from referee.table.rows import Fit
from referee.table.sites import Site, Sites
from referee.table.sizes import CARD_LENGTH_MM, PITCH_MM
from referee.table.studies import Studies
from referee.table.turning import Turning
from referee.table.usage import FACE, as_stock_pile
from referee.vision.finder import Detection
from referee.vision.locator import Locator
from referee.vision.mirror import is_mirrored
from referee.vision.reader import Reader

_REFIT_S = 0.19
_RECHECK_S = 0.4
"""Between looks round the table for cards that are not where they were."""
_SEARCH_S = 0.7
"""Between searches of the whole picture at every scale."""
_SEARCH_STILL_S = 3.0
"""The same, while the picture does not change."""
_AT_REST_S = 1.3
"""Rows that lie unchanged for this long are not being dealt."""
_CROSSWISE_DEG = 45.0
"""A card within this of lying along its row belongs to rows that run the other way."""
_USUAL_PLACES = 5


class Calibrator:
    def __init__(self, locator: Locator, reader: Reader, places: int, area: TableArea | None = None) -> None:
        self._locator, self._reader, self._places, self._area = locator, reader, places, area
        self.studies, self._turning = Studies(), Turning()
        self._card_search = CardSearch(locator, reader)
        self.observer: Observer | None = None
        self.mirrored = False
        """The camera shows a mirror image, so every picture is turned round before it is looked at."""
        self._mirror_faces = 0
        """How many faces that was judged on."""
        self.found: list[Detection] = []
        """The cards of the last search."""
        self.picture: Image | None = None
        self.obstacle: Obstacle | None = None
        """Why a table that is in the picture cannot be refereed."""
        self._first_faces: set[Card] | None = None
        """What lay face up in the first picture."""
        self.fit: Fit | None = None
        """The layout that best explains how the table is used."""
        self._is_laid_out = False
        """The observer has had a layout for these rules."""
        self.has_found_game = self._was_in_play = False
        self._fitted: object = None
        self._plane_evidence = 0
        """How much the plane was last checked against. Checking it against less would only unsettle it."""
        self._seats: Floats | None = None
        """The plane of the last game that was found, which says where the players sit."""
        self.moves = 0
        """How often the camera was found to have moved."""
        self._refit_t = self._recheck_t = self._search_t = -math.inf
        self._still_searches = 0
        self._searched: Image | None = None
        self._turned_area: Floats | None = None
        """The profile's plane, once the camera has turned away from it in mid-game."""

    def look(
        self, picture: Image, t: float, in_play: bool, ready: Prefetched | None = None
    ) -> Observation | Revision | None:
        """None while there is no table to referee. `in_play` is from the first spit card until the piles are taken."""
        before = self.picture
        ready = ready if ready and self.observer and ready.canvas is self.observer.canvas else None
        self.picture = picture = ready.picture if ready else cv2.flip(picture, 1) if self.mirrored else picture
        if self.observer and before is not None and (turn := self._turning.between(before, picture)) is not None:
            self.observer.move(turn @ self.observer.canvas.to_picture)
            self._turned_area = turn @ self._area_plane(before, self._area) if self._area else None
            self._seats = None if self._seats is None else turn @ self._seats
            self.moves, ready = self.moves + 1, None
        if (observer := self.observer) is None:
            self._search(picture, t)
            return self._first_look(t)
        in_play &= self.obstacle is None
        if self._was_in_play and not in_play:
            observer.end_deal()
            self._plane_evidence = 0
        self._was_in_play = in_play
        seen = observer.look(picture, t, in_play, ready)
        if seen is None:
            self.moves += in_play or self._is_dealt
            return None
        if self._proves_mirrored(observer, picture, in_play):
            self.mirrored, self.observer, self._search_t, self._seats = not self.mirrored, None, -math.inf, None
            return None
        if t - self._recheck_t > _RECHECK_S and self._is_in_doubt(observer, t, in_play):
            self._recheck_t, to_picture = t, observer.canvas.to_picture
            self._look_round(observer, picture, t, in_play)
            if self.observer is not observer:
                return self._first_look(t)
            if observer.canvas.to_picture is not to_picture:
                self.moves += 1
                return None
        revised = self._refit(observer, picture, t, in_play) if t - self._refit_t > _REFIT_S else None
        self._watch(observer, picture, in_play)
        return None if self.obstacle or not self._is_laid_out else seen if revised is None else Revision(revised)

    @property
    def began_mid_game(self) -> bool:
        """The first picture showed faces that have since been gathered up: what was left of an earlier deal."""
        if not (self._first_faces and self.observer and self.fit and self.fit.is_fresh):
            return False
        gone = self._first_faces - {site.card for site in self.observer.sites}
        return len(gone) >= max(2, len(self._first_faces) / 2)

    @property
    def is_speed(self) -> bool:
        return not self._places

    @property
    def _is_dealt(self) -> bool:
        fit = self.fit
        return fit is not None and (fit.faces == 2 * self._places if self._places else fit.is_firm)

    def _first_look(self, t: float) -> Revision | None:
        if self.observer is None or self.picture is None:
            return None
        seen = self.observer.look(self.picture, t, False)
        return Revision([seen]) if seen and self.fit and not self.obstacle else None

    def _watch(self, observer: Observer, picture: Image, in_play: bool) -> None:
        """Rows may be dealt anywhere. Once they are, only a pile that has never been seen can lie beyond them."""
        x_mm, y_mm = observer.layout.half_size_mm
        if self._is_dealt and not self.obstacle:
            observer.watch((x_mm, y_mm))
        else:
            wide_mm = whole_table_mm(observer.canvas.to_picture, picture)
            observer.watch((x_mm + PITCH_MM, y_mm) if in_play else (max(x_mm, wide_mm[0]), max(y_mm, wide_mm[1])))

    def _refit(self, observer: Observer, picture: Image, t: float, in_play: bool) -> list[Observation] | None:
        everywhere = list(observer.sites)
        is_still = all(t - site.changed_t > _AT_REST_S for site in everywhere)
        used = is_still and not in_play, [(site, round(2 * as_stock_pile(site)), site.played_on) for site in everywhere]
        if used == self._fitted:
            return None
        self._refit_t, self._fitted = t, used
        surest, shift = surest_sites(everywhere), None
        evidence = sum(1 + 2 * (site.shows == "face") for site in surest)
        if self.fit and not in_play and evidence > self._plane_evidence:
            self._plane_evidence, shift = evidence, truer_plane(surest)
        if shift is not None:
            observer.reframe(shift, keep_history=True)
        self.fit, sites = self._fit(everywhere, observer.canvas.to_picture, picture, is_still)
        revised = None
        if self.fit:
            revised = revise(observer, self.fit, sites, self._towards_a(picture), t, in_play, not self._is_laid_out)
            self._is_laid_out = True
            self._note_game(observer)
        return observer.revise(observer.layout, t - BEFORE_PLAY_S) if revised is None and shift is not None else revised

    def _fit(
        self, everywhere: list[Site], to_picture: Floats, picture: Image, is_still: bool
    ) -> tuple[Fit | None, list[Site]]:
        """The best layout, and the sites that a profile leaves for it. Notes what stands in its way."""
        sites, viewpoint = everywhere, _viewpoint(to_picture, picture)
        if self._area:
            to_area = np.linalg.inv(self._area_plane(picture, self._area)) @ to_picture
            reach_mm = np.add(self._area.size_mm, 2 * CARD_LENGTH_MM) / 2
            sites = [site for site in sites if np.all(np.abs(project(to_area, np.array(site.at_mm))) < reach_mm)]
        fit = fit_layout(sites, self._places, viewpoint)
        if obstacle := find_obstacle(sites, everywhere, self._places, self._area, fit, viewpoint, is_still):
            self.obstacle = obstacle
        elif fit and self.obstacle and self.obstacle.is_lifted_by(fit, self._places, is_still):
            self.obstacle = None
        return fit, sites

    def _note_game(self, observer: Observer) -> None:
        if self.fit and self.fit.is_firm and not self.obstacle:
            self.has_found_game = True
            if self._is_dealt:
                self._seats = observer.canvas.to_picture

    def _towards_a(self, picture: Image) -> Floats | None:
        seats = self._area_plane(picture, self._area) if self._area else self._seats
        return None if seats is None else direction_of_a(seats)

    def second_look(self, side: Side, start_t: float, end_t: float) -> Future[Sequence[Sight]]:
        return self.observer.second_look(side, start_t, end_t) if self.observer else self.studies.start(tuple)

    def _proves_mirrored(self, observer: Observer, picture: Image, in_play: bool) -> bool:
        """The table can be found on too few faces to tell. So ask again as more show, until play starts."""
        most = 2 * _USUAL_PLACES
        if in_play:
            self._mirror_faces = most
        faces = [card for card in observer.cards if card.card and card.on_top > ON_TOP and card.cover < TOUCHED]
        if self._mirror_faces >= min(most, len(faces)):
            return False
        self._mirror_faces = len(faces)
        return is_mirrored(self._reader, picture, [card.best_reading.corners for card in faces[:most]])

    def _is_in_doubt(self, observer: Observer, t: float, in_play: bool) -> bool:
        """The camera may have moved so far that the plane no longer shows the cards as they are."""
        layout, shown = observer.layout, observer.shown
        if not in_play:
            return observer.is_still and not self._is_dealt
        in_rows = [shown[spot][0] for spot in layout.stock_spots() if spot in shown]
        crosswise = [card for card in in_rows if abs(card.turn_deg - 90) < _CROSSWISE_DEG]
        shows_nothing = not (in_rows if self.fit and self.fit.faces else shown)
        return shows_nothing or _count_resting(observer.loose, t) > 1 or _count_resting(crosswise, t) > 0

    def _look_round(self, observer: Observer, picture: Image, t: float, in_play: bool) -> None:
        to_picture = observer.canvas.to_picture
        if in_play:
            self._calibrate(picture, t, self._card_search.on_plane(picture, to_picture, least_faces=3))
        # On a plane that is badly out, only some of the cards are found.
        if self.observer is observer and observer.canvas.to_picture is to_picture and observer.is_still:
            self._search(picture, t)

    def _search(self, picture: Image, t: float) -> None:
        thumbnail = cv2.resize(picture[::4, ::4], (64, 36), interpolation=cv2.INTER_AREA)
        still = self._searched is not None and cv2.absdiff(thumbnail, self._searched).max() < 12
        if t - self._search_t < (_SEARCH_STILL_S if still and self._still_searches > 1 else _SEARCH_S):
            return
        self._search_t, self._searched = t, thumbnail
        self._still_searches = self._still_searches + 1 if still else 0
        if self._area and self.observer is None:
            self._calibrate(picture, t, self._card_search.on_plane(picture, self._area_plane(picture, self._area)))
            if self.observer or self.picture is not picture:
                return
        self._calibrate(picture, t, self._card_search.everywhere(picture))

    def _area_plane(self, picture: Image, area: TableArea) -> Floats:
        """A profile's corners are those of the picture as the camera gives it."""
        if self._turned_area is not None:
            return self._turned_area
        if self.mirrored:
            area = TableArea(tuple((1 - x, y) for x, y in area.corners), area.size_mm)
        plane = plane_of(area, (picture.shape[1], picture.shape[0]))
        return plane if np.linalg.det(plane) * plane[2, 2] > 0 else plane @ np.diag([-1.0, 1.0, 1.0])

    def _calibrate(self, picture: Image, t: float, found: list[Detection]) -> None:
        """Start afresh from the cards of one picture, unless the table that is being watched explains them."""
        observer = self.observer
        if observer is None and is_mirrored(self._reader, picture, [each.corners for each in found if each.card]):
            self.mirrored, self.picture = not self.mirrored, cv2.flip(picture, 1)
            found = mirror(found, picture.shape[1])
        self.found = found
        if self._first_faces is None:
            self._first_faces = {each.card for each in found if each.card and each.confidence > SURE}
        if len(found) < 2 or (observer and _allow_for_bump(observer, found)):
            return
        to_plane = fit_plane(surest_outlines(found))
        sites, to_picture = Sites.of(found, to_plane, t), np.linalg.inv(to_plane)
        viewpoint = _viewpoint(to_picture, picture)
        if observer:
            fit = fit_layout(list(sites), self._places, viewpoint)
            explained = worth_of(observer.layout, list(Sites.of(found, observer.canvas.to_table, t)))
            watched = sum(card.on_top > ON_TOP for card in observer.cards)
            if not (fit and fit.is_firm and fit.score > explained + 1.5 * FACE and len(found) > watched + 1):
                return
        fit, _ = self._fit(list(sites), to_picture, picture, is_still=False)
        # Another game is watched too, so as to say what it is.
        if lying := fit or fit_layout(list(sites), self._places or _USUAL_PLACES, viewpoint):
            shift = frame_at(lying.middle, lying.heading, to_picture, self._towards_a(picture))
            layout, to_picture = layout_of(lying, t, shift), to_picture @ np.linalg.inv(shift)
            sites.move(shift)
            self.observer = Observer(self._locator, self._reader, self.studies, to_picture, layout, sites)
            self.fit, self._is_laid_out, self._fitted, self._plane_evidence = fit, fit is not None, None, 0
            self._note_game(self.observer)
            self._watch(self.observer, picture, in_play=False)


def _viewpoint(to_picture: Floats, picture: Image) -> Viewpoint:
    return Viewpoint(to_picture, (picture.shape[1], picture.shape[0]))


def _count_resting(cards: list[TableCard], t: float) -> int:
    return sum(card.cover < TOUCHED and t - card.since > 0.2 for card in cards)


def _centres_mm(to_picture: Floats, found: list[Detection]) -> Floats:
    return np.asarray(project(np.linalg.inv(to_picture), np.array([each.corners for each in found])).mean(axis=1))


def _allow_for_bump(observer: Observer, found: list[Detection]) -> bool:
    """If these are the cards that were on the table, seen from somewhere else, move the plane to match."""
    named = [each for each in found if each.card and each.confidence > SURE]
    if len(named) < 3:
        return False

    def shift_on(to_picture: Floats) -> Floats | None:
        centres = _centres_mm(to_picture, named).tolist()
        return observer.layout.shift_of([(each.card, (x, y)) for each, (x, y) in zip(named, centres, strict=True)])

    plane = np.linalg.inv(fit_plane(surest_outlines(found)))
    if shift_on(observer.canvas.to_picture) is None or (shift := shift_on(plane)) is None:
        return False
    observer.move(plane @ shift)
    return True
