"""The mix of untidy games that the benchmarks play. Everything about a game follows from its seed."""

from referee.rules import Rules
from referee.simulator import KITCHEN, Game, play_game

RULES = [
    Rules.named(names.split())
    for names in (
        "",
        "both-hands",
        "four-piles",
        "equal-ranks",
        "",
        "stack-ranks",
        "no-wrap",
        "own-decks",
        "",
        "alternate-colors",
        "eleven-pile",
        "equal-ranks no-wrap both-hands",
        "four-piles stack-ranks",
        "own-decks alternate-colors stack-ranks",
    )
]
"""Taken in turn, so that a few seeds in a row try them all."""


def mixed_game(seed: int, max_deals: int) -> Game:
    return play_game(seed, RULES[seed % len(RULES)], KITCHEN, max_deals)
