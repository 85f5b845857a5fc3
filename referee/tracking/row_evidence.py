"""The ways that a hypothesis can explain what a place in a row shows."""

from collections.abc import Iterator

from referee.rules import SIDES, UNREAD, Card, Held, Player
from referee.tracking.costs import COSTS
from referee.tracking.evidence import Evidence
from referee.tracking.hypothesis import Bound, Hypothesis
from referee.tracking.moves import Moves


def agrees(moves: Moves, hypothesis: Hypothesis, evidence: Evidence, player: Player, place: int) -> bool:
    row = hypothesis.position.row(player)
    if not row.is_seen:
        return True
    cards = row.face_up[place]
    if evidence.shows == "face":
        return (
            bool(cards)
            and (cards[-1] != UNREAD or not evidence.chances)
            and not moves.readings.cost_as(evidence, cards[-1])
        )
    some = evidence.shows == "back"
    return not cards and all(bool(depths[place]) == some for depths in row.deals)


def explain(
    moves: Moves, hypothesis: Hypothesis, evidence: Evidence, player: Player, place: int, limit: Bound
) -> Iterator[Hypothesis]:
    yield hypothesis.plus(evidence.worth)
    cards = hypothesis.position.row(player).face_up[place]
    handled = hypothesis.plus(0.0 if evidence.handled else COSTS.no_hand)
    emptied = moves.lift(handled, player, place, len(cards)) if cards else handled
    if evidence.shows != "face":
        if evidence.shows == "bare" or not moves.rules.own_decks:
            yield moves.face_down(emptied if cards else hypothesis, player, place, evidence.shows == "back")
        if (
            evidence.shows == "bare"
            and not moves.rules.own_decks
            and min(emptied.position.row(player).depths_at(place))
        ):
            unread = moves.turn_up(emptied, player, place, UNREAD).plus(COSTS.unread)
            yield moves.face_down(moves.lift(unread, player, place), player, place, False)
        return

    names = moves.readings.new_names(evidence)
    for depth, card in enumerate(reversed(cards)):
        if card != UNREAD:
            uncovered = moves.lift(handled, player, place, depth) if depth else hypothesis
            yield uncovered.plus(moves.readings.cost_as(evidence, card))
    for name, cost in names:
        if cards and name not in cards and (renamed := _misread(moves, hypothesis, player, place, name, limit)):
            yield renamed.plus(cost)
        if name not in cards:
            yield moves.turn_up(emptied, player, place, name).plus(
                cost + moves.busy_cost(hypothesis.position.row(player))
            )
        if not cards and not any(hypothesis.position.row(player).depths_at(place)):
            yield from _turned_and_moved(moves, handled.plus(cost), player, place, name)
    for before in (handled, emptied) if cards else (handled,):
        for source, held in _within_reach(moves, before, evidence, player, place):
            cost = moves.readings.cost_as(evidence, held.cards[-1])
            if cost < evidence.weight and not (before is emptied and held.cards == cards):
                now_read = names[0][0] if held.cards == (UNREAD,) else None
                yield _put(moves, source.plus(cost), player, held, place, now_read)


def _turned_and_moved(
    moves: Moves, hypothesis: Hypothesis, player: Player, gap: int, name: Card
) -> Iterator[Hypothesis]:
    """A card can be turned and moved to a gap in one go, with no view of it where it lay."""
    row = hypothesis.position.row(player)
    for place, cards in enumerate(row.face_up):
        if not cards and not moves.rules.own_decks and min(row.depths_at(place)):
            lifted = moves.lift(moves.turn_up(hypothesis, player, place, name), player, place).plus(COSTS.unread)
            yield _put(moves, lifted, player, lifted.position.row(player).in_hand[-1], gap, None)


def _misread(
    moves: Moves, hypothesis: Hypothesis, player: Player, place: int, name: Card, limit: Bound
) -> Hypothesis | None:
    row = hypothesis.position.row(player)
    if (card := row.face_up[place][-1]) != UNREAD:
        return moves.misread(hypothesis, card, name, limit)
    return hypothesis.plus(0.0, hypothesis.position.with_row(player, row.naming_top(place, name)))


def _within_reach(
    moves: Moves, hypothesis: Hypothesis, evidence: Evidence, player: Player, place: int
) -> Iterator[tuple[Hypothesis, Held]]:
    yield from moves.in_hand(hypothesis, player, skip=place)
    for side in SIDES:
        pile = hypothesis.position.pile(side)
        is_this = (
            pile
            and pile[-1].player == player
            and pile[-1].card != UNREAD
            and moves.readings.cost_as(evidence, pile[-1].card) < 2
        )
        if is_this and (fetched := moves.take_back(hypothesis, side, evidence.t - 3.0, evidence.t)):
            yield fetched, fetched.position.row(player).in_hand[-1]


def _put(moves: Moves, hypothesis: Hypothesis, player: Player, held: Held, place: int, name: Card | None) -> Hypothesis:
    hypothesis = moves.take(hypothesis, player, held)
    row = hypothesis.position.row(player)
    there = row.face_up[place]
    if there and there[-1].rank == held.cards[-1].rank:
        hypothesis = hypothesis.plus(0.0 if moves.rules.stack_ranks else COSTS.stack_anyway)
    elif there:
        hypothesis = hypothesis.plus(COSTS.misplace if held.place is not None else COSTS.put_back)
    elif held.place == place:
        hypothesis = hypothesis.plus(COSTS.put_back)
    elif not there and held.place is not None:
        hypothesis = moves.face_down(hypothesis, player, place, False)
        row = hypothesis.position.row(player)
    return hypothesis.plus(0.0, hypothesis.position.with_row(player, row.put((name,) if name else held.cards, place)))
