"""Telling a mirrored picture from its cards, whose print runs backwards."""

from collections.abc import Sequence

import numpy as np

from referee.common.pixels import Floats, Image
from referee.vision.reader import Reader

_LEAST_CARDS = 3
_LEAST_LOG_ODDS, _LEAST_EACH = 5.0, 0.5
"""Over all the cards together, and for each. Few cameras mirror, so weak evidence leaves the picture as it is."""


def is_mirrored(reader: Reader, bgr: Image, faces: Sequence[Floats]) -> bool:
    return len(faces) >= _LEAST_CARDS and is_convincing(evidence(reader, bgr, faces))


def evidence(reader: Reader, bgr: Image, faces: Sequence[Floats]) -> Floats:
    """The log odds from each face, read both ways round. With four indices only the letters differ, so they are low."""
    readings = reader.read(bgr, [quad[order] for quad in faces for order in ([0, 1, 2, 3], [1, 0, 3, 2])])
    chances = np.clip([reading.mirrored for reading in readings], 1e-3, 1 - 1e-3)
    as_seen, turned_round = np.log(chances / (1 - chances)).reshape(-1, 2).T
    return np.asarray(as_seen - turned_round)


def is_convincing(log_odds: Floats) -> bool:
    return bool(log_odds.sum() > max(_LEAST_LOG_ODDS, _LEAST_EACH * len(log_odds)))
