"""Which games a recording belongs to."""

from datetime import timedelta

from benchmarks.resave import Form, resave
from referee.common.storage import GAME_NAME_FORMAT
from referee.games.history.edits import delete_game
from referee.games.history.past import load_history
from referee.games.history.recordings import recordings
from tests.support.films import chart_frames
from tests.support.logs import DATE, long_match, write_log


def record(home, from_t, to_t):
    name = (DATE + timedelta(seconds=from_t)).strftime(f"{GAME_NAME_FORMAT}.mp4")
    return resave(chart_frames(to_t - from_t, fps=1), home / "games", Form(name))


def test_a_recording_of_two_games_goes_with_the_last_of_them_and_one_of_none_stays(home):
    write_log(home / "games/evening.events.jsonl", [line for n in range(3) for line in long_match(n, 100 * n)])
    shared, own, stray = record(home, 0, 202), record(home, 203, 270), record(home, 400, 410)
    (damaged := home / "games/torn.mp4").write_bytes(b"not a video")
    first, second, third = (game.id for game in load_history().games)
    found = {each.path: each.games for each in recordings(load_history()).values()}
    assert found == {shared: (first, second), own: (third,), stray: (), damaged: ()}

    for game, left in ((first, {shared, own}), (third, {shared}), (second, set())):
        delete_game(game)
        assert set(home.glob("games/*.mp4")) == left | {stray, damaged}
