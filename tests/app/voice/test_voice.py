import numpy as np
import pytest

from referee.app.voice import Voice
from referee.app.voice import voice as voice_module
from referee.games.events.calls import Call
from tests.support.cameras import wait_until
from tests.support.ear import Ear, speech_processes

READY, SPIT = "Ready...", "Spit!"
SPIT_CALL = Call((SPIT,))


@pytest.fixture
def ear():
    return Ear()


@pytest.fixture
def reports():
    return []


@pytest.fixture
def voice(ear, reports, monkeypatch):
    monkeypatch.setattr(voice_module, "_FIRST_RETRY_S", 0.05)
    with Voice(reports.append, muted=True, open_speaker=ear.open_speaker) as opened:
        opened.prepare(None, [READY, SPIT])
        yield opened


def start(voice):
    voice.mute(False)
    wait_until(lambda: voice.ready)


@pytest.mark.slow
def test_back_to_back_calls_all_reach_the_speaker_whole(voice, ear, reports):
    start(voice)
    calls = [Call(("Foul.",)), SPIT_CALL, SPIT_CALL, Call(("Zoë",), urgent=False)]
    voice.say(*calls[:3])
    voice.say(calls[3])
    voice.finish()
    at = 0
    for call in calls:
        at = ear.find(voice.speech.cached(call), after=at + 1)
        assert at is not None, call
    assert reports == []


def test_a_muted_voice_starts_nothing(voice, ear):
    voice.say(SPIT_CALL)
    voice.finish()
    assert (ear.speakers, speech_processes()) == ([], [])
    start(voice)
    assert not ear.sound.any()


@pytest.mark.slow
def test_prepared_calls_are_said_while_the_speech_process_hangs(voice, ear):
    start(voice)
    [process] = speech_processes()
    process.suspend()
    voice.say(Call(("Something new.",), urgent=False))
    voice.say(SPIT_CALL)
    wait_until(lambda: ear.find(voice.speech.cached(SPIT_CALL)))
    process.resume()


@pytest.mark.slow
def test_a_speaker_that_vanishes_is_reported_once_and_comes_back_without_the_calls_it_missed(voice, ear, reports):
    start(voice)
    ear.unplug()
    voice.say(Call((READY,)))
    wait_until(lambda: voice.trouble)
    ear.plugged_in = True
    wait_until(lambda: voice.ready)
    assert not ear.sound.any()
    voice.say(SPIT_CALL)
    voice.finish()
    assert ear.find(voice.speech.cached(SPIT_CALL))
    assert reports == ["No sound, so calls are only shown. No speaker was found.", "The sound is back."]


@pytest.mark.slow
def test_a_missing_speech_engine_is_reported_once_and_used_when_it_is_installed(no_speech_engine, voice, ear, reports):
    voice.mute(False)
    voice.say(SPIT_CALL)
    wait_until(lambda: voice.trouble)
    voice.say(SPIT_CALL)
    voice.finish()
    no_speech_engine.unlink()
    wait_until(lambda: voice.ready)
    voice.say(SPIT_CALL)
    voice.finish()
    assert np.abs(ear.sound).max() > 2000
    assert len(reports) == 2
    assert "speech engine" in reports[0]


def test_closing_ends_the_speech_process(voice):
    start(voice)
    voice.close()
    wait_until(lambda: not speech_processes())
