"""Maps high-dynamic-range video, which phones record by default, to ordinary sRGB (ITU-R BT.2100 and BT.2408)."""

import cv2
import numpy as np

from referee.common.pixels import Floats, Image

_PQ, _HLG = 16, 18
HDR_TRANSFERS = (_PQ, _HLG)

_PAPER_WHITE_NITS = 203.0
_KNEE = 0.75
"""Light above this share of paper white is squeezed instead of clipped, so that a brightly lit card keeps its print."""
_STEPS = 65535
_BT2020_TO_BT709_BGR = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])


class ToneMap:
    """Its exposure is set once, from a video's first picture, so that it never flickers."""

    def __init__(self, first: Image, transfer: int) -> None:
        signal = np.linspace(0, 1, 256)
        nits = _pq_nits(signal) if transfer == _PQ else _hlg_nits(signal)
        brightest_nits = nits[int(np.percentile(first[::8, ::8, 1], 98))]
        light = nits / max(_PAPER_WHITE_NITS, brightest_nits / _KNEE)
        excess = np.maximum(light - _KNEE, 0)
        squeezed = np.minimum(light, _KNEE) + excess / (1 + excess / (1 - _KNEE))
        self._to_linear = np.round(squeezed * _STEPS).astype(np.uint16)
        self._to_gamma = np.round(np.linspace(0, 1, _STEPS + 1) ** (1 / 2.4) * 255).astype(np.uint8)

    def __call__(self, image: Image) -> Image:
        linear = cv2.transform(cv2.LUT(image, self._to_linear), _BT2020_TO_BT709_BGR)
        return cv2.LUT(linear, self._to_gamma)


def _pq_nits(signal: Floats) -> Floats:
    power = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)


def _hlg_nits(signal: Floats) -> Floats:
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return np.asarray(1000 * scene**1.2)
