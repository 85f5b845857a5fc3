"""Which games are taken for one that is in the history already."""

import errno
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from referee.app.display.clips import has_clip
from referee.common.errors import RefereeError
from referee.games.history.clips import clips_beside
from referee.games.history.edits import choose_result, delete_game, find_game, rename_game
from referee.games.history.past import load_history
from referee.games.history.scores import head_to_head
from referee.games.record import sitting
from referee.rules import DECK, Rules
from tests.support.logs import DATE, clip_of, correction_of, event, filmed_otherwise, keep, long_match, write_log

WHOLE = long_match(1)
ILLEGAL = next(line for line in WHOLE if line.type == "illegal_play")
NO_WRAP = Rules.named(["no-wrap"])
UNNAMED = {"a": "Player A", "b": "Player B"}


def later(lines, seconds):
    return filmed_otherwise(lines, -seconds)


def winners():
    return [game.winner and game.names[game.winner] for game in load_history().games]


def clips_kept():
    log, game = find_game(load_history().games[0].id)
    return [clip and clip["mp4"] for clip in map(clips_beside(log), filter(has_clip, game.events))]


@pytest.mark.parametrize(
    ("kept", "offered"),
    [
        (WHOLE, [replace(line, on=None) if number % 9 == 0 else line for number, line in enumerate(WHOLE)]),
        (WHOLE, WHOLE[:12]),
        (WHOLE, WHOLE[:4]),
        (WHOLE[:12], WHOLE),
        (WHOLE[::2], WHOLE),
        (WHOLE, filmed_otherwise(WHOLE, 25)),
        (filmed_otherwise(WHOLE, 25), WHOLE),
        (WHOLE, filmed_otherwise(WHOLE, turned=True)),
        (WHOLE, filmed_otherwise(WHOLE, 25, turned=True)),
        ([*WHOLE[:15], *later(WHOLE[15:30], 90), *later(WHOLE[30:], 200)], WHOLE),
    ],
    ids=[
        "read a little differently",
        "the start of a kept game",
        "its first three cards",
        "the whole of a kept start",
        "a game that was half seen",
        "from part-way",
        "the whole of a kept end",
        "with the seats swapped",
        "from part-way and swapped",
        "without its long pauses",
    ],
)
def test_a_game_that_is_kept_again_is_won_once_and_by_the_same_player(kept, offered):
    keep(kept)
    assert keep(offered, **UNNAMED).new == 0
    assert winners() == ["Ann"]
    assert load_history().games[0].duration_s > 45, "a part must not take the place of the whole"


@pytest.mark.parametrize(
    "other",
    [long_match(2), [*WHOLE[:11], *later(long_match(2)[3:], 10)], later(WHOLE[:4], 30)],
    ids=["another deal", "the same deal played otherwise", "three cards that are alike by chance"],
)
def test_another_game_is_added(other):
    keep(WHOLE)
    assert (keep(other).new, len(load_history().games)) == (1, 2)


def test_two_kept_parts_become_one_game_with_the_whole():
    keep(WHOLE[:25])
    keep(filmed_otherwise(WHOLE, WHOLE[30].t))
    assert set(winners()) == {None, "Ann"}
    keep(WHOLE)
    assert winners() == ["Ann"]


def test_a_new_result_counts_with_the_names_and_corrections_and_the_old_can_be_had_back(home):
    misread = replace(WHOLE[5], card=next(card for card in DECK if card not in [line.card for line in WHOLE]))
    fix = event(
        WHOLE[5].t + 0.35, "correction", None, str(misread.card), str(WHOLE[5].card), misread.pile, reason="card"
    )
    live = [*WHOLE[:6], fix, *WHOLE[6:20], correction_of(ILLEGAL, WHOLE[19].decided), *WHOLE[20:-1]]  # a missed win
    write_log(home / "games/live.events.jsonl", live)
    [old] = load_history().games
    rename_game(old.id, {"A": "Cy", "B": "Di"})

    added = keep(filmed_otherwise(WHOLE, 1, turned=True), rules=NO_WRAP, date=DATE + timedelta(days=9))
    [new] = load_history().games
    assert (added.ids, "go back" in added.words) == ([new.id], True)
    assert new.date == old.date
    assert (new.rules, new.names, winners()) == (("no-wrap",), {"A": "Di", "B": "Cy"}, ["Cy"])
    standing = find_game(new.id)[1].ledger.standing
    assert "illegal_play" not in [line.type for line in standing]
    assert misread.card in [line.card for line in standing if line.type == "play"]

    rename_game(new.id, {"A": "Eve", "B": "Cy"})
    choose_result(old.id)
    assert [(game.id, game.names, game.finished) for game in load_history().games] == [
        (old.id, {"A": "Cy", "B": "Eve"}, False)
    ]
    assert keep(filmed_otherwise(WHOLE, 1, turned=True), rules=NO_WRAP).ids == [new.id], "it is stored once"
    assert winners() == ["Cy"]
    delete_game(new.id)
    assert [path.name for path in (home / "games").iterdir()] == ["index.json"]


def test_a_count_that_was_meant_for_the_next_game_does_not_undo_a_win_that_is_now_seen():
    keep([*WHOLE[:-2], event(WHOLE[-1].t + 9, "correction", "A", reason="count", cards={"A": 26, "B": 26})])
    keep(WHOLE)
    assert winners() == ["Ann"]


def test_names_that_are_given_or_that_the_history_lacks_are_taken():
    keep(WHOLE, **UNNAMED)
    keep(filmed_otherwise(WHOLE, turned=True))
    assert winners() == ["Bo"]
    keep(WHOLE, names={"A": "Cy", "B": "Di"})
    assert head_to_head(load_history().games)[0].names == ("Cy", "Di")


def test_a_video_that_is_kept_after_its_log_adds_its_clips(home):
    keep(WHOLE)
    added = keep(filmed_otherwise(WHOLE, -3, turned=True), clip_of)
    assert added.words == "It is in the history already. Added 4 missing clips."
    assert clips_kept() == ["deal", "illegal_play", "deal_end", "game_end"]
    keep(WHOLE, rules=NO_WRAP)
    assert all(clips_kept()), "a new result that has none takes the old one's"


@pytest.mark.parametrize("failing", range(10))
def test_a_keep_that_fills_the_disk_is_completed_by_the_next(failing, monkeypatch, home):
    lines, moves, move = [*WHOLE, *long_match(2, 100, "B")], [], Path.replace

    def fill_up(scratch, path):
        moves.extend([path] * (path.name != "index.json"))
        if len(moves) > failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return move(scratch, path)

    with monkeypatch.context() as patch, pytest.raises(RefereeError, match="No space left"):
        patch.setattr(Path, "replace", fill_up)
        keep(lines, clip_of)
    keep(lines, clip_of)
    assert winners() == ["Ann", "Bo"]
    assert [len(list(home.glob(f"games/{kind}"))) for kind in ("*.jsonl", "*.clips/*", ".*")] == [2, 8, 0]


def test_keeping_a_long_log_again_reads_each_log_once(home, monkeypatch):
    lines = [line for number in range(30) for line in long_match(number % 10, 100 * number)]
    write_log(home / "games/evening.events.jsonl", lines)
    load_history()
    reads, read = [], sitting.read_lines
    monkeypatch.setattr(sitting, "read_lines", lambda path, **how: reads.append(path) or read(path, **how))
    added = keep(lines)
    assert (added.ids, len(reads)) == ([game.id for game in load_history().games], 1)
