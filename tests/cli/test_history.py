"""`history`, and `review` of a log."""

import csv
import errno
import json
import shutil
from datetime import timedelta

import pytest

from referee import Referee
from referee.app.live import Setup
from referee.app.page.recording import Recording
from referee.cli.table_side import play
from referee.common.errors import RefereeError
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.log import EventLog
from referee.games.history.edits import delete_game, find_game, rename_game
from referee.games.history.past import load_history
from referee.games.record.sitting import read_games
from referee.sources import Film, open_video
from tests.support.cameras import wait_until
from tests.support.logs import DATE, event, header, short_match, write_log

pytestmark = pytest.mark.slow


@pytest.fixture
def played(home):
    """Ann wins once from each seat, and Bo once. One game is drawn, and one is unfinished."""
    write_log(
        home / "games/1.events.jsonl", [*short_match(), *short_match(60, "B", "6H"), *short_match(120, None, "7H")]
    )
    lines = [*short_match(0, "B", "8H"), *short_match(60, "A", "9H")[:4]]
    write_log(home / "games/2.events.jsonl", lines, a="bo", b="Ann", date=DATE + timedelta(days=1))
    return home / "games"


def test_history_lists_games_scores_and_trends(cli, played):
    result = cli("history")
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines()[:8] == [
        "2026-05-01 19:30  Ann v Bo: Ann won, 1 deal, 0:04",
        "2026-05-01 19:31  Ann v Bo: Bo won, 1 deal, 0:04",
        "2026-05-01 19:32  Ann v Bo: draw, 1 deal, 0:04",
        "2026-05-02 19:30  bo v Ann: Ann won, 1 deal, 0:04",
        "2026-05-02 19:31  bo v Ann: unfinished, 1 deal, 0:03",
        "",
        "Head to head",
        "  Ann 2 - 1 bo, 1 drawn, 1 unfinished",
    ]
    assert "Ann: won 2 of 4 finished games, with 1 unfinished\n    Games won                    50%  █▃▁▃" in result.out


def test_a_damaged_log_is_named_and_skipped_and_a_damaged_index_is_made_again(cli, played):
    before = cli("history").out
    (played / "broken.events.jsonl").write_bytes(bytes(range(256)))
    (played / "index.json").write_text('{"1.events.jsonl": 7}')
    result = cli("history")
    assert (result.code, result.out) == (0, before)
    [message] = result.err.splitlines()
    assert "broken.events.jsonl" in message


def test_a_log_that_grows_or_goes_is_seen_at_once(played):
    assert len(load_history().games) == 5
    write_log(played / "1.events.jsonl", short_match())
    (played / "2.events.jsonl").unlink()
    assert len(load_history().games) == 1


@pytest.mark.parametrize(
    ("name", "cell"),
    [("=Ann", "'=Ann"), ("@a", "'@a"), ("007", "'007"), ("a;=1+1", "a;'=1+1"), ('Zoë, "李"', 'Zoë, "李"')],
)
def test_the_csv_has_a_row_for_each_player_and_a_name_stays_text(cli, home, tmp_path, name, cell):
    write_log(home / "games/1.events.jsonl", short_match(), a=name)
    assert cli("history", "--csv", "games.csv").code == 0
    with (tmp_path / "games.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(r["player"], r["opponent"], r["result"], r["plays"], r["reaction_s"]) for r in csv.DictReader(file)]
    assert rows == [(cell, "Bo", "won", "1", "1.0"), ("Bo", cell, "lost", "0", "")]


def test_the_csv_replaces_only_an_earlier_one(cli, played, tmp_path):
    (tmp_path / "mine.csv").write_text("name,age\n")
    assert [cli("history", "--csv", name).code for name in ("games.csv", "games.csv", "mine.csv", ".")] == [0, 0, 1, 1]
    assert (tmp_path / "mine.csv").read_text() == "name,age\n"


def test_renaming_and_deleting_touch_one_game_of_a_log(played):
    first, second, third = (game.id for game in load_history().games[:3])
    rename_game(second, {"A": "Bo", "B": "Ann"})
    delete_game(first)
    assert [(game.id, game.names["A"]) for game in load_history().games[:2]] == [(second, "Bo"), (third, "Ann")]
    assert "5H" not in (played / "1.events.jsonl").read_text() + (played / "index.json").read_text()
    for gone in (first, "../games/2.events.jsonl@0.000"):
        with pytest.raises(RefereeError, match="no longer"):
            find_game(gone)


@pytest.mark.parametrize("edit", [delete_game, lambda game: rename_game(game, {"A": "X", "B": "Y"})])
def test_a_game_can_be_changed_while_the_next_is_written_to_its_log(home, edit):
    with EventLog(home / "games/now.events.jsonl", **header()) as log:
        for line in [
            event(0, "correction", reason="setup", text="A: Cy; B: Di; rules: standard; deck: standard"),
            *short_match(),
        ]:
            log.write(line)
        edit(load_history().games[0].id)
        for line in short_match(60, "B", "6H"):
            log.write(line)
    last = read_games(log.path)[-1]
    assert (last.events, last.names["A"]) == (short_match(60, "B", "6H"), "Cy")


def test_a_video_is_added_once_whatever_it_is_called_and_deleted_with_its_clips(cli, opening_video, home, tmp_path):
    shutil.copy(opening_video, tmp_path / "copy.mp4")
    result = cli("review", opening_video, "copy.mp4", "--keep")
    assert (result.out.count("Added 1 game"), result.out.count("already")) == (1, 1)
    assert len(list(home.glob("games/*.clips/*"))) == 2
    [log] = home.glob("games/*.jsonl")
    assert json.loads(log.read_text().splitlines()[0])["versions"].keys() == {"program", "locator", "reader"}
    [game] = load_history().games
    delete_game(game.id)
    assert [path.name for path in (home / "games").iterdir()] == ["index.json"]


def test_live_leaves_a_report_that_is_renamed_and_deleted_with_its_game(opening_video, home, monkeypatch, capsys):
    """The disk has no room for the clips, so the report has the only copy."""

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("referee.app.page.keeper.save_clips", full)
    judged_t, update = [0.0], Referee.update
    monkeypatch.setattr(Referee, "update", lambda self, frame: judged_t.append(frame.t) or update(self, frame))

    def never_ahead(video):
        for frame in video:
            wait_until(lambda t=frame.t: t - judged_t[-1] < 0.5)
            yield frame.t, frame.image

    with open_video(opening_video) as video:
        play("live", Setup(), Film("film", never_ahead(video)), None, True, None)
    [report], [game] = home.glob("games/*.report.html"), load_history().games
    assert capsys.readouterr().err.count("replays are not saved in the history: No space left") == 1
    rename_game(game.id, {"A": "Cy", "B": "Di"})
    html = report.read_text("utf-8")
    assert ("<title>Cy and Di" in html, html.count("<figure>")) == (True, 2)
    delete_game(game.id)
    assert [path.name for path in (home / "games").iterdir()] == ["index.json"]


def test_the_names_that_a_recording_was_given_part_way_reach_its_calls_and_the_history(cli, opening_video, tmp_path):
    with open_video(opening_video) as video:
        recording = None
        for frame in video:
            recording = recording or Recording(tmp_path / "recorded.mp4", frame, Setup())
            recording.rename({"A": "Ann", "B": "Bo"} if frame.t > 2 else DEFAULT_NAMES)
            recording.add(frame)
    recording.close()
    result = cli("review", "recorded.mp4", "--keep")
    assert ("Take back" in result.out, "Player" in result.out) == (True, False)
    assert [game.names for game in load_history().games] == [{"A": "Ann", "B": "Bo"}]


def test_only_the_new_games_of_a_log_are_added(cli, played, tmp_path):
    write_log(tmp_path / "more.jsonl", [*short_match(), *short_match(60, "B", "2H")])
    assert "Added 1 game to the history. 1 was there already." in cli("review", "more.jsonl", "--keep").out
    assert len(load_history().games) == 6


def test_a_log_of_two_games_is_reported_as_two(cli, tmp_path):
    write_log(tmp_path / "game.events.jsonl", [*short_match(), *short_match(60, "B")])
    result = cli("review", "game.events.jsonl")
    assert [line for line in result.out.splitlines() if "ame " in line or "won" in line] == [
        "Game 1, from 0:00.0: 1 deal, 0 stalls.",
        "Ann won the game.",
        "Game 2, from 1:00.0: 1 deal, 0 stalls.",
        "Bo won the game.",
    ]
    assert (tmp_path / "game.report.html").read_text("utf-8").count("<article") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["game.jsonl", "--mp4", "out"], "already judged"),
        (["game.jsonl", "--report", "game.jsonl"], "the log itself"),
        (["notes.jsonl"], "not an event log"),
        (["empty.jsonl"], "holds no game"),
    ],
)
def test_a_log_that_gives_no_report_gets_one_message(cli, arguments, cause, tmp_path):
    write_log(tmp_path / "game.jsonl", short_match())
    write_log(tmp_path / "empty.jsonl", [])
    (tmp_path / "notes.jsonl").write_text("{}\n")
    result = cli("review", *arguments)
    [message] = result.err.splitlines()
    assert (result.code, cause in message, len(list(tmp_path.iterdir()))) == (1, True, 3)
