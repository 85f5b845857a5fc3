"""Noticing that a player has played their last card."""

from dataclasses import dataclass

from referee.rules import Player, opponent
from referee.tracking.record import Record

IN_FLIGHT_S = 0.9
"""How long the end of a deal waits to see whether the opponent's card got there first."""
_RACED_S = 3.5
"""The same, where a card of the opponent's has gone missing and may lie under the last one."""
_REFILL_S = 3.3
"""With own decks, a player may leave their row bare this long before refilling it."""


@dataclass(frozen=True)
class Ending:
    t: float
    cleared: Player | None
    """None when the deal is blocked."""
    called: bool = True
    """False when the last card was illegal, or the piles are already being taken: it is too late to say so."""


def cleared(record: Record) -> Ending | None:
    if record.being_swept or any(pile.landings for pile in record.piles.values()):
        return None
    endings = []
    for player, row in record.rows.items():
        left = row.to_go
        if any(row.cards()) or (record.rules.own_decks and left and not record.estimated):
            continue
        played = [laid for pile in record.piles.values() for laid in pile.laid if laid.source and laid.player == player]
        last = max(played, key=lambda laid: laid.t, default=None)
        if last is None or not _row_is_bare(
            record, player, counted_out=not (left or record.count_doubt or row.has_unseen_plays), last_t=last.t
        ):
            continue
        if not record.settled and record.now - last.t < IN_FLIGHT_S:
            continue
        rivals = record.rows[opponent(player)].lifted
        if not last.certain and record.now - last.t < _RACED_S and any(k.seen_t < last.t for k in rivals):
            continue
        if last.kind != "play" and any(pile.awaits_take_back(record.now) for pile in record.piles.values()):
            continue
        record.estimated |= left > 0
        row.stock_left = 0
        endings.append(Ending(last.t, player, called=last.kind == "play"))
    return min(endings, key=lambda ending: ending.t, default=None)


def _row_is_bare(record: Record, player: Player, counted_out: bool, last_t: float) -> bool:
    row = record.rows[player]
    if counted_out:  # the arm that played the last card may still hide some of the row
        return all(p.watch.run is None or p.watch.run.shows == "empty" for p in row.places) and not row.unturned()
    runs = [place.watch.steady for place in row.places]
    bare = all(run and run.shows == "empty" for run in runs) and row.looks_empty(record.now)
    if any(
        run.last > last_t + 0.3 and run.clear_looks > 2
        for place in row.places
        for run in place.backs
        if run.shows == "back"
    ):
        return False  # a card was left, and has been gathered up
    wait_s = 0.5 if not record.rules.own_decks else _REFILL_S if record.estimated else _REFILL_S / 2
    return bare and wait_s < record.now - last_t < 4.0
