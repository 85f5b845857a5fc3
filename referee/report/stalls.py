"""Counting a game's stalls, with those at which the players spat before any call."""

from referee.events.event import Event
from referee.record.doubts import doubts
from referee.record.game import GameRecord
from referee.record.table import Table, moments
from referee.rules import SIDES, Rules

_SPITS_JOIN_S = 4.0


def stalls_in(game: GameRecord) -> int | None:
    """None where the referee could not tell."""
    if not game.has_both_rows:
        return None
    stalls, spits = 0, list[Event]()
    said: Event | None = None  # a call about the table as it is
    for t, event, before, _ in moments(game):
        if event is None:
            continue
        if event.type == "spit":
            is_partner = len(spits) == 1 and (event.player, event.pile) != (spits[0].player, spits[0].pile)
            joins = is_partner and t - spits[0].t < _SPITS_JOIN_S
            if not joins and any(before.piles.values()) and not said:
                stalls += _is_stuck(before, game.rules)
            spits, said = [*spits, event] if joins else [event], None
        elif event.type in ("stall", "overlooked"):
            stalls += event.type == "stall"
            said = event
        elif said and event.type in ("play", "deal") and t > said.decided:
            said = None
    return None if any(doubt.about == "table" for doubt in doubts(game)) else stalls


def _is_stuck(table: Table, rules: Rules) -> bool:
    tops = [top.card for side in SIDES if (top := table.top(side)) and top.card]
    cards = (stock.card for row in table.rows.values() for stock in row if stock.card)
    return not any(rules.fits(card, top) for card in cards for top in tops)
