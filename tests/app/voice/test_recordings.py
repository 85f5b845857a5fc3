"""Calls in a family's own voice."""

import numpy as np
import pytest

from referee.app.voice import SAMPLE_RATE, Speech, clips, recordings
from referee.common.errors import RefereeError
from referee.games.events.calls import Call
from referee.games.events.phrasebook import wording_path


def take(*parts):
    """A WAV file of a quiet room, with a tone for each part: its seconds and its loudness."""
    sound = np.concatenate([level * np.sin(np.arange(round(s * SAMPLE_RATE)) / 9) for s, level in parts])
    return clips.encode((sound + np.random.default_rng(0).normal(0, 90, len(sound))).astype(np.int16))


WORDS_THEN_A_CLICK = take((1.0, 0), (0.5, 2000), (0.8, 0), (0.02, 20_000), (0.1, 0))


def test_a_recording_starts_at_once_ends_before_the_click_and_is_loud():
    recordings.save("en", "Spit!", WORDS_THEN_A_CLICK)
    [sound] = recordings.load("en").values()
    assert np.flatnonzero(np.abs(sound) > 20_000)[0] < 0.05 * SAMPLE_RATE
    assert 0.5 < len(sound) / SAMPLE_RATE < 0.65
    assert "format = 1" in wording_path("en").read_text("utf-8")


def test_a_name_is_recorded_once_for_every_call_in_its_language_and_needs_no_engine():
    recordings.save("fr", "Zoë", WORDS_THEN_A_CLICK)
    assert all(Speech(None, "fr").cached(Call((name,))).any() for name in ("Zoë,", "Zoe\u0308 !", "ZOË."))
    assert Speech(None, "fr").cached(Call(("Zoe",))) is Speech(None, "en").cached(Call(("Zoë",))) is None


@pytest.mark.parametrize(
    ("sound_file", "message"),
    [
        (take((1.0, 0)), "No words were heard"),
        (take((0.001, 2000)), "No words were heard"),
        (take((1.0, 0), (15.0, 2000)), "over 15 seconds"),
        (b"", "cannot be read"),
        (b"ffconcat version 1.0\nfile other.wav\n", "cannot be read"),
    ],
    ids=["a quiet room", "an instant", "a speech", "nothing", "a playlist"],
)
def test_a_bad_recording_is_refused_and_the_last_one_is_kept(sound_file, message):
    recordings.save("en", "Spit!", WORDS_THEN_A_CLICK)
    kept = recordings.path_for("en", "Spit!").read_bytes()
    with pytest.raises(RefereeError, match=message):
        recordings.save("en", "Spit!", sound_file)
    assert recordings.path_for("en", "Spit!").read_bytes() == kept


def test_the_engine_says_a_call_whose_recording_is_damaged():
    recordings.save("en", "Spit!", WORDS_THEN_A_CLICK)
    recordings.path_for("en", "Spit!").write_bytes(b"RIFF")
    with Speech() as speech:
        assert np.abs(speech.render(Call(("Spit!",)))).max() > 2000
