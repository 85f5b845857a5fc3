"""Keeping the table in sight: calibrating at the start, afresh for each deal, and again after a bump."""

import math
from collections.abc import Sequence
from concurrent.futures import Future

import cv2
import numpy as np

from referee.common.area import TableArea
from referee.common.pixels import Floats, Image, size_of
from referee.rules import Card, Side
from referee.table.canvas import whole_table_mm
from referee.table.card_search import CardSearch, mirror, surest_outlines
from referee.table.cards import ON_TOP, SURE, TOUCHED, TableCard
from referee.table.fitting import Viewpoint, fit_layout, layout_of, worth_of
from referee.table.frame import frame_at
from referee.table.observation import Observation, Revision, TableDetection
from referee.table.observer import Observer
from referee.table.plane import fit_plane, project
from referee.table.prefetch import Prefetched
from referee.table.refinements import Refinements
from referee.table.reviser import Reviser
from referee.table.seating import Seating
from referee.table.sites import Sites
from referee.table.sizes import PITCH_MM
from referee.table.turning import Turning
from referee.table.usage import FACE
from referee.vision.finder import Detection
from referee.vision.locator import Locator
from referee.vision.mirror import is_mirrored
from referee.vision.reader import Reader

_RECHECK_S = 0.4
"""Between looks round the table for cards that are not where they were."""
_SEARCH_S = 0.7
"""Between searches of the whole picture at every scale."""
_SEARCH_STILL_S = 3.0
"""The same, while the picture does not change."""
_CROSSWISE_DEG = 45.0
"""A card within this of lying along its row belongs to rows that run the other way."""
_USUAL_PLACES = 5
_PLAYED_S = 2.0
"""A first spit card may be believed and doubted in turn, so play that stops sooner has ended no deal."""


class Calibrator:
    def __init__(self, locator: Locator, reader: Reader, places: int, area: TableArea | None = None) -> None:
        self._locator, self._reader = locator, reader
        self.refinements, self._turning, self.seating = Refinements(), Turning(), Seating(area)
        self.reviser, self._card_search = Reviser(places, self.seating), CardSearch(locator, reader)
        self.observer: Observer | None = None
        self._mirror_faces = 0
        """On how many faces it was judged whether the picture is mirrored."""
        self.found: list[Detection] = []
        """The cards of the last search."""
        self.picture: Image | None = None
        self._first_faces: set[Card] | None = None
        """What lay face up in the first picture."""
        self.moves = 0
        """How often the camera was found to have moved."""
        self._idle_t = math.inf
        """When no deal was last in play."""
        self._recheck_t = self._search_t = -math.inf
        self._still_searches = 0
        self._searched: Image | None = None

    def look(
        self, picture: Image, t: float, in_play: bool, ready: Prefetched | None = None, minds_haze: bool = False
    ) -> Observation | Revision | None:
        """None while there is no table to referee. `in_play` is from the first spit card until the piles are taken."""
        before, reviser = self.picture, self.reviser
        self.picture = picture = ready.picture if ready else cv2.flip(picture, 1) if self.seating.mirrored else picture
        glanced = ready.glance if ready else self.observer.glance_at(picture, t) if self.observer else None
        is_stirred = glanced is not None and glanced.changed is not None
        if (
            self.observer
            and is_stirred
            and before is not None
            and (turn := self._turning.between(before, picture)) is not None
        ):
            self.observer.move(turn @ self.observer.canvas.to_picture)
            self.seating.turn(turn, size_of(before))
            self.moves, glanced = self.moves + 1, None
        if (observer := self.observer) is None:
            self._search(picture, t)
            return self._first_look(t)
        in_play = in_play and not reviser.obstacle
        if not in_play and t - self._idle_t > _PLAYED_S:
            observer.end_deal()
            reviser.end_deal()
        self._idle_t = self._idle_t if in_play else t
        if (seen := observer.look(picture, t, in_play, glanced, minds_haze)) is None:
            may_stay_so = observer.clarity.is_wider or t - observer.stirred_t > _SEARCH_STILL_S
            if observer.haze == "zoomed" and may_stay_so:
                self._search(picture, t)
            self.moves += not observer.haze and (in_play or reviser.is_dealt)
            return None
        if self._proves_mirrored(observer, picture, in_play):
            self.seating.flip()
            self.observer, self._search_t = None, -math.inf
            return None
        if t - self._recheck_t > _RECHECK_S and self._is_in_doubt(observer, t, in_play):
            self._recheck_t, to_picture = t, observer.canvas.to_picture
            self._look_round(observer, picture, t, in_play)
            if self.observer is not observer:
                return self._first_look(t)
            if observer.canvas.to_picture is not to_picture:
                self.moves += 1
                return None
        revised = reviser.update(observer, size_of(picture), t, in_play)
        self._watch(observer, picture, in_play)
        return None if reviser.obstacle or not reviser.is_laid_out else seen if revised is None else Revision(revised)

    @property
    def began_mid_game(self) -> bool:
        """The first picture showed faces that have since been gathered up: what was left of an earlier deal."""
        if not (self._first_faces and self.observer and (fit := self.reviser.fit) and fit.is_fresh):
            return False
        gone = self._first_faces - {site.card for site in self.observer.sites}
        return len(gone) >= max(2, len(self._first_faces) / 2)

    def second_look(self, side: Side, start_t: float, end_t: float) -> Future[Sequence[TableDetection]]:
        return self.observer.second_look(side, start_t, end_t) if self.observer else self.refinements.start(tuple)

    def _first_look(self, t: float) -> Revision | None:
        if self.observer is None or self.picture is None:
            return None
        seen = self.observer.look(self.picture, t, False)
        return Revision([seen]) if seen and self.reviser.fit and not self.reviser.obstacle else None

    def _watch(self, observer: Observer, picture: Image, in_play: bool) -> None:
        """Rows may be dealt anywhere. Once they are, only a pile that has never been seen can lie beyond them."""
        x_mm, y_mm = observer.layout.half_size_mm
        if self.reviser.is_dealt and not self.reviser.obstacle:
            observer.watch((x_mm, y_mm))
        elif in_play:
            observer.watch((x_mm + PITCH_MM, y_mm))
        else:
            wide_mm = whole_table_mm(observer.canvas.to_picture, picture)
            observer.watch((max(x_mm, wide_mm[0]), max(y_mm, wide_mm[1])))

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
            return observer.is_still and not self.reviser.is_dealt
        in_rows = [shown[slot][0] for slot in layout.stock_slots() if slot in shown]
        crosswise = [card for card in in_rows if abs(card.turn_deg - 90) < _CROSSWISE_DEG]
        if not any(slot.shown_t > -math.inf for slot in layout.stock_slots()):
            return not shown  # with no rows, the cards in the players' hands are at no place
        return not in_rows or _count_resting(observer.loose, t) > 1 or _count_resting(crosswise, t) > 0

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
        if self.observer is None and (plane := self.seating.area_plane(size_of(picture))) is not None:
            self._calibrate(picture, t, self._card_search.on_plane(picture, plane))
            if self.observer or self.picture is not picture:
                return
        self._calibrate(picture, t, self._card_search.everywhere(picture))

    def _calibrate(self, picture: Image, t: float, found: list[Detection]) -> None:
        """Start afresh from the cards of one picture, unless the table that is being watched explains them."""
        observer = self.observer
        if observer is None and is_mirrored(self._reader, picture, [each.corners for each in found if each.card]):
            self.seating.flip()
            self.picture, found = cv2.flip(picture, 1), mirror(found, picture.shape[1])
        self.found = found
        if self._first_faces is None:
            self._first_faces = {each.card for each in found if each.card and each.confidence > SURE}
        if len(found) < 2 or (observer and _allow_for_bump(observer, found)):
            return
        to_plane = fit_plane(surest_outlines(found))
        sites, to_picture = Sites.of(found, to_plane, t), np.linalg.inv(to_plane)
        viewpoint, places = Viewpoint(to_picture, size_of(picture)), self.reviser.places
        if observer:
            fit = fit_layout(list(sites), places, viewpoint)
            explained = worth_of(observer.layout, list(Sites.of(found, observer.canvas.to_table, t)))
            watched = sum(card.on_top > ON_TOP for card in observer.cards)
            if not (fit and fit.is_firm and fit.score > explained + 1.5 * FACE and len(found) > watched + 1):
                return
        # Another game is watched too, so as to say what it is.
        fit = self.reviser.first_fit(list(sites), viewpoint) or fit_layout(
            list(sites), places or _USUAL_PLACES, viewpoint
        )
        if fit:
            shift = frame_at(fit.middle, fit.heading, to_picture, self.seating.towards_a(viewpoint.picture_wh))
            layout, to_picture = layout_of(fit, t, shift), to_picture @ np.linalg.inv(shift)
            sites.move(shift)
            self.observer = Observer(self._locator, self._reader, self.refinements, to_picture, layout, sites)
            self.seating.last_game = to_picture if self.reviser.is_dealt else self.seating.last_game
            self._watch(self.observer, picture, in_play=False)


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
