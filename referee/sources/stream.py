"""Reads a live network stream, such as a phone's camera app serves."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import av
from av.container import InputContainer

from referee.common.errors import RefereeError
from referee.sources.addresses import redact
from referee.sources.ahead import Ahead
from referee.sources.base import Frame, LiveSource
from referee.sources.convert import MAX_VIDEO_PIXELS, Converter, refuse_oversized

_OPEN_TIMEOUT_S, _READ_TIMEOUT_S = 8.0, 3.0
_PACKETS = 120
_LATE_PICTURE_S, _LATE_PACKET_S = 0.15, 1.5
"""MJPEG can skip any picture. Other codecs must then wait for a key frame, so they are given longer."""
_OPTIONS = {
    # Lost UDP packets smear the picture. Where a camera offers nothing else, only its own are let in.
    "rtsp_flags": "prefer_tcp+filter_src",
    "analyzeduration": "500000",  # microseconds spent probing, which the first frames would be late by
    "fpsprobesize": "0",
    "max_pixels": str(MAX_VIDEO_PIXELS),
}


class Stream(LiveSource):
    """Frames are timed as they arrive, since MJPEG streams carry no true timestamps."""

    def __init__(self, url: str) -> None:
        self.name = redact(url)
        self._url = url.strip()
        self._arrivals: Ahead[tuple[float, av.Packet[Any]]] | None = None
        self._first_picture_s: float | None = None
        self._connect()

    def __iter__(self) -> Iterator[Frame]:
        """Packets are received on a second thread, so that slow decoding skips some and never lets them pile up."""
        converter, stream, skipping = None, self._container.streams.video[0], False
        intra_only = stream.codec_context.codec.intra_only
        self._arrivals = self._arrivals or Ahead(((self._now(), p) for p in self._container.demux(stream)), _PACKETS)
        try:
            for t, packet in self._arrivals:
                late = self._now() - t > (_LATE_PICTURE_S if intra_only else _LATE_PACKET_S)
                skipping = late or (skipping and not packet.is_keyframe)
                if skipping and self._first_picture_s is not None:
                    self.skipped_t = t - self._first_picture_s
                for picture in () if skipping else _pictures_in(packet):
                    converter = converter or Converter(picture, stream.sample_aspect_ratio)
                    self._first_picture_s = t if self._first_picture_s is None else self._first_picture_s
                    yield Frame(t - self._first_picture_s, converter.deferred(picture))
        except (av.FFmpegError, OSError):
            return

    def reconnect(self) -> None:
        self.close()
        self._connect()

    def close(self) -> None:
        if self._arrivals:
            self._arrivals.close()
        self._arrivals = None
        self._container.close()

    def _connect(self) -> None:
        try:
            self._container = self._open()
        except (av.FFmpegError, OSError) as error:
            # The error's own text quotes the whole URL, so only its reason is passed on.
            reason = "no answer" if isinstance(error, av.ExitError) else error.strerror
            raise RefereeError(
                f"Cannot open the stream at {self.name}: {reason}. Check that the camera is on and on this network, "
                "and that the address and password are those of the video itself."
            ) from None
        try:
            self._check()
        except RefereeError:
            self.close()
            raise

    def _open(self) -> InputContainer:
        timeout_s = (_OPEN_TIMEOUT_S, _READ_TIMEOUT_S)
        open_as = partial(av.open, self._url, "r", options=_OPTIONS, timeout=timeout_s, metadata_errors="replace")
        try:
            return open_as()
        except av.InvalidDataError:
            # FFmpeg's multipart reader wants a boundary before the first picture, and ESP32 cameras send none.
            # Its reader of bare MJPEG passes over whatever lies between the pictures.
            return open_as("mjpeg")

    def _check(self) -> None:
        streams, kind = self._container.streams.video, self._container.format.name
        if not streams or streams[0].codec_context is None or (kind == "mjpeg" and not streams[0].width):
            raise RefereeError(
                f"The stream at {self.name} has no video that can be read. "
                "Give the address of the video itself, not of the camera's web page."
            )
        if kind.endswith("_pipe") and (self._container.size or 0) > 0:
            raise RefereeError(f"{self.name} serves one photo, not a stream. Use the camera's MJPEG or RTSP address.")
        if self._container.duration or kind == "hls":
            raise RefereeError(
                f"{self.name} serves a recording or a delayed broadcast, not a live picture. "
                "Use the camera's MJPEG or RTSP address, or save the video and give its file."
            )
        refuse_oversized(f"The stream at {self.name}", streams[0].width, streams[0].height)
        streams[0].codec_context.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}


def _pictures_in(packet: "av.Packet[Any]") -> list[av.VideoFrame]:
    try:
        return [frame for frame in packet.decode() if isinstance(frame, av.VideoFrame) and not frame.is_corrupt]
    except av.InvalidDataError:
        return []
