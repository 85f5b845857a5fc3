"""Saves a film in the forms that phones and webcams use."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Literal

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from referee.common.pixels import Floats, Image
from referee.sources import Frame

_TICK = Fraction(1, 90_000)
_AUDIO_RATE = 48_000
_BT2020_PRIMARIES = _BT2020_MATRIX = 9
_TRANSFERS = {"pq": 16, "hlg": 18}
_BT709_TO_BT2020_BGR = np.array([[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]])
_ENCODER_OPTIONS = {
    "libx264": {"preset": "superfast", "crf": "20"},
    "libx265": {"preset": "ultrafast", "crf": "20", "x265-params": "log-level=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "24", "b": "0"},
    "mjpeg": {"qmin": "3", "qmax": "4"},
}


@dataclass(frozen=True)
class Form:
    file_name: str
    codec: str = "libx264"
    pixel_format: str = "yuv420p"
    scale: float = 1
    repeat: int = 1
    """Each picture is written this many times, which multiplies the frame rate."""
    uneven: bool = False
    """Every other second has half its frames, as when a phone dims or gets hot."""
    start_s: float = 0
    quarter_turns: int = 0
    """The picture is stored turned, with a flag that turns it back anticlockwise."""
    mirror: Literal["flagged", "unflagged"] | None = None
    hdr: Literal["hlg", "pq"] | None = None
    audio: bool = False
    muxer_options: dict[str, str] = field(default_factory=dict)


FORMS = {
    "MOV": Form("game.MOV"),
    "MKV": Form("game.mkv"),
    "WebM": Form("game.webm", "libvpx-vp9"),
    "MJPEG AVI": Form("game.avi", "mjpeg", "yuvj420p"),
    "10-bit HEVC, HLG": Form("hlg.mov", "libx265", "yuv420p10le", hdr="hlg"),
    "10-bit HEVC, PQ": Form("pq.mp4", "libx265", "yuv420p10le", hdr="pq"),
    "4K": Form("large.mp4", scale=3),
    "60 fps": Form("smooth.mp4", repeat=2),
    "variable frame rate": Form("uneven.mp4", uneven=True),
    "late start": Form("late.ts", start_s=3600),
    "rotation flag": Form("portrait.mov", quarter_turns=3),
    "mirror flag": Form("mirror-flag.mp4", mirror="flagged"),
    "mirrored, no flag": Form("mirrored.mp4", mirror="unflagged"),
    "audio track": Form("sound.mp4", audio=True),
    "spaces and accents": Form("Zoë's côté: jeu 100% [1].mp4"),
}


def resave(frames: Iterable[Frame], folder: Path, form: Form, fps: float = 30) -> Path:
    path = folder / form.file_name
    with av.open(f"file:{path}", "w", options=form.muxer_options) as container:
        rate = round(fps * form.repeat)
        video = container.add_stream(form.codec, rate, _ENCODER_OPTIONS[form.codec])
        assert isinstance(video, av.VideoStream)
        audio = container.add_stream("aac", _AUDIO_RATE, layout="mono") if form.audio else None
        tick = Fraction(1, rate) if path.suffix == ".avi" else _TICK
        t = 0.0
        for number, (t, picture) in enumerate(_pictures(frames, form, fps)):
            if number == 0:
                _describe(video, picture, form, tick)
            picture.pts, picture.time_base = round((form.start_s + t) / tick), tick
            container.mux(video.encode(picture))
        container.mux(video.encode(None))
        if audio:
            hum = np.sin(np.arange(round((t + 1) * _AUDIO_RATE), dtype=np.float32) / 20)[None] / 4
            sound = av.AudioFrame.from_ndarray(hum, "fltp", "mono")
            sound.sample_rate, sound.pts = _AUDIO_RATE, 0
            container.mux([*audio.encode(sound), *audio.encode(None)])
    return path


def _describe(video: av.VideoStream, picture: av.VideoFrame, form: Form, tick: Fraction) -> None:
    video.width, video.height, video.pix_fmt = picture.width, picture.height, form.pixel_format
    video.codec_context.time_base = tick
    if form.quarter_turns or form.mirror == "flagged":
        video.set_display_rotation(90 * form.quarter_turns, hflip=form.mirror == "flagged")
    if form.hdr:
        codec = video.codec_context
        codec.color_primaries, codec.colorspace = _BT2020_PRIMARIES, _BT2020_MATRIX
        codec.color_trc = _TRANSFERS[form.hdr]


def _pictures(frames: Iterable[Frame], form: Form, fps: float) -> Iterator[tuple[float, av.VideoFrame]]:
    for number, frame in enumerate(frames):
        if form.uneven and int(frame.t) % 2 and number % 2:
            continue
        image: Image = cv2.resize(frame.image, None, fx=form.scale, fy=form.scale)
        image = cv2.flip(image, 1) if form.mirror else image
        image = np.ascontiguousarray(np.rot90(image, -form.quarter_turns))
        for copy in range(form.repeat):
            if form.hdr:
                picture = av.VideoFrame.from_ndarray(_as_hdr(image, form.hdr), "bgr48le").reformat(
                    format=form.pixel_format, dst_colorspace=Colorspace.BT2020, dst_color_range=ColorRange.MPEG
                )
            else:
                picture = av.VideoFrame.from_ndarray(image, "bgr24")
            yield frame.t + copy / (fps * form.repeat), picture


def _as_hdr(image: Image, kind: str) -> Image:
    """White goes to 203 nits, as ITU-R BT.2408 says."""
    to_light = np.round(np.linspace(0, 1, 256) ** 2.4 * 65535).astype(np.uint16)
    light: Image = cv2.transform(cv2.LUT(image, to_light), _BT709_TO_BT2020_BGR)
    nits = np.linspace(0, 203, 65536)
    return np.round((_hlg(nits) if kind == "hlg" else _pq(nits)) * 65535).astype(np.uint16).take(light)


def _hlg(nits: Floats) -> Floats:
    scene = (nits / 1000) ** (1 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene, 1) - 0.28466892) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def _pq(nits: Floats) -> Floats:
    power = (nits / 10_000) ** 0.1593017578125
    return np.power((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375)
