import io
import sys
from dataclasses import replace

import av
import numpy as np
import psutil
import pytest
from pyttsx3.voice import Voice

from referee.app.voice import SAMPLE_RATE, Speech, clips, list_voices, speech
from referee.app.voice.playlist import Line, Playlist
from referee.app.voice.worker import voice_for
from referee.common.errors import RefereeError
from referee.games.events.calls import TAKE_BACK_CALL_S, Call, call_for, urgent_phrases
from referee.games.events.event import Event
from referee.games.events.phrasebook import built_in
from referee.rules import DECK
from tests.support.ear import likeness, speech_processes

READY, SPIT = "Ready...", "Spit!"


@pytest.fixture
def voice():
    with Speech() as opened:
        yield opened


@pytest.mark.slow
def test_phrases_rendered_back_to_back_each_have_their_own_sound_and_no_leading_silence(voice):
    sounds = [voice.render(Call((phrase,))) for phrase in urgent_phrases()[:30]]
    assert len({sound.tobytes() for sound in sounds}) == 30
    for sound in sounds:
        assert len(sound) > 0.15 * SAMPLE_RATE
        assert np.abs(sound).max() > 2000
        assert sound[0] != 0


@pytest.mark.slow
def test_a_player_is_told_which_card_to_take_back_in_the_time_allowed_for_it(voice):
    events = [
        Event("illegal_play", 0, 0, player, card, card, reason=reason)
        for player in "AB"
        for card in DECK[:13]
        for reason in ("rank", "color", "too_late")
    ]
    assert all(call_for(event).phrases[0].startswith("Take back") for event in events)
    orders = [replace(call, phrases=call.phrases[:2]) for call in map(call_for, events)]
    longest, playlist = max(orders, key=lambda order: len(voice.render(order))), Playlist()
    playlist.add([Line(longest, voice.render(longest))])
    longest_s = len(np.trim_zeros(np.concatenate([playlist.fill(50) for _ in range(2000)]))) / SAMPLE_RATE
    assert longest_s <= TAKE_BACK_CALL_S
    if sys.platform == "linux":  # the constant was set by eSpeak's pace
        assert longest_s > TAKE_BACK_CALL_S - 0.3


def test_spit_comes_one_beat_after_ready_in_any_voice():
    for chosen in list_voices()[:2]:
        with Speech(chosen.id) as voice:
            call = voice.render(Call((READY, SPIT), count_in=True))
            beat = round(clips.COUNT_IN_BEAT_S * SAMPLE_RATE)
            assert np.array_equal(call[beat:], voice.render(Call((SPIT,))))


@pytest.mark.parametrize(
    ("name", "words"),
    [("[[sp'It]]", "sp'It"), ('<b>Zoë</b> "O\'Neil"', 'b Zoë /b "O\'Neil"'), ("\x010A Ann", "0A Ann")],
)
def test_a_name_is_read_as_text_and_never_as_a_command(voice, name, words):
    assert likeness(voice.render(Call((name,))), voice.render(Call((words,)))) > 0.9


def test_a_name_with_nothing_to_say_does_not_lose_the_call(voice):
    assert np.abs(voice.render(Call(("<>", "wins the deal.")))).max() > 2000


def test_a_voice_that_was_uninstalled_leaves_the_default():
    with Speech("no such voice") as voice:
        assert np.abs(voice.render(Call((SPIT,)))).max() > 2000


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have voices for some languages only")
@pytest.mark.parametrize("language", ["fr", "de", "es"])
def test_each_language_has_a_voice_of_its_own_that_keeps_the_beat(language, voice):
    words = built_in(language)
    count_in, number = call_for(Event("stall", 0, 0), words=words), Call(("77",))
    with Speech("gmw/en", language) as foreign:  # the voice that was chosen for English
        assert likeness(foreign.render(number), voice.render(number)) < 0.9
        beat = round(clips.COUNT_IN_BEAT_S * SAMPLE_RATE)
        assert np.array_equal(foreign.render(count_in)[beat:], foreign.render(Call(words.phrases("spit"))))
        assert all(f"/{language}" in each.id for each in foreign.voices()) and foreign.voices()


def test_a_voice_in_another_language_gives_way_to_a_plain_one_in_the_language_of_the_calls():
    languages = {"Bubbles": "en_US", "Anna": "de_DE", "Samantha": "en_US"}
    voices = [Voice(name.lower(), name, [language]) for name, language in languages.items()]
    assert voice_for("en", "", "anna", voices) == "samantha"
    assert voice_for("en", "", "bubbles", voices) == voice_for("en", "bubbles", "anna", voices) == "bubbles"
    assert voice_for("de", "samantha", "bubbles", voices) == voice_for("fr", "", "anna", voices) == "anna"


@pytest.mark.parametrize("fault", [psutil.Process.kill, psutil.Process.suspend])
@pytest.mark.slow
def test_a_speech_process_that_dies_or_hangs_is_replaced(voice, fault, monkeypatch):
    monkeypatch.setattr(speech, "_REPLY_S", 0.5)
    voice.render(Call((READY,)))
    [first] = speech_processes()
    fault(first)
    assert np.abs(voice.render(Call((SPIT,)))).max() > 2000
    assert not first.is_running()


@pytest.mark.skipif(sys.platform != "linux", reason="the advice differs")
def test_with_no_speech_engine_the_message_says_what_to_install(voice, no_speech_engine):
    with pytest.raises(RefereeError, match="apt install espeak-ng"):
        voice.render(Call((SPIT,)))


def test_the_aiff_that_macos_writes_is_read_at_any_rate():
    tone = (np.sin(np.arange(44_100) / 10) * 9000).astype(np.int16)
    sound = av.AudioFrame.from_ndarray(np.pad(tone, 9000)[None], "s16", "mono")
    sound.sample_rate, file = 44_100, io.BytesIO()
    with av.open(file, "w", "aiff") as container:
        container.mux(container.add_stream("pcm_s16be", 44_100, layout="mono").encode(sound))
    assert len(clips.trimmed(clips.decode(file.getvalue()))) == pytest.approx(SAMPLE_RATE, abs=50)
