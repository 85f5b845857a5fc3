"""What one look shows, whatever the layout. It is kept, so that a revised layout can be laid over it."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from referee.common.pixels import Floats, Image
from referee.rules import PLAYERS
from referee.table.canvas import Canvas
from referee.table.cards import TableCard
from referee.table.layout import Layout, Slot
from referee.table.observation import Hand, Observation, Place, Point
from referee.table.plane import outline_mm, project, turn_deg
from referee.vision.blending import is_only_table


def _grid(reach: float) -> Floats:
    """Weights on a quad's corners that give points spread over its middle `reach`."""
    u, v = (
        grid.ravel()
        for grid in np.meshgrid(0.5 + reach * np.linspace(-0.5, 0.5, 5), 0.5 + reach * np.linspace(-0.5, 0.5, 7))
    )
    return np.column_stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v])


WHOLE, _INNER, AROUND = _grid(0.9), _grid(0.55), _grid(1.3)
_UPRIGHT_MM = outline_mm(np.zeros(2))
_AS_IT_IS = np.eye(3)

Shown: TypeAlias = dict[Slot, list[TableCard]]


@dataclass(frozen=True, slots=True)
class Scene:
    t: float
    cards: Sequence[TableCard]
    """Those that no other covers."""
    maps: Image
    """For each cell of the canvas, in 255ths: the share under A's arms, under B's, and showing card."""
    canvas: Canvas
    picture_wh: tuple[int, int]
    hands: Sequence[Hand]
    to_canvas: Floats | None = None
    """From the table's present coordinates to those that the canvas had, where they differ."""

    def moved(self, shift: Floats) -> "Scene":
        cards = [copy(card) for card in self.cards]
        for card in cards:
            card.corners_mm = project(shift, card.corners_mm)
            card.at_mm, card.turn_deg = _point(card.corners_mm.mean(axis=0)), turn_deg(card.corners_mm)
        hands = [hand._replace(tip_mm=_point(project(shift, np.array(hand.tip_mm)))) for hand in self.hands]
        to_canvas = (_AS_IT_IS if self.to_canvas is None else self.to_canvas) @ np.linalg.inv(shift)
        return replace(self, cards=cards, hands=hands, to_canvas=to_canvas)

    def describe(self, layout: Layout, shown: Shown, picture: Image | None = None) -> dict[Slot, Place]:
        """How much of each place is hidden, and whether it is bare."""
        slots = layout.slots()
        quads = self._quads([slot.at_mm for slot in slots])
        quads_px = project(self.canvas.to_picture, quads)
        places = {}
        for slot, (of_a, of_b, card), quad_px, visible in zip(
            slots, self._shares(quads, _INNER), quads_px, self._are_in_picture(quads), strict=True
        ):
            cover = of_a + of_b
            if slot in shown or not visible:
                bare = False
            elif cover < 0.03 and not (slot.anchored and slot in layout.piles.values()):
                # In plain view a card would have been found, so only a sure sign of one outweighs that.
                bare = card < 0.65 or (picture is not None and is_only_table(picture, quad_px))
            else:
                bare = _shows_table(cover, card)
            places[slot] = Place(slot.at_mm, (), bare, cover, PLAYERS[of_b > of_a] if cover > 0.02 else None)
        return places

    def observe(self, layout: Layout, shown: Shown, described: Mapping[Slot, Place]) -> Observation:
        """The layout then follows its cards."""
        places = {
            slot: place._replace(at_mm=slot.at_mm, cards=tuple(card.detection for card in shown.get(slot, ())))
            for slot, place in described.items()
        }
        rows = {
            player: [places[slot] for slot in row] if self._is_in_view(row, shown) else []
            for player, row in layout.rows.items()
        }
        piles = {side: places[slot] for side, slot in layout.piles.items()}
        placed = {card.at_mm for cards in shown.values() for card in cards}
        x_mm, y_mm = layout.half_size_mm
        strays = [card.detection for card in self.cards if card.at_mm not in placed]
        hands = [hand for hand in self.hands if abs(hand.tip_mm[0]) < x_mm + 30 and abs(hand.tip_mm[1]) < y_mm + 30]
        layout.follow(shown, [slot for slot, place in places.items() if place.bare], self.t)
        return Observation(self.t, rows, piles, hands, strays)

    def are_bare(self, points: Sequence[Point]) -> list[bool]:
        """What the canvas leaves out cannot be kept track of, and counts as bare."""
        quads = self._quads(points)
        is_beyond = np.any(np.abs(quads.mean(axis=1)) > self.canvas.half_size_mm, axis=1).tolist()
        return [
            beyond or _shows_table(of_a + of_b, card)
            for beyond, (of_a, of_b, card) in zip(is_beyond, self._shares(quads, _INNER), strict=True)
        ]

    def cover_around(self, at_mm: Point) -> float:
        ((of_a, of_b, _),) = self._shares(self._quads([at_mm]), AROUND)
        return of_a + of_b

    def _is_in_view(self, row: Sequence[Slot], shown: Shown) -> bool:
        if not row or any(slot in shown for slot in row):
            return bool(row)
        return 2 * sum(self._are_in_picture(self._quads([slot.at_mm for slot in row]))) > len(row)

    def _quads(self, points: Sequence[Point]) -> Floats:
        quads = np.array(points)[:, None] + _UPRIGHT_MM
        return quads if self.to_canvas is None else project(self.to_canvas, quads)

    def _shares(self, quads: Floats, weights: Floats) -> list[list[float]]:
        return list((self.canvas.sample(self.maps, weights @ quads).mean(axis=1) / 255).tolist())

    def _are_in_picture(self, quads: Floats) -> list[bool]:
        return [self.canvas.shows((x, y), self.picture_wh) for x, y in quads.mean(axis=1).tolist()]


def _shows_table(cover: float, card: float) -> bool:
    return cover < 0.45 and card < 0.25 * (1 - cover) ** 2


def _point(at: Floats) -> Point:
    x, y = at.tolist()
    return x, y
