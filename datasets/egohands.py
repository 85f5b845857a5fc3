"""Cut the real hands of EgoHands into an art folder: python datasets/egohands.py STILLS ART

STILLS holds NAME.jpg beside NAME.mask.png, where 1 and 2 are the wearer's hands, and 3 and 4 the other player's.
"""

import math
from pathlib import Path

import cv2
import numpy as np
import typer

from referee.common.pixels import Image

LEAST_LENGTH_PX, LEAST_LEVEL = 70, 55


def main(stills: Path, art: Path) -> None:
    (art / "hands").mkdir(parents=True, exist_ok=True)
    for path in sorted(stills.glob("*.jpg")):
        photo, masks = cv2.imread(str(path)), cv2.imread(str(path.with_suffix(".mask.png")), cv2.IMREAD_GRAYSCALE)
        assert photo is not None and masks is not None, f"{path} or its mask is not a picture"
        for number in range(1, 5):
            hand = _fingers_left(photo, (masks == number).astype(np.uint8) * 255, wrist_below=number < 3)
            if hand is not None:
                cv2.imwrite(str(art / "hands" / f"ego-{path.stem}-{number}.png"), hand)


def _fingers_left(photo: Image, mask: Image, wrist_below: bool) -> Image | None:
    """None unless the hand is well lit, in one piece, and long enough to show which way it points."""
    points = np.argwhere(mask)[:, ::-1].astype(np.float32)
    if len(points) < 1500 or cv2.connectedComponents(mask)[0] != 2 or photo[mask > 0].mean() < LEAST_LEVEL:
        return None
    (middle,), (axis, _), (along, across) = cv2.PCACompute2(points, np.empty(0))
    if along < 1.6 * across or abs(axis[1]) < 0.4 or mask[:, [0, -1]].any() or mask[0].any():
        return None
    axis *= 1 if (axis[1] > 0) == wrist_below else -1
    turning = cv2.getRotationMatrix2D(middle.tolist(), math.degrees(math.atan2(axis[1], axis[0])), 1)
    turning[:, 2] += 300 - middle
    edge = cv2.GaussianBlur(cv2.erode(mask, np.ones((3, 3), np.uint8)), (0, 0), 1)
    turned = cv2.warpAffine(np.dstack([photo, edge]), turning, (600, 600))
    left, top, width, height = cv2.boundingRect(turned[..., 3])
    hand = turned[top : top + height, left : left + round(0.88 * width)]
    has_wrist = np.count_nonzero(hand[:, -1, 3] > 127) > 0.25 * width
    return hand if width > max(LEAST_LENGTH_PX, 1.15 * height) and has_wrist else None


if __name__ == "__main__":
    typer.run(main)
