"""Counting a game's stalls, with those at which the players spat before any call."""

from collections.abc import Iterator

from referee.games.events.event import Event
from referee.games.record.doubts import doubts
from referee.games.record.game import GameRecord
from referee.games.record.table import TableState, moments
from referee.rules import SIDES, Rules

_SPITS_JOIN_S = 4.0


def stalls_in(game: GameRecord) -> int | None:
    """None where the referee could not tell."""
    if not game.has_both_rows or any(doubt.about == "table" for doubt in doubts(game)):
        return None
    events = sorted(game.ledger.standing, key=lambda event: event.t)
    stalls = sum(event.type == "stall" for event in events)
    if unprompted := list(_unprompted(events)):
        stalls += sum(_is_stuck(moment.before, game.rules) for moment in moments(game) if moment.event in unprompted)
    return stalls


def _unprompted(events: list[Event]) -> Iterator[Event]:
    """The first card of each spit that answered no call."""
    call: Event | None = None
    lone: Event | None = None
    is_over = False
    for event in events:
        if event.type in ("deal", "deal_end"):  # a card that shows as the piles are taken up can pass for a spit card
            is_over = event.type == "deal_end"
        if event.type == "spit" and not is_over:
            is_other = lone and (event.player, event.pile) != (lone.player, lone.pile)
            joins = lone and is_other and event.t - lone.t < _SPITS_JOIN_S
            if not (joins or call):
                yield event
            call, lone = None, None if joins else event
        elif event.type in ("deal", "stall", "overlooked"):
            call = event
        elif call and event.type == "play" and event.t > call.decided:
            call = None


def _is_stuck(table: TableState, rules: Rules) -> bool:
    tops = [top.card for side in SIDES if (top := table.top(side)) and top.card]
    cards = (stock.card for row in table.rows.values() for stock in row if stock.card)
    return not any(rules.fits(card, top) for card in cards for top in tops)
