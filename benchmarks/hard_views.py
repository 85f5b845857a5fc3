"""The two networks on generated lessons, which are far harsher than most photographs."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.pixels import Floats
from referee.learning.training import crops
from referee.learning.training.camera import photograph
from referee.learning.training.props import Props
from referee.learning.training.scenes import set_scene
from referee.vision.locator import Locator
from referee.vision.reader import CROP_CORNERS, Reader, Reading

_CORNER_ERROR_PX = 2.5


@dataclass(frozen=True)
class ReaderMarks:
    readings: list[Reading]
    labels: Floats

    def where(self, column: int) -> list[tuple[Reading, Floats]]:
        return [(reading, label) for reading, label in zip(self.readings, self.labels, strict=True) if label[column]]

    def naming(self) -> tuple[Floats, Floats]:
        """For each face: whether it was named right, and with what confidence."""
        faces = self.where(crops.LEGIBLE)
        right = [each.scores.argmax() == label[crops.SUIT] * 13 + label[crops.RANK] for each, label in faces]
        return np.array(right, float), np.array([each.scores.max() for each, _ in faces])

    def covered_right(self) -> float:
        return float(
            np.mean([(each.covered > 0.5) == (label[crops.COVERED] > 0.5) for each, label in self.where(crops.PLACED)])
        )

    def __str__(self) -> str:
        right, confidence = self.naming()
        kinds = np.argmax([(each.face, each.back, 1 - each.face - each.back) for each in self.readings], axis=1)
        true_corners = CROP_CORNERS + crops.SPARE_PX
        error_px = np.mean([np.hypot(*(each.corners - true_corners).T) for each, _ in self.where(crops.PLACED)])
        return (
            f"named {right.mean():.1%} at a mean confidence of {confidence.mean():.1%}, "
            f"{right[confidence > 0.95].mean():.1%} of those above 0.95; "
            f"face/back/no card {np.mean(kinds == self.labels[:, crops.KIND]):.1%}, "
            f"covered {self.covered_right():.1%}, corners off by {error_px:.1f} px"
        )


def mark_reader(reader: Reader, props: Props, count: int) -> ReaderMarks:
    """From outlines that are a little wrong."""
    rng, readings, labels = np.random.default_rng(0), [], []
    for _ in range(count):
        picture, label = crops.draw_crop(props, rng)
        readings += reader.read(picture, [CROP_CORNERS + crops.SPARE_PX + rng.normal(0, _CORNER_ERROR_PX, (4, 2))])
        labels.append(label)
    return ReaderMarks(readings, np.stack(labels))


def mark_arms(locator: Locator, props: Props, count: int) -> str:
    rng = np.random.default_rng(0)
    on_arms, off_arms = [], []
    for _ in range(count):
        stage = set_scene(props, rng)
        prediction = locator.predict(photograph(stage.pixels, rng, 0.6))
        true = cv2.resize((stage.arm > 0).astype(np.float32), prediction.arm.shape, interpolation=cv2.INTER_AREA)
        on_arms += list(prediction.arm[true > 0.5] > 0.3)
        off_arms += list(prediction.arm[cv2.dilate(true, None) == 0] > 0.3)  # type: ignore[call-overload]
    return f"{np.mean(on_arms):.1%} of the cells under arms found, {np.mean(off_arms):.2%} of the others taken for one"
