"""The folder with-history is a user folder as the first version with a history wrote it. Never change its files."""

import shutil
from pathlib import Path

import pytest

from referee.app.live.label import setup_in
from referee.games.history.clips import clips_beside
from referee.games.history.edits import delete_game, find_game, rename_game
from referee.games.history.past import load_history
from referee.sources import open_video


@pytest.fixture(autouse=True)
def games(home):
    shutil.copytree(Path(__file__).with_name("with-history"), home, dirs_exist_ok=True)
    return home / "games"


def test_its_games_have_their_ids_names_rules_corrections_and_clips():
    assert [(game.id, game.names, game.rules, game.winner) for game in load_history().games] == [
        ("2026-06-01-183000.events.jsonl@0.000", {"A": "Ann", "B": "Bo"}, (), "A"),
        ("2026-06-01-183000.events.jsonl@60.000", {"A": "Zoë", "B": "Sam; Jr"}, ("no-wrap",), None),
    ]
    log, game = find_game(load_history().games[0].id)
    assert clips_beside(log)(game.events[0])["times"] == [0, 0.1, 0.2]


def test_its_games_are_renamed_and_deleted(games):
    first, second = (game.id for game in load_history().games)
    rename_game(second, {"A": "Cy", "B": "Di"})
    delete_game(first)
    assert [(game.id, game.names["A"], game.rules) for game in load_history().games] == [(second, "Cy", ("no-wrap",))]
    assert not list(games.glob("*.clips"))


def test_its_recording_has_its_set_up(games):
    with open_video(games / "2026-06-01-183030.mp4") as video:
        setup = setup_in(video.comment, video.name)
        assert (setup.names["B"], setup.rules.names, len(list(video))) == ("Sam; Jr", ("no-wrap",), 5)
