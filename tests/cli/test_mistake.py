import json
import shutil
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from referee.common.errors import RefereeError
from referee.games.events.event import Event
from referee.games.events.log import read_log
from referee.games.mistakes.replay import replay_mistake
from referee.rules import Card
from tests.support.logs import correction_of, event

pytestmark = pytest.mark.slow


@pytest.fixture
def saved(cli, opening_video, tmp_path):
    """The demo's illegal play, which was rightly called, saved as if it were a mistake."""
    from datasets.simulator.demo import demo_game

    t = next(record["t"] for record in demo_game().truth if record["type"] == "illegal_play")
    result = cli("mistake", "save", opening_video, "--at", f"0:{t:.1f}", "--said", "It was a 9 é", "--to", "saved.zip")
    assert "shows your table" in result.out
    return tmp_path / "saved.zip"


def rezip(path, logged=(), rules="[]", **changes):
    """As a contributor would: opened, changed, and zipped again with its folder."""
    with zipfile.ZipFile(path) as archive:
        members = {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}
    facts = json.loads(members["mistake.json"])
    members["mistake.json"] = json.dumps(facts | {"claim": facts["claim"] | changes}).encode("utf-8-sig")
    members["mistake.json"] = members["mistake.json"].replace(b'rules\\": []', b'rules\\": ' + rules.encode())
    members["game.events.jsonl"] += b"".join(json.dumps(line.to_json()).encode() + b"\n" for line in logged)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(f"folder/{name}", content)


def test_a_saved_mistake_is_replayed_and_is_still_made_or_not(cli, saved, tmp_path):
    with zipfile.ZipFile(saved) as archive:
        archive.extractall(tmp_path / "opened")
    facts = json.loads((tmp_path / "opened/mistake.json").read_text("utf-8"))
    call = facts["claim"]["wrong_call"]
    assert call in [event.to_json() for event in read_log(tmp_path / "opened/game.events.jsonl")[1]]
    assert (call["type"], facts["versions"].keys()) == ("illegal_play", {"program", "locator", "reader", "system"})

    result = cli("mistake", "replay", saved)
    assert (result.code, result.out.splitlines()[-1]) == (3, "The mistake is still made.")
    assert "It was a 9 é" in result.out

    # A correction from before the call is made again, and here it makes the card fit.
    copy = Path(shutil.copy(saved, tmp_path / "corrected.zip"))
    fitting = Card(Card.parse(call["on"]).rank % 13 + 1, Card.parse(call["card"]).suit)
    rezip(
        copy, [event(call["t"] - 1, "correction", call["player"], str(fitting), call["card"], reason="card", place=0)]
    )
    assert "play" in [each.type for each in replay_mistake(copy).now if each.card == fitting]

    rezip(saved, wrong_call=call | {"player": "A" if call["player"] == "B" else "B"})
    result = cli("mistake", "replay", saved)
    assert (result.code, result.out.splitlines()[-1]) == (0, "The mistake is no longer made.")


def test_the_players_own_overrule_and_later_rules_do_not_make_a_mistake_go(cli, saved):
    with zipfile.ZipFile(saved) as archive:
        call = Event.from_json(json.loads(archive.read("mistake.json"))["claim"]["wrong_call"])
    later = [correction_of(call, call.decided + 0.2), event(call.decided, "counts", cards={"A": 20, "B": 32})]
    rezip(saved, later, r"[\"four-piles\"]", wrong_call=None, from_t=0, to_t=call.decided + 1)
    assert b"four-piles" in saved.read_bytes()
    assert cli("mistake", "replay", saved).code == 3

    for claim, field in [
        ({"from_t": 5, "to_t": 2}, "to_t is before from_t"),
        ({"from_t": 500, "to_t": 510}, "claim.from_t"),
        ({"from_t": 0, "to_t": 3, "missed": "cheating"}, "claim.missed"),
        ({"missed": None, "wrong_call": {"type": "fowl"}}, "wrong_call"),
        ({"wrong_call": None, "mised": "foul"}, "claim.mised"),
    ]:
        rezip(saved, **claim)
        result = cli("mistake", "replay", saved)
        [message] = result.err.splitlines()
        assert (result.code, field in message) == (1, True)


@pytest.mark.parametrize(
    ("members", "cause"),
    [(None, "not a saved mistake"), ({"a.txt": ""}, "not a saved mistake"), ({"mistake.json": " " * 200_000}, "limit")],
)
def test_another_file_gets_one_message(cli, members, cause, tmp_path):
    (tmp_path / "file.zip").write_text("words")
    if members:
        with zipfile.ZipFile(tmp_path / "file.zip", "w") as archive:
            archive.writestr(*members.popitem())
    result = cli("mistake", "replay", "file.zip")
    [message] = result.err.splitlines()
    assert (result.code, cause in message, "file.zip" in message) == (1, True, True)


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_DEFLATED])
def test_a_member_that_understates_its_size_is_not_unpacked(method, tmp_path):
    with zipfile.ZipFile(tmp_path / "small.zip", "w", method) as archive:
        archive.writestr("mistake.json", bytes(10_000_000))
        archive.getinfo("mistake.json").file_size = 50
    tracemalloc.start()
    with pytest.raises(RefereeError, match="is damaged"):
        replay_mistake(tmp_path / "small.zip")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 5_000_000


def test_saving_replaces_no_file(cli, opening_video):
    result = cli("mistake", "save", opening_video, "--at", "3", "--said", "No", "--to", opening_video)
    assert (result.code, "already exists" in result.err) == (1, True)
