"""A hypothesis of a deal as a view for pages and reports."""

from dataclasses import replace

from referee.common.view import GameView, PlaceView
from referee.rules import PLAYERS, SIDES, UNREAD, Card, Row
from referee.tracking.hypothesis import GUESSED, Hypothesis
from referee.tracking.share_out import ShareOut


def with_table(game: GameView, hypothesis: Hypothesis, share_out: ShareOut | None) -> GameView:
    if share_out:
        hypothesis = share_out.hypothesis
    position, known = hypothesis.position, hypothesis.doubt < GUESSED
    rows = {player: position.row(player) for player in PLAYERS}
    piles = {side: position.pile(side) for side in SIDES}
    return replace(
        game,
        rows={
            player: tuple(_stock(row, place, known) for place in range(len(row.face_up)))
            for player, row in rows.items()
        },
        piles={
            side: _face(pile[-1].card, len(pile) if known else None) if pile else PlaceView("empty", None, 0)
            for side, pile in piles.items()
        },
        cards=dict(share_out.counts)
        if share_out and share_out.counts
        else {player: row.cards for player, row in rows.items()},
        spit_cards={player: row.spit_cards for player, row in rows.items() if row.is_seen},
        estimated=bool(share_out.doubt if share_out else hypothesis.doubt),
        winner=share_out.winner if share_out else None,
    )


def _stock(row: Row, place: int, known: bool) -> PlaceView:
    cards, depths = row.face_up[place], row.depths_at(place)
    size = len(cards) + min(depths) if known and len(depths) == 1 else None
    if cards:
        return _face(cards[-1], size)
    return (
        PlaceView("back", None, size)
        if min(depths)
        else PlaceView("hidden")
        if max(depths)
        else PlaceView("empty", None, 0)
    )


def _face(card: Card, size: int | None) -> PlaceView:
    return PlaceView("hidden", None, size) if card == UNREAD else PlaceView("face", card, size)
