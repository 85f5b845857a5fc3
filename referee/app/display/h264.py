"""Writing pictures as H.264, the video that every browser and phone plays."""

from fractions import Fraction

import av
import cv2
from av.container import OutputContainer

from referee.common.pixels import Image

_TICKS_PER_S = 1000


def shrink(image: Image, longest_px: int) -> Image:
    """No longer than `longest_px`, with the even sides that H.264 needs."""
    height, width = image.shape[:2]
    scale = min(1.0, longest_px / max(height, width))
    size = (max(2, int(width * scale) // 2 * 2), max(2, int(height * scale) // 2 * 2))
    return image if size == (width, height) else cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


class H264Track:
    """The picture track of a file. Frames keep their true times, and are all scaled to the size of `first`."""

    def __init__(self, container: OutputContainer, first: Image, options: dict[str, str], threads: int = 1) -> None:
        self._container = container
        # With `zerolatency`, x264 would count a limit on the bit rate in frames, as if there were 30 in every second.
        options = options | {"x264-params": "force-cfr=0"}
        self._stream = container.add_stream("libx264", rate=30, options=options)
        assert isinstance(self._stream, av.VideoStream)
        self._codec = self._stream.codec_context
        self._codec.height, self._codec.width = first.shape[:2]
        self._codec.pix_fmt = "yuv420p"
        self._codec.time_base = Fraction(1, _TICKS_PER_S)
        self._codec.thread_count, self._codec.thread_type = threads, "AUTO"
        # OpenCV converts with BT.601. Untagged, players would take an HD picture for BT.709 and shift its colours.
        self._codec.colorspace = av.video.reformatter.Colorspace.ITU601
        self._last_tick = -1

    def write(self, t: float, image: Image) -> bool:
        """False for a picture that is no later than the last, and so is left out."""
        tick = round(t * _TICKS_PER_S)
        if tick <= self._last_tick:
            return False
        self._last_tick = tick
        if image.shape[:2] != (self._codec.height, self._codec.width):
            image = cv2.resize(image, (self._codec.width, self._codec.height))
        planes: Image = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
        frame.pts, frame.time_base = tick, self._codec.time_base
        self._encode(frame)
        return True

    def finish(self) -> None:
        self._encode(None)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        assert isinstance(self._stream, av.VideoStream)
        self._container.mux(self._stream.encode(frame))
