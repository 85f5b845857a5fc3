"""Turns decoded video frames into upright BGR pictures of at most 1080p."""

import threading
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.sources.hdr import HDR_TRANSFERS, ToneMap

MAX_VIDEO_PIXELS = 8192 * 4320
"""8K. The decoder's own memory grows with the picture, so anything larger is refused."""
WORKING_PIXELS = 1920 * 1088


def refuse_oversized(name: str, width: int, height: int) -> None:
    if width * height > MAX_VIDEO_PIXELS:
        raise RefereeError(f"{name} is {width} x {height}, and the limit is 8K (8192 x 4320). Use a smaller size.")


class Converter:
    """Converts every frame of one video to the size and the way up of its first."""

    def __init__(self, first: VideoFrame, pixel_aspect: Fraction | None) -> None:
        width, height = first.width * float(pixel_aspect or 1), first.height
        scale = min(1.0, (WORKING_PIXELS / (width * height)) ** 0.5)
        if scale < 1:
            scale = min(scale, 1920 / max(width, height))
        self._size = (max(1, round(width * scale)), max(1, round(height * scale)))
        self._wider_by = first.width - first.height
        self._transposed, self._flip = _orientation(first)
        self._scaler, self._colorer = VideoReformatter(), VideoReformatter()
        self._lock = threading.Lock()
        self._tone_map = None
        if first.color_trc in HDR_TRANSFERS:
            self._tone_map = ToneMap(self._as_bgr(self._scaled(first)), first.color_trc)

    def deferred(self, frame: VideoFrame) -> Callable[[], Image]:
        """Scaling is not put off, so that a queue of 4K frames holds no more memory than one of 1080p."""
        return partial(self._convert, self._scaled(frame))

    def _is_turned(self, frame: VideoFrame) -> bool:
        """A phone that is turned part-way swaps its picture's width and height."""
        return (frame.width - frame.height) * self._wider_by < 0

    def _scaled(self, frame: VideoFrame) -> VideoFrame:
        width, height = self._size[::-1] if self._is_turned(frame) else self._size
        if (frame.width, frame.height) == (width, height):
            return frame
        eight_bit = "yuv420p" if frame.format.name == "yuv420p10le" else None
        return self._scaler.reformat(frame, width, height, eight_bit, interpolation="AREA", threads=1)

    def _as_bgr(self, frame: VideoFrame) -> Image:
        with self._lock:
            return np.ascontiguousarray(self._colorer.reformat(frame, format="bgr24", threads=1).to_ndarray())

    def _convert(self, frame: VideoFrame) -> Image:
        image = self._as_bgr(frame)
        if image.shape[1::-1] != self._size:  # Either way round will do: the cards show which way it went.
            image = cv2.rotate(image, cv2.ROTATE_90_COUNTERCLOCKWISE)
        if self._tone_map:
            image = self._tone_map(image)
        if self._transposed:
            image = cv2.transpose(image)
        return image if self._flip is None else cv2.flip(image, self._flip)


def _orientation(frame: VideoFrame) -> tuple[bool, int | None]:
    """Whether to transpose, and then OpenCV's flip code. `frame.rotation` alone takes a mirror for a half turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, None
    a, b, _, c, d, *_ = np.frombuffer(bytes(matrix), np.int32).tolist()
    transposed = abs(b) > abs(a)
    across, down = (c, b) if transposed else (a, d)
    return transposed, {(True, False): 1, (False, True): 0, (True, True): -1}.get((across < 0, down < 0))
