"""Real photographs with boxes round their cards, as listed in a `boxes.jsonl` beside them."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.common.errors import RefereeError
from referee.common.pixels import Image

_VALIDATION_EVERY = 3
_SCENERY_PX = 640


@dataclass(frozen=True)
class BoxedPhoto:
    path: Path
    ranks: list[str]
    boxes_xyxy: list[list[int]]
    for_validation: bool

    def read(self) -> Image:
        bgr = cv2.imdecode(np.fromfile(self.path, np.uint8), cv2.IMREAD_COLOR)
        if bgr is None:
            raise RefereeError(f"{self.path} is not a picture.")
        return bgr


def list_photos(folder: Path) -> list[BoxedPhoto]:
    """A third are kept for validation, in runs of ten, because neighbours often show the same scene."""
    listing = folder / "boxes.jsonl"
    if not listing.exists():
        return []
    try:
        rows = [json.loads(line) for line in listing.read_text("utf-8-sig").splitlines() if line.strip()]
        return [
            BoxedPhoto(
                folder / row["image"],
                [card["rank"] for card in row["cards"]],
                [card["xyxy"] for card in row["cards"]],
                number // 10 % _VALIDATION_EVERY == 0,
            )
            for number, row in enumerate(rows)
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise RefereeError(f"{listing} is not a list of photographs with their cards' ranks and boxes.") from error


def without_cards(photo: BoxedPhoto) -> Image:
    """The room alone: each card's box is filled with the mirror image of what lies around it."""
    bgr = photo.read()
    boxes = [
        [max(0, left - 6), max(0, top - 6), right + 6, bottom + 6] for left, top, right, bottom in photo.boxes_xyxy
    ]
    cards = np.zeros(bgr.shape[:2], np.uint8)
    for left, top, right, bottom in boxes:
        cards[top:bottom, left:right] = 1
    if cards.all():
        return np.zeros_like(bgr)
    _, labels = cv2.distanceTransformWithLabels(cards, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    nearest = np.argwhere(cards == 0)[labels[cards == 1].astype(int) - 1]
    mirrored = np.clip(2 * nearest - np.argwhere(cards), 0, np.subtract(cards.shape, 1))
    source = np.where(cards[tuple(mirrored.T)][:, None], nearest, mirrored)
    bgr[cards == 1] = bgr[tuple(source.T)]
    shrink = min(1.0, _SCENERY_PX / max(cards.shape))
    return cv2.resize(bgr, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
