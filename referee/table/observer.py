"""Turning pictures of a calibrated table into observations, running the models only when something has changed."""

import math
from collections.abc import Sequence
from concurrent.futures import Future

import cv2
import numpy as np

from referee.observation import Hand, Observation, Place, Sight
from referee.pixels import Floats, Image
from referee.rules import PLAYERS, SIDES, Side
from referee.table.arms import arm_gaps_mm, find_hands, owners
from referee.table.canvas import Canvas
from referee.table.cards import SURE, TableCard, carry_over, lie_alike, on_table, read_cards
from referee.table.changes import Changes
from referee.table.layout import Layout, Spot
from referee.table.piles import PileRegion
from referee.table.plane import outline_mm, project
from referee.table.prefetch import Prefetched
from referee.table.sizes import CARD_WIDTH_MM
from referee.table.studies import Studies
from referee.vision.blending import is_only_table
from referee.vision.language import Language
from referee.vision.locator import Locator, Survey
from referee.vision.reader import Reader

_STIRRED_S = 0.6
_UNREAD_S = 0.12
"""A spit pile that has changed, and lain in plain view this long with no new card read, is studied."""
_PASSED_OVER = 0.1
"""The share of a studied card that must change for it to be forgotten."""


def _grid(reach: float) -> Floats:
    """Weights on a quad's corners that give points spread over its middle `reach`."""
    u, v = (
        grid.ravel()
        for grid in np.meshgrid(0.5 + reach * np.linspace(-0.5, 0.5, 5), 0.5 + reach * np.linspace(-0.5, 0.5, 7))
    )
    return np.column_stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v])


_WHOLE, _INNER, _AROUND = _grid(0.9), _grid(0.55), _grid(1.3)
_UPRIGHT_MM = outline_mm(np.zeros(2))


class Observer:
    def __init__(self, locator: Locator, reader: Reader, studies: Studies, to_picture: Floats, layout: Layout) -> None:
        self._locator, self._reader, self._studies, self._language = locator, reader, studies, Language()
        self.layout = layout
        self.canvas = Canvas(to_picture, layout.half_size_mm)
        self.cards: list[TableCard] = []
        self.shown: dict[Spot, list[TableCard]] = {}
        self.loose: list[TableCard] = []
        self.is_still = False
        self._changes = Changes()
        self._maps: Floats = np.zeros((1, 1, 3), np.float32)
        """For each cell, the share under A's arms, under B's, and showing card."""
        self._surveyed: Survey | None = None
        self._changed_t: Floats = np.zeros((1, 1))
        """When each cell last changed."""
        self._arms_t = 0.0
        self._wanted: list[TableCard] = []
        self._hands: list[Hand] = []
        self._places: dict[Spot, Place] = {}
        self._regions = {side: PileRegion(locator, reader, self._language) for side in SIDES}
        self._unread: dict[Side, tuple[float, float]] = {}
        """For a pile that has changed: when it was last in plain view before that, and when it came back."""
        self._clear_t = dict.fromkeys(SIDES, -math.inf)
        self._studied: list[TableCard] = []
        """Tops that only a study could find. They are kept until something passes over them."""
        self._studying: dict[Side, Future[list[TableCard]]] = {}

    def move(self, to_picture: Floats) -> None:
        """The camera has moved. The table's own coordinates stay as they were."""
        self.canvas = Canvas(to_picture, self.layout.half_size_mm)
        self.cards, self._wanted, self._studied, self._changes = [], [], [], Changes()
        self._studying = {}

    def second_look(self, side: Side, start_t: float, end_t: float) -> Future[Sequence[Sight]]:
        study = self._regions[side].study(start_t, end_t)
        return self._studies.start(lambda: [card.sight for card in study()])

    def look(self, picture: Image, t: float, ready: Prefetched | None = None) -> Observation | None:
        """None when the camera turns out to have moved: it has been allowed for, and the next look is good."""
        flat, survey = (ready.flat, ready.survey) if ready else (self.canvas.draw(picture), None)
        changed = self._changes.find(flat)
        self.is_still = changed is None
        if changed is not None:
            self._take_in(survey or self._locator.survey(flat), changed, t)
        # Once more when the table has come to rest, to drop what only looked like an arm.
        fresh = changed is not None or self._arms_t <= self._changed_t.max() + _STIRRED_S < t
        if fresh:
            self._place_arms(t)
        # A back that is at no place is a spit card, or a heap that is being dealt.
        wanted = (
            [card for card in self.cards if card.looks_face_up or self.layout.stock_at(card)] if fresh else self._wanted
        )
        self._wanted = wanted
        if read_cards(wanted, self._reader, self._language, picture, self.canvas, self.layout.in_middle, t):
            fresh = True
            shift = self.layout.shift_of([(card.card, card.at_mm) for card in self.cards if card.confidence > SURE])
            if shift is not None:
                self.move(self.canvas.to_picture @ shift)
                return None
        self.shown, self.loose = self.layout.assign(self._with_studied(), t)
        if fresh:
            self._places = self._describe_places(picture)
        places = {
            spot: place._replace(at_mm=spot.at_mm, cards=tuple(card.sight for card in self.shown.get(spot, ())))
            for spot, place in self._places.items()
        }
        piles = {
            side: self._watch_pile(side, places[spot], picture, flat, t) for side, spot in self.layout.piles.items()
        }
        self.layout.follow(self.shown, [spot for spot, place in places.items() if place.bare], t)
        if np.any(np.subtract(self.layout.half_size_mm, self.canvas.half_size_mm) > CARD_WIDTH_MM / 2):
            self.move(self.canvas.to_picture)
        rows = {player: [places[spot] for spot in row] for player, row in self.layout.rows.items()}
        return Observation(t, rows, piles, self._hands)

    def _take_in(self, survey: Survey, changed: Floats, t: float) -> None:
        self._surveyed, shape = survey, survey.arm.shape
        stirred = cv2.resize(changed, shape[::-1]) > 0
        self._changed_t = np.where(stirred, t, self._changed_t if self._changed_t.shape == shape else t)
        cards = on_table(survey.cards, self.canvas, t)
        self.cards = carry_over(cards, self.cards, [share > 0.02 for share in self._over(changed, cards)])
        self._studied = self._undisturbed(self._studied, changed)

    def _undisturbed(self, cards: list[TableCard], changed: Floats) -> list[TableCard]:
        return [card for card, share in zip(cards, self._over(changed, cards), strict=True) if share < _PASSED_OVER]

    def _place_arms(self, t: float) -> None:
        survey, self._arms_t = self._surveyed, t
        assert survey is not None
        owned = owners(survey, self._changed_t >= t - _STIRRED_S)
        self._maps = np.dstack([owned, survey.card]).astype(np.float32)
        self._hands = find_hands(survey, owned, self.canvas)
        if cards := self.cards + self._studied:
            arms, quads = self._maps[..., 0] + self._maps[..., 1], np.array([card.corners_mm for card in cards])
            covers = self._sample(arms, quads, _WHOLE).mean(axis=1).tolist()
            gaps_mm = self._sample(arm_gaps_mm(arms), quads, _WHOLE).min(axis=1).tolist()
            for card, cover, gap_mm in zip(cards, covers, gaps_mm, strict=True):
                card.cover, card.arm_gap_mm = cover, gap_mm

    def _over(self, cells: Floats, cards: list[TableCard]) -> list[float]:
        """The mean of a map over each card."""
        quads = np.array([card.corners_mm for card in cards])
        return list(self._sample(cells, quads, _WHOLE).mean(axis=1).tolist()) if cards else []

    def _sample(self, cells: Floats, quads_mm: Floats, weights: Floats) -> Floats:
        points = self.canvas.to_cells(weights @ quads_mm)
        x, y = points[..., 0], points[..., 1]
        return np.asarray(cv2.remap(cells, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    def _with_studied(self) -> list[TableCard]:
        rest = [card for card in self.cards if not any(lie_alike(card, other, slack=3) for other in self._studied)]
        return rest + self._studied

    def _describe_places(self, picture: Image) -> dict[Spot, Place]:
        """How much of each place is hidden, and whether it is bare."""
        spots = self.layout.spots()
        quads = np.array([spot.at_mm for spot in spots])[:, None] + _UPRIGHT_MM
        shares = self._sample(self._maps, quads, _INNER).mean(axis=1).tolist()
        in_picture = project(self.canvas.to_picture, quads)
        centres = in_picture.mean(axis=1)
        in_view = np.all((centres > 0) & (centres < picture.shape[1::-1]), axis=1).tolist()
        places = {}
        for spot, (of_a, of_b, card), quad_px, visible in zip(spots, shares, in_picture, in_view, strict=True):
            cover = of_a + of_b
            if spot in self.shown or not visible:
                bare = False
            elif cover < 0.03 and not (spot.anchored and spot in self.layout.piles.values()):
                # In plain view a card would have been found, so only a sure sign of one outweighs that.
                bare = card < 0.65 or is_only_table(picture, quad_px)
            else:
                bare = cover < 0.45 and card < 0.25 * (1 - cover) ** 2
            places[spot] = Place(spot.at_mm, (), bare, cover, PLAYERS[of_b > of_a] if cover > 0.02 else None)
        return places

    def _watch_pile(self, side: Side, place: Place, picture: Image, flat: Image, t: float) -> Place:
        """Notice a change in a spit pile, and study it if no new card explains that."""
        region, spot = self._regions[side], self.layout.piles[side]
        if not spot.anchored:
            return place
        if not self.is_still:
            around = self._sample(self._maps, (_UPRIGHT_MM + spot.at_mm)[None], _AROUND)[0, :, :2]
            cover = float(around.sum()) / len(around)
            region.keep(picture, self.canvas, spot.at_mm, cover, t)
            if region.has_changed(flat, self.canvas, spot.at_mm) and not place.bare:
                self._unread[side] = self._unread.get(side, (self._clear_t[side], t))[0], t
                place = place._replace(changed=True)
            if region.is_clear:
                self._clear_t[side] = t
        if side in self._unread and region.is_clear and t - self._unread[side][1] > _UNREAD_S:
            before_t, _ = self._unread.pop(side)
            if not any(
                card.confidence > SURE and card.on_top > 0.7 and card.since > before_t
                for card in self.shown.get(spot, ())
            ):
                if side in self._studying:
                    self._studying[side].cancel()
                self._studying[side] = self._studies.start(region.study(t, t))
        if side in self._studying and self._studying[side].done():
            self._keep_studied(self._studying.pop(side).result(), spot)
        return place

    def _keep_studied(self, tops: list[TableCard], spot: Spot) -> None:
        """Play went on during the study of that frame, so a top that it found may have been covered since."""
        kept = self._undisturbed(tops, (self._changed_t > tops[0].since).astype(np.float32)) if tops else []
        self._studied = [card for card in self._studied if card not in self.shown.get(spot, ())] + kept
        self._arms_t = -math.inf
