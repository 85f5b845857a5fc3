"""Cards that were covered before they could be read.

A card that has left its row is somewhere. If its owner's hand was at a pile while the pile could not be seen, and the
card shows up nowhere else, it lies under the next card that did.
"""

from dataclasses import dataclass
from itertools import pairwise, permutations

from referee.rules import Card, other_side
from referee.tracking.hands import TOSSING
from referee.tracking.pile import Landing, Pile
from referee.tracking.record import Record
from referee.tracking.row import RowCard
from referee.tracking.steady import SURE, Run, lie_alike

_RETURN_S = 0.6
"""A card that was only held over a pile is seen again within this. Longer delays the call after a race."""
_CARRIED_S = 1.5
"""A card that went missing this long before the pile was last seen did not land since."""
_MOST = 4


@dataclass(frozen=True)
class Suspect:
    """A card that may have landed just before the one in hand."""

    card: Card
    source: RowCard | None
    """None for a card that was never seen in a row."""
    glimpse: Run | None
    t: float
    missing: bool
    """It has left its row and not come back."""
    gone: bool
    """It is known to be nowhere else."""


def suspects(record: Record, pile: Pile, landing: Landing, source: RowCard | None) -> list[Suspect]:
    """The cards that may lie under a landing, which itself came from `source`."""
    candidates = (_suspect(record, pile, landing, known, source) for known in record.row_cards() if known is not source)
    found = [suspect for suspect in candidates if suspect]
    gone = record.now - landing.t > _RETURN_S
    for card, glimpse in landing.glimpses.items():
        placed = any(known.card == card for known in record.row_cards()) or any(
            p.find(card) for p in record.piles.values()
        )
        if (
            not placed
            and glimpse.looks >= 2
            and glimpse.confidence >= SURE
            and not lie_alike(glimpse.sight, landing.run.sight)
        ):
            found.append(Suspect(card, None, glimpse, glimpse.since, gone, gone))
    return found


def _suspect(record: Record, pile: Pile, landing: Landing, known: RowCard, source: RowCard | None) -> Suspect | None:
    other = record.piles[other_side(pile.side)]
    glimpse = landing.glimpses.get(known.card)
    last_t = max(known.seen_t, glimpse.last) if glimpse else known.seen_t
    seen_since = known.seen_t > (glimpse.last if glimpse else landing.t - 0.02)
    if known.card != landing.card:
        seen_since |= other.last_glimpse_t(known.card) > last_t or pile.last_glimpse_t(known.card) > landing.t + 0.05
    elif any(twin.card == known.card for twin in other.landings):
        return None
    stack_mates = source and (source.player, source.card.rank) == (known.player, known.card.rank)
    if record.rules.stack_ranks and stack_mates and not (glimpse and glimpse.confidence >= SURE):
        return None  # the cards of a stack are easily mixed up, and one does not play on another
    if seen_since:
        return None
    start = max(landing.blind_since - 0.1, known.in_row_t)
    visits = [
        v for v in record.hands.visits(pile.side, start, landing.t, known.player) if v.start > known.in_row_t - 0.1
    ]
    missing = _is_missing(record, known, landing)
    if glimpse:
        return Suspect(known.card, known, glimpse, glimpse.since, missing, missing)

    if known.lifted_t is not None and known.lifted_t < landing.blind_since - _CARRIED_S:
        return None
    # A card that is only out of sight under an arm is a suspect if its owner's hand was here, and had cause to be.
    reached = bool(visits) or record.hands.blind_t > start
    bridges = pile.top is not None and record.rules.bridges(known.card, pile.top.card, landing.card)
    in_the_air = known.seen_t > known.in_row_t and known.seen_t > landing.blind_since - 0.3
    rival = source is None or known.player != source.player
    if not (in_the_air or (reached and (known.lifted_t is not None or bridges or rival))):
        return None
    t = (
        min(max(visits[0].start + 0.1, known.seen_t), landing.t)
        if visits
        else (max(start, known.seen_t) + landing.t) / 2
    )
    other_seen_t = other.landings[0].blind_since if other.landings else other.top_seen_t
    missing &= reached or record.hands.was_out(known.player, start, landing.t, TOSSING)
    held_above = known.card != landing.card and pile.may_have_shown_since(known.card, landing.t + 0.05)
    return Suspect(known.card, known, None, t, missing, missing and other_seen_t > t and not held_above)


def _is_missing(record: Record, known: RowCard, landing: Landing) -> bool:
    if known.lifted_t is None or record.now - landing.t < _RETURN_S:
        return False
    place = record.rows[known.player].places[known.place]
    if (steady := place.watch.steady) and steady.card and steady.confidence < SURE:
        return False  # that may be the card, come back
    return bool(place.face_up) or (
        place.watch.steady is not None and place.watch.steady.last > landing.t + _RETURN_S / 2
    )


def likeliest_order(record: Record, pile: Pile, landing: Landing, candidates: list[Suspect]) -> list[Suspect]:
    """Which of the cards lie between the old top and the new, lowest first. People mostly play by the rules."""
    likely = (s for s in candidates if s.missing or (s.glimpse and s.glimpse.looks > 1))
    candidates = sorted(likely, key=lambda suspect: suspect.glimpse is None)[:_MOST]
    top = [pile.top.card] if pile.top else []

    def likelihood(order: tuple[Suspect, ...]) -> float:
        cards = [*top, *(suspect.card for suspect in order), landing.card]
        score = sum(3.5 if suspect.glimpse or suspect.gone else 1.0 for suspect in order)
        for i, (below, above) in enumerate(pairwise(cards)):
            if not record.rules.fits(above, below):
                score -= 0.8 if i and record.rules.fits(above, cards[i - 1]) else 1.6
        for first, second in pairwise(order):
            if first.t > second.t:
                score -= 9.0 if first.glimpse and second.glimpse else min(3.0, 4 * (first.t - second.t))
        return score

    orders = (order for n in range(len(candidates) + 1) for order in permutations(candidates, n))
    return list(max(orders, key=likelihood))
