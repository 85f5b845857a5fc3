"""Names for the arrays that pass between stages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]
"""Height x width x channels, 8 bits, in OpenCV's BGR or BGRA order."""

Floats: TypeAlias = NDArray[np.floating[Any]]


def size_of(picture: Image) -> tuple[int, int]:
    """Width and height."""
    return picture.shape[1], picture.shape[0]
