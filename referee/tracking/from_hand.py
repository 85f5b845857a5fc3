"""Cards that come from where the referee cannot see: a hand in Speed, or a row that is out of view.

How such a card came is then all that tells a spit card from a play, and the card-state model judges that.
"""

import math
from collections.abc import Iterator

from referee.rules import DECK, UNREAD, Card, Player, Side, opponent
from referee.tracking.account import Account, Bound
from referee.tracking.clues import Clue
from referee.tracking.costs import COSTS
from referee.tracking.moves import Moves, Trip
from referee.tracking.odds import cost_of


def take(moves: Moves, account: Account, clue: Clue, player: Player, side: Side, name: Card) -> Account:
    """That card leaves the player's hand, to be played on a pile."""
    pile, row = account.position.pile(side), account.position.row(player)
    cost = COSTS.spat * cost_of(-clue.spat) if name != UNREAD else 0.0
    if name != UNREAD and len(pile) > 1 and pile[-1][::2] == (UNREAD, "play"):
        cost += COSTS.illegal * (not any(moves.rules.bridges(card, pile[-2].card, name) for card in DECK))
    taken = moves.first_sight(account.plus(cost), player, name)
    if moves.rules.speed:
        return moves.draw(taken, player)
    return taken.plus(0.0, taken.position.with_row(player, row._replace(spit_cards=max(1, row.spit_cards - 1))))


def spit(
    moves: Moves, account: Account, clue: Clue, player: Player, side: Side, trip: Trip, name: Card, limit: Bound
) -> Iterator[Account]:
    position, is_due = account.position, player in account.position.to_spit
    # A card that is played was chosen to fit, and one that is spat could be any.
    cost = COSTS.fits_by_luck + (COSTS.spat * cost_of(clue.spat) if name != UNREAD else COSTS.early_spit * (not is_due))
    if is_due:
        # Each of a pair goes on its own pile.
        first = next((act for act in reversed(account.story) if act.type == "spit"), None)
        is_on_its_pair = bool(position.pile(side) and first and first.pile == side)
        cost = min(cost, COSTS.skipped_spit) + COSTS.misplace * is_on_its_pair
    elif position.row(opponent(player)).is_seen:
        cost += COSTS.early_spit * (not moves.is_stuck(position, moves.rules))
    elif account.story:
        cost += COSTS.sudden_spit * math.exp(min(0.0, account.story[-1].t - trip.t))
    if account.cost + cost <= limit.cost:
        yield moves.spit(account.plus(cost), player, name, side, trip, stuck=True)
