"""The settings that outlast a command."""

from pathlib import Path

import pytest

from referee.app.settings import Settings, load_settings, reset_settings, save_settings, settings_path
from referee.cli.options import language_from, words_for
from referee.games.events.log import read_log
from referee.games.events.phrasebook import ENGLISH, save_wordings, wording_path
from referee.sources.video import CUT_SHORT


def test_a_language_that_is_given_is_remembered_with_the_other_settings():
    save_settings(Settings(camera="Lamp"))
    assert (language_from(), language_from("DE"), language_from()) == ("en", "de", "de")
    assert load_settings() == Settings(camera="Lamp", language="de")


def test_damaged_settings_are_told_of_and_kept_until_they_are_reset(home, capfd):
    settings_path().write_text("[settings]\nlanguage = Elvish\n")
    assert language_from("fr") == "fr"
    assert "key 'language': There is no language 'Elvish'" in capfd.readouterr().err
    reset_settings()
    assert load_settings() == Settings()
    assert "Elvish" in (home / "settings.damaged.ini").read_text()


@pytest.mark.slow
def test_a_review_is_called_in_the_language_and_the_family_s_words_and_logged_in_english(cli, first_seconds):
    Path("game.mp4").write_bytes(first_seconds)
    save_wordings("es", {"spit": "¡Zas!"})
    result = cli("review", "game.mp4", "--language", "es", "--events", "log")
    assert "Listos... ¡Zas!" in result.out and "El vídeo está cortado." in result.out
    assert read_log(Path("log"))[1][-1].text == CUT_SHORT


@pytest.mark.parametrize("command", [[], ["live"], ["demo"], ["review", "game.mp4"]])
def test_an_unknown_language_is_refused_with_the_choices(cli, command):
    assert cli(*command, "--language", "xx") == (1, "", "There is no language 'xx'. Choose from: en, fr, de, es.\n")


def test_a_mistake_in_the_family_s_words_is_told_of_and_stops_no_game(capfd):
    save_wordings("en", {})
    wording_path("en").write_text("[wording]\nspit = {snap}")
    assert words_for("en") == ENGLISH
    assert "wording.ini, key 'spit'" in capfd.readouterr().err
