"""The reasons to wait before judging a landed card, or to record it without a call."""

import math

from referee.rules import Player
from referee.tracking.buried import Suspect
from referee.tracking.pile import ILLEGAL_STANDS_S, Landing, Pile
from referee.tracking.record import Record
from referee.tracking.row import RowCard
from referee.tracking.steady import READABLE, SURE

_UNSEEN_PLAY_S = 0.45
"""A pile must be hidden this long for a card to land and be covered without a glimpse."""
_CARRY_S = 1.5
"""A card that went missing longer ago than this may have been on the pile all along."""
_QUICKEST_S = 0.12
"""Two cards do not land on a pile closer together than this."""


def remain(record: Record, pile: Pile, landing: Landing, source: RowCard | None, suspects: list[Suspect]) -> bool:
    """More looks may yet change what the card is, or what it landed on."""
    return (
        any(not suspect.gone for suspect in suspects)
        or _may_be_bridged(record, pile, landing, source, suspects)
        or _top_may_be_gone(record, pile, landing, source)
        or _needs_a_better_look(record, pile, landing, source)
    )


def _may_be_bridged(record: Record, pile: Pile, landing: Landing, source: RowCard | None, found: list[Suspect]) -> bool:
    """A card that would make the landing legal is not accounted for. One stray reading of it is no alibi."""
    top, rules = pile.top, record.rules
    if top is None or rules.fits(landing.card, top.card):
        return False
    for known in record.row_cards():
        bridges = rules.bridges(known.card, top.card, landing.card)
        if not bridges or known is source or any(suspect.source is known for suspect in found):
            continue
        visited = record.hands.visits(pile.side, landing.blind_since - 0.1, landing.t - _QUICKEST_S, known.player)
        run = known.run
        clearly = (
            run is not None and run.looks > 1 and run.sight.card == known.card and run.sight.confidence >= READABLE
        )
        at_home = clearly and known.in_row_t > landing.t - _QUICKEST_S
        legibly = clearly or known.seen_t > known.in_row_t
        seen_since = legibly and known.seen_t > landing.t + _QUICKEST_S
        if visited and not (at_home or seen_since or _is_under_its_stack(record, known)):
            return True
    return False


def _is_under_its_stack(record: Record, known: RowCard) -> bool:
    return known.lifted_t is None and known in record.rows[known.player].places[known.place].face_up[:-1]


def _top_may_be_gone(record: Record, pile: Pile, landing: Landing, source: RowCard | None) -> bool:
    """The top did not belong there and its owner came back, perhaps for it."""
    top, hands = pile.top, record.hands
    if top is None or top.player is None or top.kind == "play" or (top.kind == "spit" and top.certain):
        return False
    visits = hands.visits(pile.side, landing.blind_since - 0.1, landing.t, top.player)
    returns = sum(visit.start > top.t + 0.1 for visit in visits)
    return returns > bool(source and source.player == top.player) or hands.blind_t > landing.blind_since


def _needs_a_better_look(record: Record, pile: Pile, landing: Landing, source: RowCard | None) -> bool:
    if source is None:  # it may yet prove to be a row card that was misread, once that card's place shows
        return not record.to_spit and any(
            (known.confidence < SURE and known.seen_t < landing.t) or known.card == landing.card
            for known in record.row_cards()
        )
    if record.rules.own_decks:  # the card is its player's only once it has left their row and no other
        twins = (known for known in record.row_cards() if known.card == landing.card and known is not source)
        if source.lifted_t is None or any(twin.in_row_t < landing.t and twin.lifted_t is None for twin in twins):
            return True
    if pile.top is None or record.rules.fits(landing.card, pile.top.card):
        return False
    return landing.confidence < SURE or (source.lifted_t is None and landing.run.looks < 3)


def adds_up(
    record: Record, pile: Pile, landing: Landing, source: RowCard | None, player: Player | None, under: list[Suspect]
) -> bool:
    """The hands seen at the pile are just those that these cards needed."""
    hands = record.hands
    if source is None and landing.t <= max(record.caught_up_t, hands.missed_t + ILLEGAL_STANDS_S):
        return False
    if landing.blind_since < hands.missed_t or landing.t < hands.missed_t + _CARRY_S:
        return False
    visits = hands.visits(pile.side, landing.blind_since - 0.1, landing.t + 0.1)
    if visits and not any(visit.player == player for visit in visits):
        return False
    if source and source.lifted_t is not None and landing.t - max(source.seen_t, source.lifted_t) > _CARRY_S:
        return False
    explained = {suspect.card for suspect in under}
    if any(
        run.clear_looks > 2 and run.confidence >= SURE
        for card, run in landing.glimpses.items()
        if card not in explained
    ):
        return False  # something else lay on the pile meanwhile
    if under and pile.top and not under[0].glimpse and not record.rules.fits(under[0].card, pile.top.card):
        return False  # it would take an illegal play that nobody saw
    owners = [suspect.source.player for suspect in under if suspect.source]
    if any(not suspect.glimpse and suspect.source and suspect.source.player == player for suspect in under):
        return False
    if landing.t - landing.blind_since < _UNSEEN_PLAY_S:
        return True
    # A spare visit, by someone who could have had a card that nobody has seen, may have left that card.
    for who, row in record.rows.items():
        if row.maybe_turned(landing.t) or who in record.to_spit:
            theirs = [v for v in visits if v.player == who and landing.blind_since - 0.15 < v.start <= landing.t]
            needed = (who == player) + owners.count(who)
            needed += sum(
                known is not source
                and (known.card in landing.glimpses or known.seen_t > landing.t >= (known.lifted_t or math.inf))
                for known in row.cards()
            )
            needed += bool(pile.top and pile.top.player == who and theirs and theirs[0].start <= pile.top.t + 0.05)
            if len(theirs) > needed or hands.blind_t > landing.blind_since:
                return False
    return True
