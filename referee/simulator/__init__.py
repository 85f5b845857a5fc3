"""Seeded games of Spit with their true events, filmed or only observed. Refereeing never imports this."""

from referee.simulator.game import Game, play_game
from referee.simulator.judge import State
from referee.simulator.match import Mishap
from referee.simulator.observer import observe
from referee.simulator.style import CALM, FOULS, HARD, MISHAPS, Style

__all__ = ["CALM", "FOULS", "HARD", "MISHAPS", "Game", "Mishap", "State", "Style", "observe", "play_game"]
