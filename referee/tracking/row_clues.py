"""The ways that an account can explain what a place in a row shows."""

from collections.abc import Iterator

from referee.rules import SIDES, UNREAD, Card, Held, Player
from referee.tracking.account import Account, Bound
from referee.tracking.clues import Clue
from referee.tracking.costs import COSTS
from referee.tracking.moves import Moves


def agrees(moves: Moves, account: Account, clue: Clue, player: Player, place: int) -> bool:
    row = account.position.row(player)
    if not row.is_seen:
        return True
    cards = row.face_up[place]
    if clue.shows == "face":
        return bool(cards) and (cards[-1] != UNREAD or not clue.chances) and not moves.readings.cost_as(clue, cards[-1])
    some = clue.shows == "back"
    return not cards and all(bool(depths[place]) == some for depths in row.deals)


def explain(moves: Moves, account: Account, clue: Clue, player: Player, place: int, limit: Bound) -> Iterator[Account]:
    yield account.plus(clue.worth)
    cards = account.position.row(player).face_up[place]
    handled = account.plus(0.0 if clue.handled else COSTS.no_hand)
    emptied = moves.lift(handled, player, place, len(cards)) if cards else handled
    if clue.shows != "face":
        if clue.shows == "bare" or not moves.rules.own_decks:
            yield moves.face_down(emptied if cards else account, player, place, clue.shows == "back")
        if clue.shows == "bare" and not moves.rules.own_decks and min(emptied.position.row(player).depths_at(place)):
            unread = moves.turn_up(emptied, player, place, UNREAD).plus(COSTS.unread)
            yield moves.face_down(moves.lift(unread, player, place), player, place, False)
        return

    names = moves.readings.new_names(clue)
    for depth, card in enumerate(reversed(cards)):
        if card != UNREAD:
            uncovered = moves.lift(handled, player, place, depth) if depth else account
            yield uncovered.plus(moves.readings.cost_as(clue, card))
    for name, cost in names:
        if cards and name not in cards and (renamed := _misread(moves, account, player, place, name, limit)):
            yield renamed.plus(cost)
        if name not in cards:
            yield moves.turn_up(emptied, player, place, name).plus(cost + moves.busy_cost(account.position.row(player)))
        if not cards and not any(account.position.row(player).depths_at(place)):
            yield from _turned_and_moved(moves, handled.plus(cost), player, place, name)
    for before in (handled, emptied) if cards else (handled,):
        for source, held in _within_reach(moves, before, clue, player, place):
            cost = moves.readings.cost_as(clue, held.cards[-1])
            if cost < clue.weight and not (before is emptied and held.cards == cards):
                now_read = names[0][0] if held.cards == (UNREAD,) else None
                yield _put(moves, source.plus(cost), player, held, place, now_read)


def _turned_and_moved(moves: Moves, account: Account, player: Player, gap: int, name: Card) -> Iterator[Account]:
    """A card can be turned and moved to a gap in one go, with no view of it where it lay."""
    row = account.position.row(player)
    for place, cards in enumerate(row.face_up):
        if not cards and not moves.rules.own_decks and min(row.depths_at(place)):
            lifted = moves.lift(moves.turn_up(account, player, place, name), player, place).plus(COSTS.unread)
            yield _put(moves, lifted, player, lifted.position.row(player).in_hand[-1], gap, None)


def _misread(moves: Moves, account: Account, player: Player, place: int, name: Card, limit: Bound) -> Account | None:
    row = account.position.row(player)
    if (card := row.face_up[place][-1]) != UNREAD:
        return moves.misread(account, card, name, limit)
    return account.plus(0.0, account.position.with_row(player, row.naming_top(place, name)))


def _within_reach(
    moves: Moves, account: Account, clue: Clue, player: Player, place: int
) -> Iterator[tuple[Account, Held]]:
    yield from moves.in_hand(account, player, skip=place)
    for side in SIDES:
        pile = account.position.pile(side)
        is_this = (
            pile
            and pile[-1].player == player
            and pile[-1].card != UNREAD
            and moves.readings.cost_as(clue, pile[-1].card) < 2
        )
        if is_this and (fetched := moves.take_back(account, side, clue.t - 3.0, clue.t)):
            yield fetched, fetched.position.row(player).in_hand[-1]


def _put(moves: Moves, account: Account, player: Player, held: Held, place: int, name: Card | None) -> Account:
    account = moves.take(account, player, held)
    row = account.position.row(player)
    there = row.face_up[place]
    if there and there[-1].rank == held.cards[-1].rank:
        account = account.plus(0.0 if moves.rules.stack_ranks else COSTS.stack_anyway)
    elif there:
        account = account.plus(COSTS.misplace if held.place is not None else COSTS.put_back)
    elif held.place == place:
        account = account.plus(COSTS.put_back)
    elif not there and held.place is not None:
        account = moves.face_down(account, player, place, False)
        row = account.position.row(player)
    return account.plus(0.0, account.position.with_row(player, row.put((name,) if name else held.cards, place)))
