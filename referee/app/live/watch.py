"""Tells a working camera from one that is lost, frozen or black."""

import time
from collections.abc import Callable

import cv2
import numpy as np

from referee.common.pixels import Image

LOST = "I have lost the camera. Check its cable or its network."
FROZEN = "The camera's picture has frozen."
BLACK = "The camera's picture is black. Check its cover, and the light."

BLIND_S = 1.5
"""With no usable frame for this long, the players are told. A shorter gap is a hiccup, not worth a word."""
_WARM_UP_S = 2.0
_BLACK_LEVEL = 20
_NOISY_STILL_S, _QUIET_STILL_S = 4.5, 20.0
"""How long one picture may repeat on a still table. A sensor's noise never does, but H.264 repeats a picture until its
next key frame, and a webcam app may have decoded it on the way."""
_NOISY_FRAMES = 10
_CHANGED_LEVEL = 40
_MOVING_SHARE, _JUMP_SHARE = 0.003, 0.02
"""Of the picture: what a moving hand changes in a frame, and more than one that is just coming in can."""


class Watch:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.jumps = 0
        """How often a repeated picture turned out to have been frozen, though that was never said."""
        self._clock = clock
        self._previous: Image | None = None
        self._usable_at = self._changed_at = clock() + _WARM_UP_S
        self._noisy_frames = self._moving_frames = 0
        self._repeating = False
        self._fault = LOST

    def usable(self, image: Image) -> bool:
        """False for a picture that says nothing about the table as it is now."""
        now, previous = self._clock(), self._previous
        if np.percentile(image[::16, ::16], 99) < _BLACK_LEVEL:
            self._fault = BLACK
            return False
        self._previous = image
        if previous is None or previous.shape != image.shape:
            self._changed_at = now
        elif cv2.norm(previous, image, cv2.NORM_INF):
            self._note_change(cv2.absdiff(previous[::8, ::8, 1], image[::8, ::8, 1]), now)
        # An unplugged camera can go on returning its last frame (opencv#14044).
        elif now - self._changed_at >= self._longest_repeat_s():
            self._fault = FROZEN
            return False
        else:
            self._repeating = True
        self._usable_at, self._fault = now, LOST
        return True

    def _note_change(self, change: Image, now: float) -> None:
        moved = change > _CHANGED_LEVEL
        if self._repeating and now - self._changed_at > BLIND_S and moved.mean() > _JUMP_SHARE:
            self.jumps += 1
        # A hand that leaves the picture is moving at its edge in one frame, and gone in the next.
        down, across = (side // 6 for side in moved.shape)
        is_moving = moved[down : -down or None, across : -across or None].sum() > _MOVING_SHARE * moved.size
        is_noisy = np.count_nonzero(change) > change.size / 2 and not self._repeating
        self._moving_frames = self._moving_frames + 1 if is_moving else 0
        self._noisy_frames = self._noisy_frames + 1 if is_noisy else 0
        self._changed_at, self._repeating = now, False

    def _longest_repeat_s(self) -> float:
        if self._moving_frames > 1:  # no hand stops dead
            return 0.0
        return _NOISY_STILL_S if self._noisy_frames >= _NOISY_FRAMES else _QUIET_STILL_S

    def lost(self) -> None:
        self._fault = LOST

    @property
    def blind_s(self) -> float:
        return self._clock() - self._usable_at

    @property
    def trouble(self) -> str | None:
        return self._fault if self.blind_s > BLIND_S else None
