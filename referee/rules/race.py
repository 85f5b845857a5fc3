"""Telling the loser of a race from a player who has made a mistake."""

from collections.abc import Sequence

from referee.rules.cards import Card, Player
from referee.rules.house import Rules
from referee.rules.position import Laid

RACE_S = 1.0
ILLEGAL_STANDS_S = 4.0
"""An illegal card that has not gone back by then stays."""


def lost_race(rules: Rules, pile: Sequence[Laid], card: Card, player: Player, late_s: float, had_set_off: bool) -> bool:
    """`card` does not fit the top, which landed `late_s` earlier; perhaps when `card` was already on its way."""
    if len(pile) < 2 or pile[-1].player == player or not rules.fits(card, pile[-2].card):
        return False
    return had_set_off or late_s < (ILLEGAL_STANDS_S if pile[-1].how == "illegal" else RACE_S)
