"""Drawing detections on their photograph."""

import cv2
import numpy as np

from referee.common.pixels import Image
from referee.vision.finder import Detection
from referee.vision.quads import length_px

_MARK, _INK = (0, 215, 255), (0, 0, 0)


def annotate(bgr: Image, detections: list[Detection]) -> Image:
    """A copy with each card outlined, named, and given its confidence."""
    marked = bgr.copy()
    for each in detections:
        scale = max(0.4, length_px(each.corners) / 260)
        stroke = max(1, round(1.6 * scale))
        cv2.polylines(marked, [np.rint(each.corners).astype(np.int32)], True, _MARK, stroke + 1, cv2.LINE_AA)
        text = f"{each.name} {each.confidence:.0%}"
        (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, stroke)
        x, y = np.rint(each.corners.mean(axis=0) + np.array([-width, height]) / 2).astype(int).tolist()
        cv2.rectangle(marked, (x - 3, y - height - 3), (x + width + 3, y + below), _MARK, cv2.FILLED)
        cv2.putText(marked, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, _INK, stroke, cv2.LINE_AA)
    return marked
