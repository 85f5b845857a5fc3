"""Single cards of decks that nothing was trained on, in simulated views: size, tilt and confidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.common.pixels import Image
from referee.learning.art import Art, drawn_art, load_art
from referee.learning.training.camera import photograph
from referee.learning.training.props import pick
from referee.learning.training.sprite import Sprite
from referee.learning.training.stage import Stage, any_angle
from referee.rules.cards import Card
from referee.vision.finder import CardFinder
from referee.vision.locator import Locator
from referee.vision.reader import Reader, Reading

LENGTHS_PX = (50, 60, 75, 90, 120, 180)
TILTS_DEGREES = (0, 35, 50, 60)
_CONFIDENCE_BANDS = (0, 0.5, 0.8, 0.95, 0.99, 1.0001)


@dataclass(frozen=True)
class Trial:
    card: Card
    detected: list[str]
    reading: Reading
    """From the true outline, so that there is one even where `detect` would stay silent."""

    @property
    def right(self) -> bool:
        return self.detected == [str(self.card)]

    @property
    def wrong(self) -> bool:
        return any(name != str(self.card) for name in self.detected)


class Bench:
    def __init__(self, art: Art) -> None:
        self._art, self._reader = art, Reader()
        self._finder = CardFinder(Locator(), self._reader)
        self._rng = np.random.default_rng(0)

    def try_every_card(self, length_px: int, tilt_degrees: tuple[float, float], clean: bool = False) -> list[Trial]:
        trials = []
        for card, face in (each for deck in self._art.decks for each in deck.faces.items()):
            stage = self._lay(card, face, length_px, self._rng.uniform(*tilt_degrees), self._rng)
            bgr = cv2.cvtColor(stage.pixels, cv2.COLOR_BGRA2BGR) if clean else photograph(stage.pixels, self._rng, 0.6)
            (reading,) = self._reader.read(bgr, [stage.laid[0].quad])
            trials.append(Trial(card, [each.name for each in self._finder.find(bgr)], reading))
        return trials

    def _lay(self, card: Card, face: Image, length_px: int, tilt_degrees: float, rng: Generator) -> Stage:
        stage = Stage(2 * length_px, length_px, math.radians(tilt_degrees), any_angle(rng), rng)
        stage.spread(pick(self._art.surfaces, rng))
        stage.lay_card(Sprite(face), card, 0j, 0)
        return stage


def run(data: Path | None) -> None:
    bench = Bench(drawn_art(0, decks=2) if data is None else load_art(data / "test"))
    print(f"Unseen {'drawn' if data is None else 'photographed'} decks, in simulated views")
    _show("clean light, 120 px", bench.try_every_card(120, (0, 0), clean=True))
    print(" Varied light, glare, shadows, blur and noise; tilted up to 35 degrees")
    by_size = {px: bench.try_every_card(px, (0, 35)) for px in LENGTHS_PX}
    for px, trials in by_size.items():
        _show(f"{px} px long", trials)
    _show("90 px or more", [trial for px, trials in by_size.items() if px >= 90 for trial in trials])
    print(" The same at 120 px")
    for tilt in TILTS_DEGREES:
        _show(f"tilted {tilt} degrees", bench.try_every_card(120, (tilt, tilt)))
    print(" The reader's confidence, over all sizes and at 30 and 40 px, where many cards cannot be read")
    tiny = [trial for px in (30, 40) for trial in bench.try_every_card(px, (0, 35))]
    _show_confidence([*tiny, *(trial for trials in by_size.values() for trial in trials)])


def _show(condition: str, trials: Sequence[Trial]) -> None:
    right, wrong = sum(trial.right for trial in trials), sum(trial.wrong for trial in trials)
    print(f"  {condition:20} {right:4} of {len(trials):4} right ({right / len(trials):6.1%}), {wrong} wrong")


def _show_confidence(trials: Sequence[Trial]) -> None:
    for low, high in pairwise(_CONFIDENCE_BANDS):
        if band := [trial for trial in trials if low <= trial.reading.confidence < high]:
            said = np.mean([trial.reading.confidence for trial in band])
            right = np.mean([trial.reading.card == trial.card for trial in band])
            print(f"  {low:.2f} to {high:.2f}: {len(band):4} cards, mean confidence {said:6.1%}, right {right:6.1%}")
