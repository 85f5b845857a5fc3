"""After seconds with no picture: is this still the table in the record, or did the players go on unseen?"""

from referee.tracking.pile import Pile
from referee.tracking.record import NEARLY_OUT, Record
from referee.tracking.steady import SURE

LONG_S = 2.0
"""What happened in a shorter outage can be worked out from the cards that have moved."""
_PATIENCE_S = 5.0
"""How long hands may hide the piles afterwards before play is taken to have gone on."""
_SAME_DEAL_CARDS = 2


def play_went_on(record: Record) -> bool | None:
    """Every play changes a pile's top. None until the piles show whether one did."""
    now = record.now
    runs = [pile.watch.showing(now) for pile in record.piles.values() if not _is_as_it_was(pile, now)]
    if not runs:
        return False
    differs = any(run and (run.confidence >= SURE or (run.shows == "empty" and run.clear_looks > 3)) for run in runs)
    return True if differs or now - record.hands.outage_t > _PATIENCE_S else None


def _is_as_it_was(pile: Pile, now: float) -> bool:
    """Players who pause the game at a call take the card back meanwhile, which is no news."""
    run, top, under = pile.watch.showing(now), pile.top, pile.under_top
    if run and pile.landings:
        return run.card == pile.landings[-1].card
    return pile.shows_top(now) or bool(run and top and under and top.kind == "illegal" and run.card == under.card)


def has_just_ended(record: Record) -> bool:
    """A player who was nearly out shows no card. There is nothing left to join, and the record can see the deal out."""
    for row in record.rows.values():
        shown = {run.shows for place in row.places if (run := place.watch.showing(record.now))}
        if row.to_go <= NEARLY_OUT and shown == {"empty"}:
            return True
    return False


def resume_rows(old: Record, new: Record) -> None:
    """If some row cards have stayed, this is the same deal, and the old record is still of use."""
    was, now = ({(known.player, known.place, known.card) for known in record.row_cards()} for record in (old, new))
    if len(was & now) >= _SAME_DEAL_CARDS:
        for player, row in new.rows.items():
            row.resume(old.rows[player])
            row.spit_cards = max(0, row.spit_cards - (player in old.to_spit))
