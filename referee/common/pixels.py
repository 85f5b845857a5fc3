"""Names for the arrays that pass between stages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]
"""Height x width x channels, 8 bits, in OpenCV's BGR or BGRA order."""

Floats: TypeAlias = NDArray[np.floating[Any]]

Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


def size_of(picture: Image) -> tuple[int, int]:
    """Width and height."""
    return picture.shape[1], picture.shape[0]


def overlap(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
