"""The outside art that lessons are made from, and the part of it that is kept back for validation."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_uppercase, digits

from numpy.random import Generator
from PIL import ImageFont

from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.learning.art import Art, CutOut, Deck, load_art
from referee.learning.art.lettering import can_print
from referee.learning.training.photos import list_photos, without_cards
from referee.learning.training.props import OneDeckProps, Props

VALIDATION_DECKS = ("photo-grover", "tigullio", "lattmann")
"""Never trained on, so that they can choose between models."""

_PHOTOGRAPHED_DECK_WEIGHT = 3


@dataclass(frozen=True)
class Materials:
    art: Art
    fonts: list[Path] = field(default_factory=list)
    scenery: list[Image] = field(default_factory=list)
    only_deck: Deck | None = None

    def props(self, rng: Generator) -> Props:
        props = Props(self.art, rng, fonts=self.fonts, scenery=self.scenery)
        return OneDeckProps(self.only_deck, props) if self.only_deck else props


def load_materials(art_folder: Path | None, font_folder: Path | None, cut_out: CutOut | None = None) -> Materials:
    """With neither folder, everything is drawn. `datasets/README.md` describes them."""
    files = sorted(font_folder.rglob("*.[oOtT][tT][fF]")) if font_folder else []
    fonts = [path for path in files if can_print(ascii_uppercase + digits, ImageFont.truetype(path))]
    if font_folder and not fonts:
        raise RefereeError(f"There are no .ttf or .otf fonts with Latin letters in {font_folder}.")
    if art_folder is None:
        return Materials(Art([], [], [], []), fonts)
    art = load_art(art_folder, cut_out)
    decks = [
        deck
        for deck in art.decks
        if deck.name not in VALIDATION_DECKS
        for _ in range(_PHOTOGRAPHED_DECK_WEIGHT if deck.name.startswith("photo-") else 1)
    ]
    scenery = [without_cards(photo) for photo in list_photos(art_folder / "photos") if not photo.for_validation]
    return Materials(replace(art, decks=decks), fonts, scenery)
