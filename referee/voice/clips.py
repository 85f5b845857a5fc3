"""Sound as arrays: one clip a phrase, joined into a call."""

import io
from collections.abc import Sequence
from typing import TypeAlias

import av
import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 22_050
Samples: TypeAlias = NDArray[np.int16]
"""Mono, at SAMPLE_RATE."""

COUNT_IN_BEAT_S = 0.7
"""From the start of "Ready..." to the start of "Spit!", whichever voice says them."""
_BETWEEN_PHRASES_S = 0.07
_AUDIBLE = 150


def silence(duration_s: float) -> Samples:
    return np.zeros(round(duration_s * SAMPLE_RATE), np.int16)


def decode(sound_file: bytes) -> Samples:
    """A WAV or AIFF file, less the silence that speech engines leave at both ends."""
    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
    with av.open(io.BytesIO(sound_file), "r") as container:
        frames = [*container.decode(audio=0), None]
    parts = [part.to_ndarray()[0] for frame in frames for part in resampler.resample(frame)]
    samples: Samples = np.concatenate([silence(0), *parts])
    audible = np.flatnonzero((samples > _AUDIBLE) | (samples < -_AUDIBLE))
    return samples[audible[0] : audible[-1] + 1] if audible.size else silence(0)


def join(clips: Sequence[Samples], count_in: bool) -> Samples:
    parts = []
    for clip in clips[:-1]:
        rest_s = COUNT_IN_BEAT_S - len(clip) / SAMPLE_RATE if count_in else 0
        parts += [clip, silence(max(rest_s, _BETWEEN_PHRASES_S))]
    return np.concatenate([*parts, clips[-1]])
