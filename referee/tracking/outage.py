"""After seconds with no picture: is this still the table in the record, or did the players go on unseen?"""

from referee.tracking.record import Record
from referee.tracking.steady import SURE

LONG_S = 2.0
"""What happened in a shorter outage can be worked out from the cards that have moved."""
_PATIENCE_S = 1.5
"""How long hands may hide the piles afterwards before play is taken to have gone on."""
_SAME_DEAL_CARDS = 2


def play_went_on(record: Record) -> bool | None:
    """Every play changes a pile's top. None until the piles show whether one did."""
    now, piles = record.now, record.piles.values()
    if all(pile.shows_top(now) for pile in piles):
        return False
    runs = (pile.watch.showing(now) for pile in piles if not pile.shows_top(now))
    differs = any(run and run.confidence >= SURE for run in runs)
    return True if differs or now - record.hands.outage_t > _PATIENCE_S else None


def resume_rows(old: Record, new: Record) -> None:
    """If some row cards have stayed, this is the same deal, and the old record is still of use."""
    was, now = ({(known.player, known.place, known.card) for known in record.row_cards()} for record in (old, new))
    if len(was & now) >= _SAME_DEAL_CARDS:
        for player, row in new.rows.items():
            row.resume(old.rows[player])
