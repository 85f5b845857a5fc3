"""Telling a mirrored picture from its cards, whose print runs backwards."""

from collections.abc import Sequence

import numpy as np

from referee.pixels import Floats, Image
from referee.vision.reader import Reader

_LEAST_CARDS = 3
_LEAST_LOG_ODDS, _LEAST_EACH = 8.0, 0.8
"""Over all the cards together, and for each. Few cameras mirror, so weak evidence leaves the picture as it is."""


def is_mirrored(reader: Reader, bgr: Image, faces: Sequence[Floats]) -> bool:
    """Each face is read both ways round. With four indices only the letters differ, and one reading says little."""
    if len(faces) < _LEAST_CARDS:
        return False
    readings = reader.read(bgr, [quad[order] for quad in faces for order in ([0, 1, 2, 3], [1, 0, 3, 2])])
    chances = np.clip([reading.mirrored for reading in readings], 1e-3, 1 - 1e-3)
    as_seen, turned_round = np.log(chances / (1 - chances)).reshape(-1, 2).T
    return bool(np.sum(as_seen - turned_round) > max(_LEAST_LOG_ODDS, _LEAST_EACH * len(faces)))
