"""Reads a video file with its true timestamps."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import av

from referee.common.errors import RefereeError
from referee.sources.ahead import Ahead
from referee.sources.base import Frame, Source
from referee.sources.convert import MAX_VIDEO_PIXELS, WORKING_PIXELS, Converter, refuse_oversized
from referee.sources.cuts import ends_inside_a_packet, lacks_its_end, whole_fragment_bytes
from referee.sources.files import require_readable

CUT_SHORT = "The video is cut short. It was refereed as far as it goes."
DAMAGED = "Part of the video is damaged, so some plays may be missing."

_FRAMES_AHEAD = 4
_MISSING_END_S = 0.5
"""A file whose frames end this long before its stated length was cut short."""
_UNKNOWN_FRAMES = 2**30
"""What an AVI gives as its length if its writer could not go back to fill that in."""
_PHOTO_BRANDS = ("heic", "heix", "mif1", "avif")
_BARE_FORMATS = ("h264", "hevc", "mjpeg", "mpjpeg")
"""They have no timestamps. FFmpeg gives each an average of 25 frames a second, whatever it states."""
_REORDERED_PICTURES = 4
"""The picture that was stored last is among this many that are shown last."""
_FIRST_YEAR = 2001
"""A camera whose clock was never set dates its videos 1904, 1970 or 2000."""
_LONGEST_GAP_S = 60.0
"""A longer jump in the timestamps, or one backwards, is the joint between two recordings."""
_JOINT_S = 3.0
"""What is left of a jump forwards: enough for the referee to know that it has missed something."""
_THIN_WHEN_LATE_S, _JUMP_WHEN_LATE_S = 0.5, 1.5
"""When decoding cannot keep up, it leaves out the frames that no other needs, and then jumps to a key frame."""


def open_video(path: str | Path) -> "Video":
    """Open a video file, to iterate over its frames. Raises RefereeError if it cannot be read."""
    return Video(Path(path))


class Video(Source):
    fps: float
    """The average that the file states."""
    duration_s: float | None
    """The length that the file states, if it does."""
    comment: str
    """The one in the file's metadata."""
    filmed: datetime | None
    """When the file says that it was made, if it does."""
    cut_short: bool
    """True, once the frames have run out, if the file breaks off before its end."""

    def __init__(self, path: Path) -> None:
        require_readable(path)
        self.name = path.name
        self.cut_short = False
        self._ahead: Ahead[Frame] | None = None
        self._origin_s: float | None = None
        self._hurried_to_s: float | None = None
        self._decoded_s = 0.0
        self._jumping = False
        self._damaged = bytearray()
        """For each picture so far, whether it was."""
        self._path, self._whole_bytes = path, whole_fragment_bytes(path)
        part = f"subfile,,end,{self._whole_bytes},,:" if self._whole_bytes else ""
        try:
            # FFmpeg decodes a little while it probes, unless the picture is over max_pixels.
            self._container = av.open(
                f"{part}file:{path}", options={"max_pixels": str(MAX_VIDEO_PIXELS)}, metadata_errors="replace"
            )
        except av.FFmpegError:
            raise RefereeError(f"{path} is not a video. {_advice_for(path)}") from None
        self.comment = self._container.metadata.get("comment", "")
        self.filmed = _date_in(self._container.metadata)
        try:
            self._frames = self._start(path)
        except RefereeError:
            self.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        self._ahead = self._ahead or Ahead(self._frames, _FRAMES_AHEAD)
        return iter(self._ahead)

    def close(self) -> None:
        if self._ahead:
            self._ahead.close()
        self._container.close()

    def hurry(self, reached_s: float) -> None:
        self._hurried_to_s = reached_s

    @property
    def notices(self) -> list[str]:
        """What the players must be told, once the frames have run out."""
        # A capture may begin part-way through a picture, and frames that are skipped spoil those that need them.
        is_damaged = any(self._damaged.lstrip(b"\1")[:-_REORDERED_PICTURES]) and self.skipped_t < 0
        return [DAMAGED] * is_damaged + [CUT_SHORT] * self.cut_short

    def _start(self, path: Path) -> Iterator[Frame]:
        stream, kind = self._container.streams.best("video"), self._container.format.name
        if not isinstance(stream, av.VideoStream) or kind == "tty":  # FFmpeg would film a text file
            raise RefereeError(f"{path} is not a video: it has no pictures.")
        if kind == "image2" or kind.endswith("_pipe") or self._container.metadata.get("major_brand") in _PHOTO_BRANDS:
            from referee.sources.photo import is_photo

            before = "" if is_photo(path) else "save it as JPEG or PNG, and "
            raise RefereeError(f"{path} is a photo, not a video. To read its cards, {before}use: spit-referee detect")
        if stream.codec_context is None:
            raise RefereeError(f"{path} uses a video codec that cannot be read. Save it as H.264.")
        refuse_oversized(str(path), stream.width, stream.height)
        stream.codec_context.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}
        # Threads that decode a frame each are the quickest, but each holds pictures of its own: 25 MB apiece in 4K HDR.
        # They can also lose the mark on a damaged picture, which is all that shows a cut in a bare stream.
        by_frames = stream.width * stream.height <= WORKING_PIXELS and kind not in ("h264", "hevc")
        stream.thread_type = "AUTO" if by_frames else "SLICE"
        stream.thread_count = min(os.cpu_count() or 1, 4)
        self._stream = stream
        if kind in _BARE_FORMATS and not stream.codec_context.framerate:
            raise RefereeError(
                f"{path} does not say how fast it was filmed, so races and stalls cannot be judged. "
                "Save it with its true frame rate, such as 15, by: ffmpeg -r 15 -i THIS_FILE game.mp4"
            )
        average = None if kind in _BARE_FORMATS else stream.average_rate
        self.fps = float(average or stream.guessed_rate or 30)
        self.duration_s = self._stated_duration_s()
        pictures = self._decode()
        first = next(pictures, None)
        if first is None:
            raise RefereeError(f"{path} has no picture that can be read: it is damaged, or larger than 8K.")
        # Given the list itself, chain would keep the first picture in memory to the end.
        return self._timed(chain(iter([first]), pictures), Converter(first, stream.sample_aspect_ratio))

    def _stated_duration_s(self) -> float | None:
        stream = self._stream
        if stream.frames and stream.time_base and self._container.format.name == "avi":
            # FFmpeg shortens `duration` to fit a cut AVI.
            return float(stream.frames * stream.time_base) if stream.frames < _UNKNOWN_FRAMES else None
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if self._container.duration:
            # Matroska gives only the time at which its longest track ends.
            return (self._container.duration - (self._container.start_time or 0)) / av.time_base
        return None

    def _decode(self) -> Iterator[av.VideoFrame]:
        """Damaged stretches are skipped, as a player would."""
        reached_s, read_bytes = 0.0, 0
        is_cut: dict[int, bool] = {}  # each track's latest stored packet, which FFmpeg may hand over in parts
        start_s, kind = (self._container.start_time or 0) / av.time_base, self._container.format.name
        try:
            for packet in self._container.demux():
                read_bytes = max(read_bytes, (packet.pos or 0) + packet.size)
                if packet.pts is not None and packet.time_base:
                    reached_s = max(reached_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                if packet.pos is not None:
                    is_cut[packet.stream_index] = packet.is_corrupt
                if packet.stream_index == self._stream.index and packet.size and self._in_time(packet):
                    yield from self._pictures_in(packet)
        except av.FFmpegError:
            self.cut_short = True
        yield from self._pictures_in(None)
        self.cut_short |= any(is_cut.values()) or any(self._damaged[-_REORDERED_PICTURES:])
        self.cut_short |= self._whole_bytes is not None or lacks_its_end(self._path, kind)
        if self.duration_s and kind not in ("mpegts", "yuv4mpegpipe"):
            self.cut_short |= 0 < reached_s < start_s + self.duration_s - _MISSING_END_S
        else:
            self.cut_short |= ends_inside_a_packet(self._path, kind, read_bytes)

    def _in_time(self, packet: "av.Packet[Any]") -> bool:
        if self._hurried_to_s is None or self._origin_s is None or packet.pts is None:
            return True
        late_s = self._hurried_to_s - (self._seconds(packet.pts) - self._origin_s)
        if self._seconds(packet.pts) < self._origin_s + self._decoded_s:  # the timestamps restart: a joint
            late_s = 0
        self._stream.codec_context.skip_frame = "NONREF" if late_s > _THIN_WHEN_LATE_S else "DEFAULT"
        self._jumping = late_s > _JUMP_WHEN_LATE_S or (self._jumping and not packet.is_keyframe)
        if self._jumping:
            self.skipped_t = self._seconds(packet.pts) - self._origin_s
        return not self._jumping

    def _seconds(self, pts: int) -> float:
        return float(pts * (self._stream.time_base or 0))

    def _pictures_in(self, packet: "av.Packet[Any] | None") -> list[av.VideoFrame]:
        try:
            pictures = self._stream.decode(packet)
        except av.FFmpegError:
            self._damaged.append(True)
            return []
        self._damaged.extend(picture.is_corrupt for picture in pictures)
        return pictures

    def _timed(self, pictures: Iterator[av.VideoFrame], converter: Converter) -> Iterator[Frame]:
        t = -1 / self.fps
        # AVI stores no times of showing, and FFmpeg's guesses at them come out of order where there are B-frames.
        by_decoding_order = self._container.format.name == "avi"
        for picture in pictures:
            stamp = picture.dts if by_decoding_order else picture.pts
            stamp_s = None if stamp is None else self._seconds(stamp)
            if stamp_s is not None and self._origin_s is not None and 0 < stamp_s - self._origin_s - t < _LONGEST_GAP_S:
                t = stamp_s - self._origin_s
            else:
                skips = stamp_s is not None and self._origin_s is not None and stamp_s - self._origin_s > t + 1
                t += _JOINT_S if skips else 1 / self.fps
                self._origin_s = self._origin_s if stamp_s is None else stamp_s - t
            self._decoded_s = t
            yield Frame(t, converter.deferred(picture))


def _date_in(metadata: Mapping[str, str]) -> datetime | None:
    """An iPhone's own tag has the time zone of the table, and outlasts trimming. The usual one is in UTC."""
    for tag in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError):
            date = datetime.fromisoformat(metadata[tag])
            if _FIRST_YEAR <= date.year <= datetime.now().year + 1:
                return date.astimezone() if tag == "creation_time" else date
    return None


def _advice_for(unreadable: Path) -> str:
    if unreadable.suffix.lower() in (".mp4", ".mov", ".m4v"):  # these cannot be read without their last bytes
        return "If it should be one, its end was cut off: copy it from the camera again."
    return "Choose a film of the game, such as an MP4 or MOV file."
