"""Turning pictures of a calibrated table into observations, running the models only when something has changed."""

from dataclasses import replace

import cv2
import numpy as np

from referee.pixels import Floats, Image
from referee.rules import PLAYERS, Player
from referee.table.arms import find_hands, owners
from referee.table.canvas import Canvas
from referee.table.cards import TableCard, carry_over, on_table, read_cards
from referee.table.changes import Changes
from referee.table.groundwork import Groundwork
from referee.table.layout import Layout, Spot
from referee.table.plane import outline_mm, project
from referee.table.sizes import CARD_WIDTH_MM
from referee.tracking.observation import Hand, Observation, Sight
from referee.tracking.steady import PLAUSIBLE, SURE
from referee.vision.blending import is_only_table
from referee.vision.locator import Locator, Survey
from referee.vision.reader import Reader

_STIRRED_S = 0.6


def _grid(reach: float) -> Floats:
    """Weights on a quad's corners that give points spread over its middle `reach`."""
    u, v = (
        grid.ravel()
        for grid in np.meshgrid(0.5 + reach * np.linspace(-0.5, 0.5, 5), 0.5 + reach * np.linspace(-0.5, 0.5, 7))
    )
    return np.column_stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v])


_WHOLE, _INNER = _grid(0.9), _grid(0.55)


class Observer:
    def __init__(self, locator: Locator, reader: Reader, to_picture: Floats, layout: Layout) -> None:
        self._locator, self._reader = locator, reader
        self.layout = layout
        self.canvas = Canvas(to_picture, layout.half_size_mm)
        self.cards: list[TableCard] = []
        self.shown: dict[Spot, TableCard] = {}
        self.loose: list[TableCard] = []
        self.is_still = False
        self._changes = Changes()
        self._maps: Floats = np.zeros((1, 1, 3), np.float32)
        """For each cell, the share under A's arms, under B's, and showing card."""
        self._surveyed: Survey | None = None
        self._changed_t: Floats = np.zeros((1, 1))
        """When each cell last changed."""
        self._arms_t = 0.0
        self._hands: list[Hand] = []
        self._bare: dict[Spot, Sight] = {}

    def move(self, to_picture: Floats) -> None:
        """The camera has moved. The table's own coordinates stay as they were."""
        self.canvas = Canvas(to_picture, self.layout.half_size_mm)
        self.cards, self._changes = [], Changes()

    def look(self, picture: Image, t: float, ready: Groundwork | None = None) -> Observation | None:
        """None when the camera turns out to have moved: it has been allowed for, and the next look is good."""
        flat, survey = (ready.flat, ready.survey) if ready else (self.canvas.draw(picture), None)
        changed = self._changes.find(flat)
        self.is_still = changed is None
        if changed is not None:
            self._take_in(survey or self._locator.survey(flat), changed, t)
        # Once more when the table has come to rest, to drop what only looked like an arm.
        arms_due = changed is not None or self._arms_t <= self._changed_t.max() + _STIRRED_S < t
        if arms_due:
            self._place_arms(t)
        if read_cards(self.cards, self._reader, picture, self.canvas, self.layout.in_middle, t):
            shift = self.layout.shift_of([(card.card, card.at_mm) for card in self.cards if card.confidence > SURE])
            if shift is not None:
                self.move(self.canvas.to_picture @ shift)
                return None
        self.shown, self.loose = self.layout.assign(self.cards, t)
        spots = self.layout.spots()
        self._bare = {
            spot: self._bare_sight(spot, picture) if arms_due or spot not in self._bare else self._bare[spot]
            for spot in spots
            if spot not in self.shown
        }
        sights = {spot: _sight(self.shown[spot]) if spot in self.shown else self._bare[spot] for spot in spots}
        for spot, sight in sights.items():
            if sight.shows != "hidden":
                spot.empty_since = (spot.empty_since or t) if sight.shows == "empty" else None
        self.layout.follow(self.shown, t)
        if np.any(np.subtract(self.layout.half_size_mm, self.canvas.half_size_mm) > CARD_WIDTH_MM / 2):
            self.move(self.canvas.to_picture)
        return Observation(
            t,
            {player: [sights[spot] for spot in row] for player, row in self.layout.rows.items()},
            {side: sights[spot] for side, spot in self.layout.piles.items()},
            self._hands,
            [_sight(card) for card in self.loose if card.confidence >= PLAUSIBLE],
        )

    def _take_in(self, survey: Survey, changed: Floats, t: float) -> None:
        self._surveyed, shape = survey, survey.arm.shape
        stirred = cv2.resize(changed, shape[::-1]) > 0
        self._changed_t = np.where(stirred, t, self._changed_t if self._changed_t.shape == shape else t)
        cards = on_table(survey.cards, self.canvas, t)
        if cards:
            quads = np.array([card.corners_mm for card in cards])
            cards = carry_over(cards, self.cards, (self._sample(changed, quads, _WHOLE) > 0.02).tolist())
        self.cards = cards

    def _place_arms(self, t: float) -> None:
        survey, self._arms_t = self._surveyed, t
        assert survey is not None
        owned = owners(survey, self._changed_t >= t - _STIRRED_S)
        self._maps = np.dstack([owned, survey.card]).astype(np.float32)
        self._hands = find_hands(survey, owned, self.canvas)
        if self.cards:
            shares = self._sample(self._maps, np.array([card.corners_mm for card in self.cards]), _WHOLE)
            for card, (of_a, of_b, _) in zip(self.cards, shares.tolist(), strict=True):
                card.cover, card.under = _cover(of_a, of_b)

    def _sample(self, cells: Floats, quads_mm: Floats, weights: Floats) -> Floats:
        points = self.canvas.to_cells(weights @ quads_mm)
        return np.asarray(
            cv2.remap(cells, points[..., 0], points[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).mean(
                axis=1
            )
        )

    def _bare_sight(self, spot: Spot, picture: Image) -> Sight:
        """What a place shows if no top card is found there."""
        corners_mm = outline_mm(np.array(spot.at_mm))
        of_a, of_b, card = self._sample(self._maps, corners_mm[None], _INNER)[0].tolist()
        cover, under = _cover(of_a, of_b)
        x, y = project(self.canvas.to_picture, np.array(spot.at_mm)).tolist()
        if not (0 < x < picture.shape[1] and 0 < y < picture.shape[0]):
            empty = False
        elif cover < 0.03 and not (spot.anchored and spot in self.layout.piles.values()):
            # In plain view a card would have been found, so only a sure sign of one outweighs that.
            empty = card < 0.65 or is_only_table(picture, project(self.canvas.to_picture, corners_mm))
        else:
            empty = cover < 0.45 and card < 0.25 * (1 - cover) ** 2
        return Sight("empty" if empty else "hidden", spot.at_mm, cover=cover, under=under)


def _cover(of_a: float, of_b: float) -> tuple[float, Player | None]:
    return of_a + of_b, PLAYERS[of_b > of_a] if of_a + of_b > 0.02 else None


def _sight(card: TableCard) -> Sight:
    sight = Sight("back", card.at_mm, turn_deg=card.turn_deg, cover=card.cover, under=card.under)
    return (
        replace(sight, shows="face", card=card.card, confidence=card.confidence, runners_up=card.runners_up)
        if card.face_up
        else sight
    )
