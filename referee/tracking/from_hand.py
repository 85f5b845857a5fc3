"""Cards that come from where the referee cannot see: a hand in Speed, or a row that is out of view.

How such a card came is then all that tells a spit card from a play, and the card-state model judges that.
"""

import math
from collections.abc import Iterator

from referee.rules import DECK, UNREAD, Card, Player, Side, opponent
from referee.tracking.costs import COSTS
from referee.tracking.evidence import Evidence
from referee.tracking.hypothesis import Bound, Hypothesis
from referee.tracking.moves import Moves, Trip
from referee.tracking.odds import cost_of


def take(
    moves: Moves, hypothesis: Hypothesis, evidence: Evidence, player: Player, side: Side, name: Card
) -> Hypothesis:
    """That card leaves the player's hand, to be played on a pile."""
    pile, row = hypothesis.position.pile(side), hypothesis.position.row(player)
    cost = COSTS.spat * cost_of(-evidence.spat) if name != UNREAD else 0.0
    if name != UNREAD and len(pile) > 1 and pile[-1][::2] == (UNREAD, "play"):
        cost += COSTS.illegal * (not any(moves.rules.bridges(card, pile[-2].card, name) for card in DECK))
    taken = moves.first_sight(hypothesis.plus(cost), player, name)
    if moves.rules.speed:
        return moves.draw(taken, player)
    return taken.plus(0.0, taken.position.with_row(player, row._replace(spit_cards=max(1, row.spit_cards - 1))))


def spit(
    moves: Moves,
    hypothesis: Hypothesis,
    evidence: Evidence,
    player: Player,
    side: Side,
    trip: Trip,
    name: Card,
    limit: Bound,
) -> Iterator[Hypothesis]:
    position, is_due = hypothesis.position, player in hypothesis.position.to_spit
    # A card that is played was chosen to fit, and one that is spat could be any.
    cost = COSTS.fits_by_luck + (
        COSTS.spat * cost_of(evidence.spat) if name != UNREAD else COSTS.early_spit * (not is_due)
    )
    if is_due:
        # Each of a pair goes on its own pile.
        first = next((act for act in reversed(hypothesis.story) if act.type == "spit"), None)
        is_on_its_pair = bool(position.pile(side) and first and first.pile == side)
        cost = min(cost, COSTS.skipped_spit) + COSTS.misplace * is_on_its_pair
    elif position.row(opponent(player)).is_seen:
        cost += COSTS.early_spit * (not moves.is_stuck(position, moves.rules))
    elif hypothesis.story:
        cost += COSTS.sudden_spit * math.exp(min(0.0, hypothesis.story[-1].t - trip.t))
    if hypothesis.cost + cost <= limit.cost:
        yield moves.spit(hypothesis.plus(cost), player, name, side, trip, stuck=True)
