"""Reads a live network stream, such as a phone's camera app serves."""

from collections.abc import Iterator
from typing import Any

import av

from referee.errors import RefereeError
from referee.source.addresses import redact
from referee.source.ahead import Ahead
from referee.source.base import Frame, LiveSource
from referee.source.convert import MAX_VIDEO_PIXELS, Converter, refuse_oversized

_OPEN_TIMEOUT_S, _READ_TIMEOUT_S = 8.0, 3.0
_PACKETS = 120
_LATE_PICTURE_S, _LATE_PACKET_S = 0.15, 1.5
"""MJPEG can skip any picture. Other codecs must then wait for a key frame, so they are given longer."""
_OPTIONS = {
    "rtsp_transport": "tcp",  # lost UDP packets smear the picture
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
        self._arrivals = self._arrivals or Ahead(((self._now(), p) for p in self._container.demux(stream)), _PACKETS)
        try:
            for t, packet in self._arrivals:
                late = self._now() - t > (_LATE_PACKET_S if self.repeats_when_still else _LATE_PICTURE_S)
                skipping = late or (skipping and not packet.is_keyframe)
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
            self._container = av.open(
                self._url, options=_OPTIONS, timeout=(_OPEN_TIMEOUT_S, _READ_TIMEOUT_S), metadata_errors="replace"
            )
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

    def _check(self) -> None:
        streams = self._container.streams.video
        if not streams or streams[0].codec_context is None:
            raise RefereeError(f"The stream at {self.name} has no video that can be read.")
        if self._container.duration or self._container.format.name == "hls":
            raise RefereeError(
                f"{self.name} serves a recording or a delayed broadcast, not a live picture. "
                "Use the camera's MJPEG or RTSP address, or save the video and give its file."
            )
        refuse_oversized(f"The stream at {self.name}", streams[0].width, streams[0].height)
        streams[0].codec_context.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}
        self.repeats_when_still = not streams[0].codec_context.codec.intra_only


def _pictures_in(packet: "av.Packet[Any]") -> list[av.VideoFrame]:
    try:
        return [frame for frame in packet.decode() if isinstance(frame, av.VideoFrame) and not frame.is_corrupt]
    except av.InvalidDataError:
        return []
