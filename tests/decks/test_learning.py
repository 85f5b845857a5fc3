import json
import re
import subprocess
import sys
from datetime import date

import cv2
import pytest
from typer.testing import CliRunner

from benchmarks.spreads import photograph_rows, suit_rows
from referee.art import Deck
from referee.cli import app
from referee.decks import store
from referee.decks.exam import Exam
from referee.errors import RefereeError
from referee.storage import bundled

pytestmark = pytest.mark.slow

# The real command with less work to do. Sockets and child processes are noted, and stopped before they start.
WATCHED_TRAIN = """
import atexit, json, sys
attempts = []
def watch(event, arguments):
    starts = event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn")
    installs = starts and "install" in str(arguments[:2])
    if installs or event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        attempts.append(f"{event} {arguments}")
        raise OSError("stopped by the test")
sys.addaudithook(watch)
atexit.register(lambda: print(json.dumps(attempts)))

from referee.cli import main
from referee.decks import learn, tuning
learn.Effort = lambda: tuning.Effort(lessons=384, passes=3, exam_views=2)
main()
"""


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False).output


def test_faces_and_a_back_are_learned_with_no_network_and_no_installs(
    ordinary, foreign, photo, home, tmp_path, monkeypatch
):
    # This maker's jack, queen and king are marked Q, K and J.
    rows = [[*row[:10], row[11], row[12], row[10]] for row in suit_rows(ordinary)]
    spread = photo([*rows, foreign.backs])
    for name in ("PYTEST_CURRENT_TEST", "CI", "GITHUB_ACTIONS", "YOLO_OFFLINE", "YOLO_AUTOINSTALL"):
        monkeypatch.delenv(name, raising=False)  # Under these, Ultralytics would keep quiet of its own accord.
    command = [sys.executable, "-c", WATCHED_TRAIN, "train", "Odd", spread]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == []
    before, after = map(float, re.search(r"([\d.]+)% before, ([\d.]+)% after", done.stdout).groups())
    assert after > before + 5
    assert "Learning: 50%" in done.stderr
    assert sorted(path.name for path in (home / "decks").iterdir()) == ["odd.npz", "odd.png", "odd.spitdeck"]
    assert list(tmp_path.iterdir()) == [spread]
    assert store.load_deck("odd").accuracy == pytest.approx(after / 100, abs=0.001)
    built_in, learned = (Exam(Deck("", {}, foreign.backs), 30).mark(store.load_reader(name)) for name in (None, "odd"))
    assert learned.accuracy >= max(0.9, built_in.accuracy + 0.1)


@pytest.fixture(scope="module")
def gathered(ordinary, tmp_path_factory):
    from referee.decks.gather import gather

    path = tmp_path_factory.mktemp("photos") / "hearts.png"
    path.write_bytes(cv2.imencode(".png", photograph_rows(suit_rows(ordinary, "H")))[1].tobytes())
    return gather([path])


@pytest.fixture
def good_deck():
    model = (bundled("models") / "reader.onnx").read_bytes()
    return store.save_deck("mine", store.LearnedDeck(model, 1.0, date(2026, 1, 2)))


def test_a_worse_run_leaves_the_saved_deck(gathered, good_deck, monkeypatch):
    from referee.decks import learn, tuning

    content = good_deck.read_bytes()
    monkeypatch.setattr(tuning, "_LEARNING_RATE", 0.3)
    outcome = learn.learn("mine", gathered, lambda done: None, tuning.Effort(lessons=32, passes=3, exam_views=2))
    assert outcome.after.accuracy < outcome.to_beat
    assert not outcome.saved
    assert good_deck.read_bytes() == content


def test_a_new_deck_is_never_worse_than_the_built_in_reader(gathered, monkeypatch):
    from referee.decks import learn, tuning

    monkeypatch.setattr(tuning, "_LEARNING_RATE", 0.3)
    outcome = learn.learn("mine", gathered, lambda done: None, tuning.Effort(lessons=32, passes=3, exam_views=2))
    assert outcome.saved
    assert store.load_deck("mine").model == (bundled("models") / "reader.onnx").read_bytes()


def test_an_interrupted_run_leaves_the_saved_deck(gathered, good_deck):
    from referee.decks import learn, tuning

    def interrupt(done):
        if done > 0.5:
            raise KeyboardInterrupt

    content = good_deck.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        learn.learn("mine", gathered, interrupt, tuning.Effort(lessons=32, passes=3, exam_views=1))
    assert list(good_deck.parent.iterdir()) == [good_deck]
    assert good_deck.read_bytes() == content


def test_a_faulty_spread_is_shown_on_the_sheet_and_nothing_is_learned(ordinary, photo):
    rows = suit_rows(ordinary, "H")
    rows[0][4] = None
    with pytest.raises(RefereeError, match=r"(?s)Nothing was learned.*5H, all the spades: missing"):
        train("mine", photo(rows))
    assert store.list_decks() == []
    sheet = cv2.imread(str(store.sheet_path("mine")))
    cells = cv2.resize(sheet.min(axis=2), (13, 4), interpolation=cv2.INTER_AREA)
    assert (cells > 85).tolist() == [[row == 2 and column != 4 for column in range(13)] for row in range(4)]
