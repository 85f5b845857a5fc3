"""Seeded games of Spit with their true events, filmed or only observed."""

from datasets.simulator.camera import Camera
from datasets.simulator.filming import Film, film, framed, write_video
from datasets.simulator.game import Game, play_game
from datasets.simulator.judge import State
from datasets.simulator.match import Mishap
from datasets.simulator.observer import observe
from datasets.simulator.props import skin_colored_table
from datasets.simulator.style import CALM, EVENING, FOULS, HABITS, HARD, KITCHEN, LIFELIKE, MISHAPS, Style

__all__ = [
    "CALM",
    "EVENING",
    "FOULS",
    "HABITS",
    "HARD",
    "KITCHEN",
    "LIFELIKE",
    "MISHAPS",
    "Camera",
    "Film",
    "Game",
    "Mishap",
    "State",
    "Style",
    "film",
    "framed",
    "observe",
    "play_game",
    "skin_colored_table",
    "write_video",
]
