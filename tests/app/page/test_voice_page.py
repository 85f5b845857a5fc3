"""The page for language, words and own voice, with the real speech engine and a microphone that plays a file."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from referee.app.settings import load_settings
from referee.app.voice import SAMPLE_RATE, Speech, clips, piper_voice, recordings
from referee.games.events.calls import Call
from referee.games.events.event import Event
from referee.games.events.phrasebook import ENGLISH, own_wordings, wording_path
from tests.support.cameras import wait_until
from tests.support.hub import voice_hub
from tests.support.live_page import game_at_the_table
from tests.support.start_page import start_page

pytestmark = pytest.mark.slow
HUM_HZ = 330
SEEING_AGAIN = ENGLISH.wordings["camera_back"]
ORDER = "Take back {card}, {name}."


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Its microphone hums and rests by turns."""
    microphone, t = tmp_path_factory.mktemp("microphone") / "hum.wav", np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    microphone.write_bytes(clips.encode((8000 * np.sin(2 * np.pi * HUM_HZ * t) * (t > 0.25)).astype(np.int16)))
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={microphone}"]
    chromium = shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, channel=None if chromium else "chrome", args=flags)


@pytest.fixture
def words_page(tab, monkeypatch):
    with start_page(monkeypatch) as address:
        tab.goto(address)
        tab.get_by_role("link", name="Language and voice").click()
        yield tab


def row(tab, english):
    return tab.get_by_role("listitem").filter(has=tab.get_by_label(english, exact=True))


def type_call(tab, english, wording):
    tab.get_by_label(english, exact=True).fill(wording)
    tab.keyboard.press("Enter")


def record(tab):
    """The first phrase in the open dialog."""
    tab.context.grant_permissions(["microphone"])
    tab.get_by_role("button", name="Record", exact=True).first.click()
    expect(tab.get_by_role("button", name="Stop")).to_be_enabled()
    tab.wait_for_timeout(1500)
    tab.get_by_role("button", name="Stop").click()
    expect(tab.get_by_role("button", name="Delete").first).to_be_enabled(timeout=30_000)


def pitch_hz(sound):
    return np.abs(np.fft.rfft(sound)).argmax() * SAMPLE_RATE / len(sound)


def test_a_family_chooses_french_rewords_a_call_and_hears_it(words_page):
    tab = words_page
    tab.get_by_label("The referee speaks").select_option("Français")
    expect(tab.get_by_text("written by a language model")).to_be_visible()
    assert load_settings().language == "fr"
    tab.get_by_text("A card that does not fit").click()
    type_call(tab, ORDER, "Non, {nom} !")
    expect(row(tab, ORDER).get_by_role("alert")).to_contain_text("cannot fill in {nom}")
    tab.get_by_label(ORDER).fill("Pas {card}, {name} !")
    with tab.expect_request("**/words.wav") as asked:
        row(tab, ORDER).get_by_role("button", name="Listen").click()
    assert asked.value.post_data_json["phrases"] == ["Pas le neuf,", "Joueur A !"]
    tab.wait_for_function("() => speaker.duration > 0.8")
    assert own_wordings("fr") == {"take_back": "Pas {card}, {name} !"}
    type_call(tab, ORDER, "")
    expect(tab.get_by_label(ORDER)).to_have_value("Reprends {card}, {name}.")


def test_a_call_is_recorded_only_with_leave_and_can_be_deleted(words_page):
    tab = words_page
    row(tab, "Spit!").get_by_role("button", name="Own voice").click()
    tab.context.grant_permissions([])
    tab.get_by_role("button", name="Record", exact=True).click()
    expect(tab.get_by_role("dialog")).to_contain_text("may not use the microphone")
    record(tab)
    assert pitch_hz(Speech().cached(Call(("Spit!",)))) == pytest.approx(HUM_HZ, abs=10)
    tab.get_by_role("button", name="Delete").click()
    expect(tab.get_by_role("button", name="Delete")).to_be_disabled()
    assert recordings.load("en") == {}


def test_the_name_of_a_past_player_can_be_recorded(words_page, home):
    shutil.copytree(Path(__file__).parents[2] / "released/0.1.0/games", home / "games")
    words_page.reload()
    expect(words_page.get_by_label("Spit!")).to_be_visible()
    words_page.get_by_role("button", name="Record the players' names").click()
    expect(words_page.locator("#phrases span")).to_have_text(["Player A", "Player B", "Al", "Renée"])


def test_a_game_takes_up_the_language_and_a_recording_at_once_and_logs_in_english(tab, short_video, names, tmp_path):
    with game_at_the_table(short_video, names, tmp_path / "log", until_s=0) as table:
        table.game.toggle_pause().result()  # so that no call of its own cuts in
        tab.goto(table.address + "words")
        tab.get_by_label("The referee speaks").select_option("Deutsch")
        tab.get_by_text("Notices").click()
        expect(tab.get_by_label(SEEING_AGAIN)).to_have_value("Ich sehe den Tisch wieder.")
        row(tab, SEEING_AGAIN).get_by_role("button", name="Own voice").click()
        record(tab)
        [recording] = recordings.load("de").values()
        table.game.toggle_mute().result()
        table.game.submit(lambda _: [Event("notice", 1, 1, text=SEEING_AGAIN)]).result()
        wait_until(lambda: table.ear.find(recording))
        assert SEEING_AGAIN in [event.text for event in table.logged()]


def test_a_damaged_file_is_named_and_the_usual_words_can_be_had_back(words_page):
    tab, path = words_page, wording_path("en")
    path.parent.mkdir(parents=True)
    path.write_text("[wording]\nspit = {snap}")
    tab.reload()
    expect(tab.locator("#trouble")).to_contain_text("wording.ini, key 'spit'")
    tab.get_by_role("button", name="Go back to the usual words").click()
    tab.get_by_role("button", name="Forget our words").click()
    expect(tab.locator("#trouble")).to_be_hidden()
    assert own_wordings("en") == {}


def test_the_natural_voice_is_fetched_from_the_page(tab, address, tmp_path, monkeypatch):
    tab.goto(address + "words")
    with voice_hub(tmp_path, monkeypatch) as folder:
        model = (folder / piper_voice.MODEL).rename(folder / "away")
        tab.get_by_role("button", name="Get a natural voice").click()
        expect(tab.locator("#natural .error")).to_contain_text("Cannot download the voice")
        model.rename(folder / piper_voice.MODEL)
        tab.get_by_role("button", name="Get a natural voice").click()
        expect(tab.locator("#natural")).to_contain_text("I now speak with the natural voice")
    assert load_settings().voice == piper_voice.ID
