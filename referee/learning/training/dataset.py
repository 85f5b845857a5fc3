"""Generated scenes as a standard Ultralytics data set of oriented boxes."""

import json
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from referee.common.errors import RefereeError
from referee.learning.training.camera import photograph
from referee.learning.training.materials import Materials
from referee.learning.training.scenes import SCENE_PX, set_scene, topness
from referee.learning.training.stage import Stage
from referee.rules.cards import DECK, JOKER

PICTURE_PX = 640
CLASSES = [*map(str, DECK), "back", str(JOKER)]

_VALIDATION_EVERY = 10
_RENEW_EVERY = 5


def write_dataset(folder: Path, materials: Materials, count: int, seed: int, advance: Callable[[int], None]) -> Path:
    """Write `count` scenes, and last of all the `data.yaml` that describes them, whose path this gives."""
    if folder.exists() and any(folder.iterdir()):
        raise RefereeError(f"{folder} is not empty. Name a new folder, so that nothing is replaced.")
    rng = np.random.default_rng(seed)
    props = materials.props(rng)
    description = folder / "data.yaml"
    try:
        for number in range(count):
            if number % _RENEW_EVERY == _RENEW_EVERY - 1:
                props.renew(rng)
            stage = set_scene(props, rng, PICTURE_PX / SCENE_PX)
            picture = cv2.imencode(".jpg", photograph(stage.pixels, rng))[1].tobytes()
            split = "train" if number % _VALIDATION_EVERY else "val"
            _write(folder / "images" / split / f"{number:06d}.jpg", picture)
            _write(folder / "labels" / split / f"{number:06d}.txt", _labels(stage).encode())
            advance(number + 1)
        _write(description, f"train: images/train\nval: images/val\nnames: {json.dumps(CLASSES)}\n".encode())
    except OSError as error:
        raise RefereeError(f"The data set cannot be written in {folder}: {error.strerror}.") from error
    return description


def _labels(stage: Stage) -> str:
    """A line for each top card: its class, then its four corners as shares of the picture."""
    lines = []
    for laid, seen in zip(stage.laid, stage.visibility(), strict=True):
        if topness(laid, seen) >= 0.5 and (laid.card or not laid.face_up):
            corners = np.clip((laid.quad + 0.5) / stage.size_px, 0, 1)  # Ultralytics refuses any outside the picture.
            kind = CLASSES.index(str(laid.card or "back"))
            lines.append(" ".join([str(kind), *(f"{share:.5f}" for share in corners.ravel())]) + "\n")
    return "".join(lines)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
