"""Who takes which pile when a deal ends, and who has won."""

from collections.abc import Mapping

from referee.rules.cards import PLAYERS, Player, opponent
from referee.rules.house import Rules


def short_handed(rules: Rules, cards: Mapping[Player, int]) -> Player | None:
    """The player who has no spit cards in a deal, which then has one spit pile."""
    return next((player for player in PLAYERS if cards[player] <= rules.row_cards), None)


def fewer(cards: Mapping[Player, int]) -> Player | None:
    return None if cards["A"] == cards["B"] else min(PLAYERS, key=cards.__getitem__)


def lone_pile_taker(cleared: Player | None, stock_left: Mapping[Player, int]) -> Player | None:
    """Who takes the pile of a one-pile deal. None when it is blocked with the rows level: the players settle that."""
    if cleared:
        return opponent(cleared)
    ahead = fewer(stock_left)
    return opponent(ahead) if ahead else None


def winner(cards: Mapping[Player, int]) -> Player | None:
    """The player left with no cards once the piles are taken."""
    return next((player for player in PLAYERS if cards[player] == 0), None)
