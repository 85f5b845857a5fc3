"""What to fix in the set-up, in words that a player can act on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.pixels import Floats, Image
from referee.table.cards import SURE
from referee.table.plane import fit_plane, stretch_px_per_mm
from referee.table.sizes import CARD_LENGTH_MM
from referee.vision.reader import straighten

HARD_TO_READ = "These cards are hard to read. A grown-up can teach me this deck."
_MAX_TILT_DEG = 65.0
"""A laptop's own camera, from the end of the table, is tilted up to about 63 degrees."""
_MIN_CARD_PX = 70.0
_MIN_PAPER = 60.0
_MIN_SHARPNESS = 0.2
_NO_CARDS = "I cannot see any cards. Point the camera down at the table, or tip a laptop's lid forward, and deal."
_NO_ROWS = "I cannot see all of both rows. Deal them, or move the camera until both are in the picture."
_NO_MIDDLE = "I cannot see the middle. Deal two cards between the side piles, and point the camera down at them."
_FEW_CARDS = "I can make out only a card or two. If both rows are dealt, raise the camera and aim it between them."


@dataclass(frozen=True)
class Face:
    """A face-up card that lies still and clear."""

    corners_px: Floats
    confidence: float


def advise(picture: Image, faces: Sequence[Face], in_view: bool, is_speed: bool) -> tuple[str, ...]:
    """`in_view` is whether both rows are, or Speed's piles."""
    advice = []
    crops = [straighten(picture, face.corners_px)[14:-14, 10:-10] for face in faces]
    paper = (
        np.median([np.percentile(crop.max(axis=2), 80) for crop in crops])
        if crops
        else np.percentile(picture[::16, ::16], 99)
    )
    if paper < _MIN_PAPER:
        advice.append("It is too dark. Turn on a lamp beside the table.")
    if len(faces) >= 3:
        advice += _about_the_view(faces)
        doubtful = [crop for crop, face in zip(crops, faces, strict=True) if face.confidence < SURE]
        if any(_has_glare(crop, float(paper)) for crop in crops) or any(map(_is_washed_out, doubtful)):
            advice.append("There is glare on the cards. Move the lamp to one side, or away from the camera.")
        if not advice and np.median([_sharpness(crop) for crop in crops]) < _MIN_SHARPNESS:
            advice.append("The picture is out of focus. Focus the camera on the cards, and wipe its lens.")
        if not advice and len(doubtful) >= 3:
            advice.append(HARD_TO_READ)
        if not in_view:
            advice.append(_NO_MIDDLE if is_speed else _NO_ROWS)
    elif not advice and not in_view:
        advice.append(_NO_MIDDLE if is_speed else _FEW_CARDS if faces else _NO_CARDS)
    return tuple(advice)


def _about_the_view(faces: Sequence[Face]) -> list[str]:
    to_picture = np.linalg.inv(fit_plane(np.array([face.corners_px for face in faces], float)))
    most, least = stretch_px_per_mm(to_picture, np.zeros(2))
    if math.degrees(math.acos(least / most)) > _MAX_TILT_DEG:
        return ["The camera is too low. Stand it on a box or some books, so that it looks down on the cards."]
    if least * CARD_LENGTH_MM < _MIN_CARD_PX:
        return ["The cards look too small. Bring the camera closer, or more above them."]
    return []


def _has_glare(crop: Image, paper: float) -> bool:
    return paper < 235 and float(np.mean(crop.min(axis=2) > 250)) > 0.08


def _is_washed_out(crop: Image) -> bool:
    return float(np.mean(crop.min(axis=2) > 250)) > 0.5


def _sharpness(crop: Image) -> float:
    """The steepest edges of the print, as a share of its contrast for each pixel."""
    grey = crop[..., 1].astype(np.float32)
    slopes = np.hypot(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1)) / 8
    return float(np.percentile(slopes, 99.5) / (np.ptp(grey) + 1))
