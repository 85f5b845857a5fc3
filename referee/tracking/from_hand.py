"""Cards that come from where the referee cannot see: a hand in Speed, or a row that is out of view.

A spit card is then told from a play by how it comes: after a pause, as one of a pair, and in Speed from a side pile.
"""

from collections.abc import Iterator

from referee.rules import DECK, UNREAD, Card, Player, Side, opponent
from referee.tracking import odds
from referee.tracking.account import Account, Bound
from referee.tracking.clues import Clue
from referee.tracking.moves import Moves, Trip

_STALL_S = 1.3
"""Players seldom agree that they are stuck sooner than this after the last card."""
_TOGETHER_S, _ANSWER_S = 0.6, 3.0


def take(moves: Moves, account: Account, player: Player, side: Side, trip: Trip, name: Card) -> Account:
    """That card leaves the player's hand, to be played on a pile."""
    pile, row = account.position.pile(side), account.position.row(player)
    cost = odds.FROM_HAND + odds.PAST_SIDE_PILE * max(0.0, 2 * _from_side_pile(moves, player, side, trip) - 1)
    if name != UNREAD and len(pile) > 1 and pile[-1][::2] == (UNREAD, "play"):
        cost += odds.ILLEGAL * (not any(moves.rules.bridges(card, pile[-2].card, name) for card in DECK))
    cost += odds.COINCIDENCE * _comes_as_a_pair(account, player, side, trip)
    taken = moves.first_sight(account.plus(cost), player, name)
    if moves.rules.speed:
        return moves.draw(taken, player)
    return taken.plus(0.0, taken.position.with_row(player, row._replace(spit_cards=max(1, row.spit_cards - 1))))


def spit(
    moves: Moves, account: Account, player: Player, side: Side, trip: Trip, name: Card, limit: Bound
) -> Iterator[Account]:
    position, rules = account.position, moves.rules
    if player in position.to_spit:
        pile = position.pile(side)
        spat = (act for act in reversed(account.story) if act.type == "spit")
        # Each of a pair goes on its own pile.
        cost = odds.MISPLACE * bool(pile and (first := next(spat, None)) and first.pile == side)
    else:
        paused_s = trip.t - max([moves.tracks.last_newcomer_t(trip.t, name), *(act.t for act in account.story)])
        cost = odds.HASTY_SPIT * max(0.0, 1 - paused_s / _STALL_S)
        if position.row(opponent(player)).is_seen:
            cost += odds.EARLY_SPIT * (not moves.is_stuck(position, rules))
        else:
            cost += odds.UNSEEN_STALL
    if rules.speed and position.pile(side):
        cost += odds.NO_SIDE_PILE * (1 - _from_side_pile(moves, player, side, trip))
    if account.cost + cost <= limit.cost:
        yield moves.spit(account.plus(cost), player, name, side, trip, stuck=True)


def feint_cost(account: Account, clue: Clue) -> float:
    """No row shows a card going back to a hand, so dismissing one as only held has to cost what that is worth."""
    if account.position.has_both_rows or not (clue.is_newcomer and clue.chances):
        return 0.0
    return odds.FEINT * clue.chances[0][1] ** 4


def lost_cost(account: Account, clue: Clue) -> float:
    """With no rows to lose track of, cards that keep coming to the piles show that the game goes on."""
    return 2 * feint_cost(account, clue)


def awaits_answer(account: Account, t: float) -> bool:
    """One player has just spat. With no row to show that it was a spit card, the other's must follow to prove it."""
    position, story = account.position, account.story
    if not (position.to_spit and story and position.left and position.right) or story[-1].type != "spit":
        return False
    return t - story[-1].t < _ANSWER_S and not position.row(story[-1].player).is_seen


def _comes_as_a_pair(account: Account, player: Player, side: Side, trip: Trip) -> bool:
    """After a pause, the opponent has just played on the other pile. Spit cards come like that, and plays seldom."""
    *before, last = account.story or (None,)
    if last is None or last.type not in ("play", "illegal_play") or last.player == player or last.pile == side:
        return False
    return abs(trip.t - last.t) < _TOGETHER_S and all(act is None or last.t - act.t > _STALL_S for act in before)


def _from_side_pile(moves: Moves, player: Player, side: Side, trip: Trip) -> float:
    return moves.hands.came_from_side_pile(player, side, trip.t) if moves.rules.speed else 0.0
