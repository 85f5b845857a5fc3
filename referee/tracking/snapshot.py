"""The record of a deal as a view for pages and reports."""

from referee.tracking.pile import Pile
from referee.tracking.record import Record
from referee.tracking.row import Row
from referee.view import GameView, Phase, PlaceView


def view_of(record: Record, phase: Phase, held: bool) -> GameView:
    rows = record.rows.items()
    return GameView(
        phase=phase,
        rows={player: tuple(_stock_view(row, index) for index in range(len(row.places))) for player, row in rows},
        piles={side: _pile_view(pile) for side, pile in record.piles.items()},
        cards={player: row.held for player, row in rows},
        spit_cards={player: row.spit_cards for player, row in rows},
        estimated=record.estimated,
        held=held,
    )


def _pile_view(pile: Pile) -> PlaceView:
    return PlaceView("face", pile.top.card, len(pile)) if pile.top else PlaceView("empty", None, 0)


def _stock_view(row: Row, index: int) -> PlaceView:
    place, depths = row.places[index], row.face_down()[index]
    size = len(place.face_up) + min(depths) if len(depths) == 1 else None
    if place.face_up:
        return PlaceView("face", place.face_up[-1].card, size)
    if size is not None:
        return PlaceView("back" if size else "empty", None, size)
    return PlaceView("back" if place.more else "hidden")
