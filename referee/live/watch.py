"""Tells a working camera from one that is lost, frozen or black."""

import time
from collections.abc import Callable

import cv2
import numpy as np

from referee.pixels import Image

LOST = "I have lost the camera. Check its cable or its network."
FROZEN = "The camera's picture has frozen."
BLACK = "The camera's picture is black. Check its cover, and the light."

BLIND_S = 1.5
"""With no usable frame for this long, the players are told. A shorter gap is a hiccup, not worth a word."""
_WARM_UP_S = 2.0
_STILL_S = 6.0
"""How long compressed video may repeat one picture. Cameras send a fresh key frame well within this."""
_BLACK_LEVEL = 20


class Watch:
    def __init__(self, repeats_when_still: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self._repeats_for_s = _STILL_S if repeats_when_still else 0.0
        self._clock = clock
        self._previous: Image | None = None
        self._usable_at = self._changed_at = clock() + _WARM_UP_S
        self._fault = LOST

    def usable(self, image: Image) -> bool:
        """False for a picture that says nothing about the table as it is now."""
        now, previous = self._clock(), self._previous
        if np.percentile(image[::16, ::16], 99) < _BLACK_LEVEL:
            self._fault = BLACK
            return False
        self._previous = image
        # An unplugged camera can go on returning its last frame (opencv#14044).
        if previous is None or previous.shape != image.shape or cv2.norm(previous, image, cv2.NORM_INF):
            self._changed_at = now
        elif now - self._changed_at >= self._repeats_for_s:
            self._fault = FROZEN
            return False
        self._usable_at, self._fault = now, LOST
        return True

    def lost(self) -> None:
        self._fault = LOST

    @property
    def blind_s(self) -> float:
        return self._clock() - self._usable_at

    @property
    def trouble(self) -> str | None:
        return self._fault if self.blind_s > BLIND_S else None
