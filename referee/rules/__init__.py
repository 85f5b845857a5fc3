"""The rules of Spit. Pure Python that knows no pixels."""

from referee.rules.cards import DECK, PLAYERS, RANKS, SIDES, SUITS, Card, Player, Side, opponent, other_side

__all__ = ["DECK", "PLAYERS", "RANKS", "SIDES", "SUITS", "Card", "Player", "Side", "opponent", "other_side"]
