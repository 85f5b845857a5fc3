"""Turning pictures of a calibrated table into observations, running the models only when something has changed."""

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from copy import copy

import cv2
import numpy as np

from referee.common.pixels import Floats, Image, size_of
from referee.rules import JOKER, SIDES, Side
from referee.table.arms import arm_gaps_mm, find_hands, owners
from referee.table.canvas import Canvas
from referee.table.cards import ON_TOP, SURE, TableCard, carry_over, lie_alike, on_table, read_cards
from referee.table.clarity import Clarity, Haze
from referee.table.glance import Glance, glance
from referee.table.layout import Layout, Slot
from referee.table.observation import Hand, Observation, Place, TableDetection
from referee.table.piles import PileRegion
from referee.table.refinements import Refinements
from referee.table.scene import AROUND, WHOLE, Scene
from referee.table.sites import Sites
from referee.table.sizes import CARD_WIDTH_MM
from referee.vision.blending import are_jokers_printed
from referee.vision.language import Language
from referee.vision.locator import Locator, Prediction
from referee.vision.reader import Reader

_STIRRED_S = 0.6
_UNREAD_S = 0.12
"""A spit pile that has changed, and lain in plain view this long with no new card read, is refined."""
_PASSED_OVER = 0.1
"""The share of a refined card that must change for it to be forgotten."""
_KEPT_S = 60.0
"""How far back a deal can be gone over again. Longer would hold up a live game when it is."""


class Observer:
    def __init__(
        self,
        locator: Locator,
        reader: Reader,
        refinements: Refinements,
        to_picture: Floats,
        layout: Layout,
        sites: Sites,
    ) -> None:
        self._locator, self._reader, self._refinements, self._language = locator, reader, refinements, Language()
        self.layout, self.sites = layout, sites
        self.canvas = Canvas(to_picture, layout.half_size_mm)
        self._history: deque[Scene] = deque()
        self.cards: list[TableCard] = []
        self.shown: dict[Slot, list[TableCard]] = {}
        self.loose: list[TableCard] = []
        self.is_still = self._has_tiles = False
        self.haze: Haze | None = None
        self.clarity = Clarity()
        self.glance: Glance | None = None
        self.stirred_t = -math.inf
        """When the picture of the table last changed."""
        self._maps: Image = np.zeros((1, 1, 3), np.uint8)
        self._predicted: Prediction | None = None
        self._changed_t: Floats = np.zeros((1, 1))
        """When each cell last changed."""
        self._arms_t = 0.0
        self._wanted: list[TableCard] = []
        self._hands: list[Hand] = []
        self._places: dict[Slot, Place] = {}
        self._regions = {side: PileRegion(locator, reader, self._language) for side in SIDES}
        self._unread: dict[Side, tuple[float, float]] = {}
        """For a pile that has changed: when it was last in plain view before that, and when it came back."""
        self._clear_t = dict.fromkeys(SIDES, -math.inf)
        self._refined: list[TableCard] = []
        """Tops that only a refinement could find. They are kept until something passes over them."""
        self._refining: dict[Side, Future[list[TableCard]]] = {}

    def move(self, to_picture: Floats) -> None:
        """The camera has moved. The table's own coordinates stay as they were."""
        self.canvas = Canvas(to_picture, self.canvas.half_size_mm)
        self.cards, self._wanted, self._refined = [], [], []
        self._refining, self.haze, self.clarity = {}, None, Clarity()

    def watch(self, half_size_mm: tuple[float, float]) -> None:
        """Draw this much of the table from the next look on."""
        if np.any(np.abs(np.subtract(half_size_mm, self.canvas.half_size_mm)) > CARD_WIDTH_MM / 2):
            self.canvas = Canvas(self.canvas.to_picture, half_size_mm)

    def reframe(self, shift: Floats, keep_history: bool) -> None:
        """Measure the table in other coordinates."""
        self.sites.move(shift)
        self.layout.move(shift)
        self._history = deque(scene.moved(shift) for scene in self._history if keep_history)
        self.move(self.canvas.to_picture @ np.linalg.inv(shift))

    def end_deal(self) -> None:
        """Nothing before now is to be gone over again."""
        self._history.clear()

    def revise(self, layout: Layout, since: float) -> list[Observation]:
        """What was seen since then, told afresh with this layout."""
        self.layout, self._places, self.shown, self.loose = layout, {}, {}, []
        self._unread, self._refining, observations = {}, {}, []
        for scene in (scene for scene in self._history if scene.t >= since):
            shown, _ = layout.assign(scene.cards, scene.t)
            observations.append(scene.observe(layout, shown, scene.describe(layout, shown)))
        return observations

    def second_look(self, side: Side, start_t: float, end_t: float) -> Future[Sequence[TableDetection]]:
        refine = self._regions[side].refine(start_t, end_t)
        return self._refinements.start(lambda: [card.detection for card in refine()])

    def glance_at(self, picture: Image, t: float) -> Glance:
        return glance(self._locator, self.canvas, picture, t, self.glance)

    def look(
        self, picture: Image, t: float, in_play: bool, ready: Glance | None = None, minds_haze: bool = False
    ) -> Observation | None:
        """None when the camera turns out to have moved: it has been allowed for. None too while there is a `haze`.

        That is for minding only while cards are played: those that are gathered up are all blurred or lifted.
        """
        self.glance = ready or self.glance_at(picture, t)
        flat, changed, prediction = self.glance.flat, self.glance.changed, self.glance.prediction
        size = size_of(picture)
        self.is_still = changed is None
        if changed is not None:
            self.stirred_t = t
            was_hazy, self.haze = self.haze, self.clarity.haze(flat, prediction, t) if minds_haze else None
            if not self.haze:
                self._take_in(prediction, np.ones_like(changed) if was_hazy else changed, size, t)
        if self.haze:
            return None
        # Once more when the table has come to rest, to drop what only looked like an arm.
        fresh = changed is not None or self._arms_t <= self._changed_t.max() + _STIRRED_S < t
        if fresh:
            self._place_arms(t)
        wanted = [card for card in self.cards if self._matters(card, in_play, t)] if fresh else self._wanted
        self._wanted = wanted
        if read_cards(wanted, self._reader, self._language, picture, self.canvas, self.layout.in_middle, t):
            fresh = True
            shift = self.layout.shift_of([(card.card, card.at_mm) for card in self.cards if card.confidence > SURE])
            if shift is not None:
                self.move(self.canvas.to_picture @ shift)
                return None
        self._pass_over_printed_jokers()
        cards = self._with_refined()
        on_top = [copy(card) for card in cards if card.on_top > ON_TOP] if fresh or not self._history else None
        scene = Scene(
            t, self._history[-1].cards if on_top is None else on_top, self._maps, self.canvas, size, self._hands
        )
        self._history.append(scene)
        while self._history[0].t < t - _KEPT_S:
            self._history.popleft()
        self.sites.see(cards, self.canvas.to_table, scene.are_bare, t, in_play)
        self.shown, self.loose = self.layout.assign(cards, t)
        if fresh or self._places.keys() != set(self.layout.slots()):
            self._places = scene.describe(self.layout, self.shown, picture)
        piles = {slot: self._watch_pile(side, scene, picture, self.glance) for side, slot in self.layout.piles.items()}
        return scene.observe(self.layout, self.shown, self._places | piles)

    def _matters(self, card: TableCard, in_play: bool, t: float) -> bool:
        """In Spit, a back that is at no place is a spit card. It is read once, in case the layout is wrong."""
        if card.looks_face_up or self.layout.stock_at(card) or not self.layout.rows["A"]:
            return True
        return not card.readings and (t > card.since or not in_play)

    def _take_in(self, prediction: Prediction, changed: Floats, picture_wh: tuple[int, int], t: float) -> None:
        self._predicted, shape = prediction, prediction.arm.shape
        stirred = cv2.resize(changed, shape[::-1]) > 0
        self._changed_t = np.where(stirred, t, self._changed_t if self._changed_t.shape == shape else t)
        cards = [
            card for card in on_table(prediction.cards, self.canvas, t) if self.canvas.shows(card.at_mm, picture_wh)
        ]
        self.cards = carry_over(cards, self.cards, [share > 0.02 for share in self._over(changed, cards)])
        self._refined = self._undisturbed(self._refined, changed)

    def _undisturbed(self, cards: list[TableCard], changed: Floats) -> list[TableCard]:
        return [card for card, share in zip(cards, self._over(changed, cards), strict=True) if share < _PASSED_OVER]

    def _place_arms(self, t: float) -> None:
        prediction, self._arms_t = self._predicted, t
        assert prediction is not None
        owned = owners(prediction, self._changed_t >= t - _STIRRED_S)
        self._maps = cv2.convertScaleAbs(np.dstack([owned, prediction.card]), alpha=255)
        self._hands = find_hands(prediction, owned, self.canvas)
        if cards := self.cards + self._refined:
            quads = np.array([card.corners_mm for card in cards])
            arms, points = owned.sum(axis=2), WHOLE @ quads
            unders = self.canvas.sample(owned[..., 0] - owned[..., 1], AROUND @ quads).mean(axis=1).tolist()
            covers = self.canvas.sample(arms, points).mean(axis=1).tolist()
            gaps_mm = self.canvas.sample(arm_gaps_mm(arms), points).min(axis=1).tolist()
            for card, cover, gap_mm, under_a in zip(cards, covers, gaps_mm, unders, strict=True):
                card.cover, card.arm_gap_mm, card.under_a = cover, gap_mm, under_a

    def _over(self, cells: Floats, cards: list[TableCard]) -> list[float]:
        """The mean of a map over each card."""
        quads = np.array([card.corners_mm for card in cards])
        return list(self.canvas.sample(cells, WHOLE @ quads).mean(axis=1).tolist()) if cards else []

    def _pass_over_printed_jokers(self) -> None:
        """Arms and cards hide most of the tiles at times, so a cloth that has shown them once is remembered."""
        self._has_tiles |= are_jokers_printed(card.card for card in self.cards if card.on_top > ON_TOP)
        if self._has_tiles:
            for card in self.cards + self._refined:
                if card.card == JOKER:
                    card.on_top = 0.0

    def _with_refined(self) -> list[TableCard]:
        rest = [card for card in self.cards if not any(lie_alike(card, other, slack=3) for other in self._refined)]
        return rest + self._refined

    def _watch_pile(self, side: Side, scene: Scene, picture: Image, glance: Glance) -> Place:
        """A spit pile with how much it has just changed. It is refined if no new card explains that."""
        region, slot, t = self._regions[side], self.layout.piles[side], scene.t
        place = self._places[slot]
        if not slot.anchored:
            return place
        if not self.is_still or not region.has_frames:
            region.keep(picture, self.canvas, slot.at_mm, scene.cover_around(slot.at_mm), t)
            place = place._replace(change=region.change(glance, slot.at_mm) * (not place.bare))
            if place.changed:
                self._unread[side] = self._unread.get(side, (self._clear_t[side], t))[0], t
            if region.is_clear:
                self._clear_t[side] = t
        if side in self._unread and region.is_clear and t - self._unread[side][1] > _UNREAD_S:
            before_t, _ = self._unread.pop(side)
            if not any(
                card.confidence > SURE and card.on_top > 0.7 and card.since > before_t
                for card in self.shown.get(slot, ())
            ):
                if side in self._refining:
                    self._refining[side].cancel()
                self._refining[side] = self._refinements.start(region.refine(t, t))
        if side in self._refining and self._refining[side].done():
            self._keep_refined(self._refining.pop(side).result(), slot)
        return place

    def _keep_refined(self, tops: list[TableCard], slot: Slot) -> None:
        """Play went on during the refinement of that frame, so a top that it found may have been covered since."""
        kept = self._undisturbed(tops, (self._changed_t > tops[0].since).astype(np.float32)) if tops else []
        self._refined = [card for card in self._refined if card not in self.shown.get(slot, ())] + kept
        self._arms_t = -math.inf
