"""What a card is, given roughly where it is."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.rules.cards import DECK, JOKER, SUITS, Card
from referee.vision import taught
from referee.vision.close_up import close_up
from referee.vision.index import LETTERS, IndexReader
from referee.vision.network import Network, model_file, sigmoid, softmax
from referee.vision.quads import is_convex, length_px
from referee.vision.taught import TaughtDeck

CROP_SIZE = (112, 160)
"""Width and height of a straightened card with its margin, which shows what lies over or under it."""
CROP_CORNERS = np.array([[8, 12], [104, 12], [104, 148], [8, 148]], np.float32) - np.float32(0.5)

# What the network says about each crop.
RANK = slice(0, 13)
SUIT = slice(13, 17)
KIND = slice(17, 20)
FACE, BACK, NO_CARD = range(3)
COVERED, FINGERS, MIRRORED = 20, 21, 22
HIDING = slice(COVERED, MIRRORED + 1)
NUDGE = slice(23, 31)
JOKER_CHANCE = 31
OUTPUTS = 32
NUDGE_UNIT_PX = 8

PAPER_WINDOW = np.s_[14:148:4, 10:104:4]
PAPER_SHARE, PAPER_LEVEL = 0.93, 220
"""Whitening takes this share of the window to be no paler than the paper, and raises the paper to this level."""
PRINT_SHARE, PRINT_LEVEL = 0.995, 0.5
"""But white is taken to be at least this level of what is paler than this share: a black card's print."""

FIRST_OUTPUTS = 31
"""Decks learned with version 0.1 have only these."""
_COURTS = slice(10, 13)
_LEAST_COURT = 0.3
_CROP_CARD_PX = length_px(CROP_CORNERS)
LONGEST_WARPED_PX = _CROP_CARD_PX / 0.75
"""Warping a longer card would skip pixels, and with them the thin strokes of an index."""
_BATCH = 16


@dataclass(frozen=True, slots=True)
class Reading:
    scores: Floats
    """The chance of each card in `DECK`, given that this is a face and no joker."""
    face: float
    """The chance that the outline fits a card's face. With `back` it is under 1 by the chance of no card."""
    back: float
    covered: float
    """The chance that another card hides more than about 7% of it."""
    fingers: float
    """The share hidden by a hand, or by anything else that is no card."""
    mirrored: float
    corners: Floats
    """The outline, corrected. Reading again from it corrects it further."""
    joker: float = 0.0
    """The chance of a joker, given that this is a face."""
    letters: Floats = field(default_factory=lambda: np.zeros(len(LETTERS)))
    """The chance that it is a court with each of `index.LETTERS`, for `Language`."""
    is_taught: bool = False
    """It is from a deck that the user has taught."""

    @property
    def card(self) -> Card:
        return JOKER if self.joker > (1 - self.joker) * self.scores.max() else DECK[int(self.scores.argmax())]

    @property
    def confidence(self) -> float:
        """The chance that this is a face, and that `card` names it."""
        return self.face * max(self.joker, (1 - self.joker) * float(self.scores.max()))


class Reader:
    def __init__(
        self, model: Path | bytes | None = None, taught: Sequence[TaughtDeck] = (), folder: Path | None = None
    ) -> None:
        """`model` is a reader that was retrained for one deck. `folder` has other models than the built-in ones."""
        self._network = Network(model or model_file("reader", folder), OUTPUTS, FIRST_OUTPUTS)
        # A reader that has learned one deck knows what its letters mean.
        self._index = None if model else IndexReader(model_file("index", folder))
        self.taught = list(taught)

    @property
    def deck_in_use(self) -> str | None:
        """The taught deck that most of the latest faces were from."""
        return next((deck.name for deck in self.taught if deck.share > 0.5), None)

    def fork(self) -> Self:
        """One for another thread. What it reads does not sway which deck this one takes to be in use."""
        forked = copy(self)
        forked.taught = [replace(deck) for deck in self.taught]
        return forked

    def read(self, bgr: Image, quads: Sequence[Floats] | Floats) -> list[Reading]:
        """Read the card in each outline: 4 x 2, clockwise, starting with either short edge."""
        readings: list[Reading] = []
        for start in range(0, len(quads), _BATCH):
            batch = quads[start : start + _BATCH]
            crops = np.stack([whiten(straighten(bgr, quad)) for quad in batch])
            outputs, *features = self._network.all(crops)
            if self.taught:
                opinions = taught.opinions(self.taught, crops, features, softmax(outputs[:, KIND])[:, FACE])
                readings += map(_with_opinion, outputs, batch, opinions)
            else:
                readings += map(_interpret, outputs, batch)
        return [self._with_letter(each, bgr) for each in readings]

    def _with_letter(self, reading: Reading, bgr: Image) -> Reading:
        scores = reading.scores.reshape(len(SUITS), -1).copy()
        by_suit, court = scores[:, _COURTS].sum(axis=1), scores[:, _COURTS].sum()
        if (
            self._index is None
            or reading.is_taught
            or reading.face * court < _LEAST_COURT
            or not is_convex(reading.corners)
        ):
            return reading
        letters, ranks = self._index.read(bgr, reading.corners, scores[:, _COURTS].sum(axis=0) / court)
        scores[:, _COURTS] = np.outer(by_suit, ranks)
        return replace(reading, scores=scores.ravel(), letters=court * letters)


def straighten(bgr: Image, quad: Floats) -> Image:
    """The card upright in a picture of `CROP_SIZE`, with its corners on `CROP_CORNERS`."""
    quad = np.asarray(quad, np.float32)
    if length_px(quad) > LONGEST_WARPED_PX:
        near = close_up(bgr, quad, 1.1 * _CROP_CARD_PX, margin=0.25)
        bgr, quad = near.picture, near.into(quad)
    to_picture = cv2.getPerspectiveTransform(CROP_CORNERS, quad)
    return cv2.warpPerspective(bgr, to_picture, CROP_SIZE, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def whiten(crop: Image) -> Image:
    """Undo dim and coloured light in a straightened card, by taking its palest parts for white paper."""
    sample = crop[PAPER_WINDOW].reshape(-1, 3)
    ranks = [int(share * len(sample)) for share in (PAPER_SHARE, PRINT_SHARE)]
    paper, palest = np.partition(sample, ranks, axis=0)[ranks].astype(np.float32)
    paper = np.maximum(paper, max(0.4 * float(paper.max()), PRINT_LEVEL * float(palest.max()), 16.0))
    return cv2.transform(crop, np.diag(PAPER_LEVEL / paper))


def _with_opinion(output: Floats, quad: Floats, opinion: Floats) -> Reading:
    """The taught decks name the card as far as it is theirs, and the reader does for the rest."""
    output = output.copy()
    output[HIDING] += opinion[taught.HIDING]
    reading, other = _interpret(output, quad), float(opinion[taught.OTHER])
    faces = opinion[taught.FACES] + other * reading.face * (1 - reading.joker) * reading.scores + 1e-12
    joker = float(opinion[taught.JOKER]) + other * reading.face * reading.joker
    face, back = float(faces.sum()) + joker, float(opinion[taught.BACK]) + other * reading.back
    return replace(reading, scores=faces / faces.sum(), face=face, back=back, joker=joker / face, is_taught=other < 0.5)


def _interpret(output: Floats, quad: Floats) -> Reading:
    kinds = softmax(output[KIND])
    covered, fingers, mirrored = sigmoid(output[HIDING]).tolist()
    to_picture = cv2.getPerspectiveTransform(CROP_CORNERS, np.asarray(quad, np.float32))
    nudged = CROP_CORNERS + output[NUDGE].reshape(4, 2) * NUDGE_UNIT_PX
    return Reading(
        scores=np.outer(softmax(output[SUIT]), softmax(output[RANK])).ravel(),
        face=float(kinds[FACE]),
        back=float(kinds[BACK]),
        covered=covered,
        fingers=fingers,
        mirrored=mirrored,
        corners=cv2.perspectiveTransform(nudged[None], to_picture)[0],
        joker=float(sigmoid(output[JOKER_CHANCE])) if len(output) == OUTPUTS else 0.0,
    )
