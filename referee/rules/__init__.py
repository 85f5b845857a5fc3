"""The rules of Spit. Pure Python that knows no pixels."""

from referee.rules.cards import (
    DECK,
    JOKER,
    PLAYERS,
    RANKS,
    SIDES,
    SUITS,
    UNREAD,
    Card,
    Player,
    Side,
    opponent,
    other_side,
)
from referee.rules.deal import Deal, Seat
from referee.rules.house import HOUSE_RULES, Rules
from referee.rules.moves import Move, StockPile, moves
from referee.rules.outcome import fewer, lone_pile_taker, short_handed, winner
from referee.rules.position import Held, Laid, Position, Row

__all__ = [
    "DECK",
    "HOUSE_RULES",
    "JOKER",
    "PLAYERS",
    "RANKS",
    "SIDES",
    "SUITS",
    "UNREAD",
    "Card",
    "Deal",
    "Held",
    "Laid",
    "Move",
    "Player",
    "Position",
    "Row",
    "Rules",
    "Seat",
    "Side",
    "StockPile",
    "fewer",
    "lone_pile_taker",
    "moves",
    "opponent",
    "other_side",
    "short_handed",
    "winner",
]
