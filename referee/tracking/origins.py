"""Where a card on a spit pile came from: whose hand brought it, and from which place in their row."""

from referee.rules import Card, Player
from referee.tracking.pile import Laid, Landing, Pile
from referee.tracking.record import Record
from referee.tracking.row import RowCard
from referee.tracking.steady import READABLE, SURE, Run, are_siblings

_LEFT_S = 0.4
"""With two decks, a card that has been out of sight this long may be the one that landed, though it seemed to stay."""


def hand_at(record: Record, pile: Pile, run: Run) -> Player | None:
    visits = record.hands.visits(pile.side, run.since - 1.0, run.since + 0.05)
    due = [visit for visit in visits if visit.player in record.to_spit]
    latest = max(due or visits, key=lambda visit: (min(visit.end, run.since), -visit.start), default=None)
    return latest.player if latest else None


def source_of(record: Record, landing: Landing, hand: Player | None) -> RowCard | None:
    """The row card that a landing is, if it is one that the record knows."""
    source = (
        next((known for known in record.row_cards() if known is landing.source), None)
        or record.source_of(landing.card, hand, landing.t)
        or _misread_source(record, landing, hand)
        or record.source_of(landing.card, hand, record.now - _LEFT_S)
    )
    if source and landing.confidence < READABLE and source.in_row_t > landing.t + _LEFT_S:
        return None  # it was still in its row, so this is another card, misread
    if source and record.rules.own_decks and hand in record.to_spit and source.lifted_t is None:
        return None  # it is a spit card, whose twin lies under an arm
    return source


def name_of(landing: Landing, source: RowCard | None) -> Card:
    """A sure reading on the pile stands, unless it differs from a surer one in the row by its suit alone."""
    sure = 1.0 if source and are_siblings(source.card, landing.card) else SURE
    return source.card if source and landing.confidence < min(sure, source.confidence) else landing.card


def _misread_source(record: Record, landing: Landing, hand: Player | None) -> RowCard | None:
    """A missing card that could be this one, read another way in the row or on the pile."""
    card = landing.card

    def could_be(known: RowCard) -> bool:
        if known.seen_t >= landing.t or (record.is_landing(known) and known.card != card):
            return False
        if known.lifted_t is None:
            return known.card == card and known.confidence < READABLE
        doubtful = min(known.confidence, landing.confidence) < SURE and not record.to_spit
        return known.card.rank == card.rank or (doubtful and hand in (None, known.player))

    return max(
        filter(could_be, record.row_cards()),
        key=lambda known: (known.card.rank == card.rank, landing.run.support(known.card), known.in_row_t),
        default=None,
    )


def unread_source(record: Record, pile: Pile, laid: Laid, hand: Player | None) -> RowCard | None:
    """The row that a card unknown to the record came from. None for a spit card, which left no row."""
    if hand in record.to_spit or (record.to_spit and hand is None) or pile.top is None:
        return None
    rows = [record.rows[hand]] if hand else list(record.rows.values())
    fits = record.rules.fits(laid.card, pile.top.card)
    for row in rows:
        place, glimpse = row.glimpses.get(laid.card, (0, None))
        seen = glimpse and laid.t - glimpse.last < 3.0 and (fits or glimpse.support(laid.card) >= READABLE)
        if glimpse and seen and ((unturned := row.unturned()) or glimpse.looks >= 2):
            dealt_at = place if place in unturned or not unturned else unturned[0]
            return row.turn_up(laid.card, dealt_at, laid.confidence, laid.t)
        places = record.maybe_turned(row.player, laid.t) or (
            row.unturned() if fits and record.was_in_row(row.player, laid.t) else []
        )
        if places and (fits or laid.t - record.changed_t < 2.0):
            return row.turn_up(laid.card, places[0], laid.confidence, laid.t)
        if hand and fits and record.rules.stack_ranks and not record.came_from_beside_row(hand, laid.t):
            return row.unstack(laid.card, laid.confidence, laid.t)
    return None
