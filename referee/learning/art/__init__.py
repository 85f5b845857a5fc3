"""Cards, tables, hands and clutter for training scenes and simulated games. All of it can be drawn from a seed."""

from referee.learning.art.arms import Arm, with_forearm
from referee.learning.art.backs import draw_back
from referee.learning.art.clutter import draw_clutter
from referee.learning.art.figures import Figure, draw_figure
from referee.learning.art.hands import draw_hand
from referee.learning.art.library import Art, CutOut, Deck, draw_deck, drawn_art, load_art
from referee.learning.art.ornaments import draw_joker, draw_logo
from referee.learning.art.surfaces import draw_surface

__all__ = [
    "Arm",
    "Art",
    "CutOut",
    "Deck",
    "Figure",
    "draw_back",
    "draw_clutter",
    "draw_deck",
    "draw_figure",
    "draw_hand",
    "draw_joker",
    "draw_logo",
    "draw_surface",
    "drawn_art",
    "load_art",
    "with_forearm",
]
