"""Phrases in a family's own voice: a WAV file each, beside their wording, whose `format` covers the folder."""

import hashlib
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from referee.app.voice import clips
from referee.app.voice.clips import SAMPLE_RATE, Samples
from referee.common.errors import RefereeError
from referee.common.storage import replacing
from referee.games.events.phrasebook import save_wordings, wording_path

LONGEST_S = 15
_STEP = SAMPLE_RATE // 100
_STEPS_OF_A_SOUND = 7
"""A click of the mouse is shorter than this, and any word is longer."""
_STEPS_BEFORE, _STEPS_AFTER = 3, 8
"""Kept round the loud part, for a soft consonant."""
_QUIETEST_VOICE, _SHARE_OF_LOUDEST, _ABOVE_THE_ROOM = 60.0, 0.05, 2.5
_PEAK = 28_000


def name_for(phrase: str) -> str:
    """By the words alone, so that a name is recorded once whatever punctuation follows it."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", phrase).casefold())) or phrase
    readable = re.sub(r"[^a-z0-9-]", "", unicodedata.normalize("NFKD", words))[:40]
    return f"{readable}-{hashlib.sha256(words.encode(errors='replace')).hexdigest()[:8]}.wav"


def load(language: str) -> dict[str, Samples]:
    """By `name_for`. A file that cannot be read is left out, so that its call is still said."""
    found = {}
    for path in wording_path(language).parent.glob("*.wav"):
        with suppress(OSError, av.FFmpegError):
            found[path.name] = clips.decode(path.read_bytes(), LONGEST_S)
    return {name: samples for name, samples in found.items() if samples.size}


def path_for(language: str, phrase: str) -> Path:
    return wording_path(language).with_name(name_for(phrase))


def save(language: str, phrase: str, sound_file: bytes) -> None:
    """Keep the words of a recording, made as loud as the speech engine."""
    try:
        samples = clips.decode(sound_file, LONGEST_S)
    except av.FFmpegError:
        raise RefereeError("That recording cannot be read. Record it again.") from None
    if len(samples) > LONGEST_S * SAMPLE_RATE:
        raise RefereeError(f"That recording is over {LONGEST_S} seconds long. Record it again.")
    words = _spoken_part(samples.astype(np.float32))
    if not wording_path(language).exists():
        save_wordings(language, {})
    path = path_for(language, phrase)
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(clips.encode(words))
    except OSError as error:
        raise RefereeError(f"Cannot save {path}: {error.strerror}.") from None


def delete(language: str, name: str) -> None:
    path = wording_path(language).with_name(name)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise RefereeError(f"Cannot delete {path}: {error.strerror}.") from None


def _spoken_part(sound: np.ndarray) -> Samples:
    """Without the wait before the words, which would make the call late, or the click that stopped the recording."""
    steps = np.pad(sound, (0, _STEPS_OF_A_SOUND * _STEP - len(sound) % _STEP)).reshape(-1, _STEP)
    loudness = steps.std(axis=1)
    lasting = np.lib.stride_tricks.sliding_window_view(loudness, _STEPS_OF_A_SOUND).min(axis=1)
    room = np.percentile(loudness[:-_STEPS_OF_A_SOUND], 10) if len(loudness) > _STEPS_OF_A_SOUND else 0.0
    loud = np.flatnonzero(lasting > max(_QUIETEST_VOICE, _SHARE_OF_LOUDEST * lasting.max(), _ABOVE_THE_ROOM * room))
    if not loud.size:
        raise RefereeError("No words were heard. Check the microphone, and speak up.")
    words = steps[max(0, loud[0] - _STEPS_BEFORE) : loud[-1] + _STEPS_OF_A_SOUND + _STEPS_AFTER].ravel()
    louder: Samples = (words * (_PEAK / np.abs(words).max())).astype(np.int16)
    return louder
