"""Sound as arrays: one clip a phrase, joined into a call."""

import io
import math
import wave
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import TypeAlias

import av
import numpy as np
from numpy.typing import NDArray

from referee.games.events.calls import Call

SAMPLE_RATE = 22_050
Samples: TypeAlias = NDArray[np.int16]
"""Mono, at SAMPLE_RATE."""

COUNT_IN_BEAT_S = 0.7
"""From the start of "Ready..." to the start of "Spit!", whichever voice says them."""
_BETWEEN_WORDS_S, _AT_PUNCTUATION_S = 0.07, 0.16
"""With no real pause, "the six, Ben" is heard as "the six men"."""
_AUDIBLE = 150
_FORMATS = "wav,aiff,webm,ogg,mp4"
"""FFmpeg has others, such as playlists, which open further files."""
_WHISTLE_S, _WHISTLE_HZ, _PEA_HZ = 0.16, 2700.0, 36.0
_WHISTLE_PEAK = 9000
"""Well below the voice's, as ears are keenest at this pitch."""


def silence(duration_s: float) -> Samples:
    return np.zeros(round(duration_s * SAMPLE_RATE), np.int16)


@cache
def whistle() -> Samples:
    """A referee's pea whistle: a shrill tone that the pea shakes. It is loud within 2 ms."""
    t = np.arange(round(_WHISTLE_S * SAMPLE_RATE)) / SAMPLE_RATE
    rattle = np.sin(2 * np.pi * _PEA_HZ * t)
    phase = 2 * np.pi * np.cumsum(_WHISTLE_HZ * (1 + 0.04 * rattle)) / SAMPLE_RATE
    loudness = np.interp(t, [0, 0.002, _WHISTLE_S - 0.03, _WHISTLE_S], [0, 1, 1, 0]) * (0.8 + 0.2 * rattle)
    return (_WHISTLE_PEAK * loudness * np.sin(phase)).astype(np.int16)


def decode(sound_file: bytes, longest_s: float = math.inf) -> Samples:
    """What a speech engine or a browser writes. It is read only until it is longer than `longest_s`."""
    resampler, parts, length = av.AudioResampler("s16", "mono", SAMPLE_RATE), [silence(0)], 0
    with av.open(io.BytesIO(sound_file), "r", container_options={"format_whitelist": _FORMATS}) as container:
        frames = container.decode(audio=0) if container.streams.audio else ()
        for part in (part for frame in chain(frames, [None]) for part in resampler.resample(frame)):
            parts.append(part.to_ndarray()[0].astype(np.int16))
            if (length := length + part.samples) > longest_s * SAMPLE_RATE:
                break
    return np.concatenate(parts)


def encode(samples: Samples) -> bytes:
    """A WAV file."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes(samples.tobytes())
    return file.getvalue()


def trimmed(samples: Samples) -> Samples:
    """Less the silence that speech engines leave at both ends."""
    audible = np.flatnonzero((samples > _AUDIBLE) | (samples < -_AUDIBLE))
    return samples[audible[0] : audible[-1] + 1] if audible.size else silence(0)


def join(call: Call, clips: Sequence[Samples]) -> Samples:
    parts = []
    for phrase, clip in zip(call.phrases[:-1], clips, strict=False):
        rest_s = _BETWEEN_WORDS_S if phrase[-1:].isalnum() else _AT_PUNCTUATION_S
        if call.count_in:
            rest_s = max(COUNT_IN_BEAT_S - len(clip) / SAMPLE_RATE, _BETWEEN_WORDS_S)
        parts += [clip, silence(rest_s)]
    return np.concatenate([*parts, clips[-1]])
