import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import date

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.spreads import photograph_rows, suit_rows
from referee.cli import app
from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.learning.art import Deck, draw_deck
from referee.learning.art.paint import line
from referee.learning.decks import learn, store, tuning
from referee.learning.decks.exam import Exam
from referee.learning.decks.gather import gather
from referee.learning.decks.readers import load_reader
from referee.rules import JOKER, Card
from referee.vision.finder import find_cards
from tests.support.cutouts import mistakes
from tests.support.readers import changed_reader

pytestmark = pytest.mark.slow

LITTLE = tuning.Effort(lessons=80, exam_views=2)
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
sys.modules["torch"] = sys.modules["ultralytics"] = None

from referee.cli import main
from referee.learning.decks import learn, tuning
learn.Effort = lambda: tuning.Effort(lessons=2000, exam_views=2)
main()
"""


def train(*arguments, answer=None):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], answer, catch_exceptions=False).output


def names_in(picture, reader):
    return sorted(each.name for each in find_cards(picture, reader))


def test_a_deck_is_learned_with_nothing_installed_and_is_then_chosen_by_itself(
    ordinary, foreign, photo, home, tmp_path
):
    joker = foreign.faces[Card(1, "H")].copy()
    joker[20:-20, 15:-15, :3] = 250
    line(joker, [(60, 60), (190, 290), (60, 290), (190, 60)], (160, 60, 0, 255), 14)
    sources = photo([*suit_rows(foreign), foreign.backs]), photo([[joker]], "joker.jpg", card_px=300)
    command = [sys.executable, "-c", WATCHED_TRAIN, "train", "Odd", *sources]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == []
    before, after = map(float, re.search(r"([\d.]+)% before, ([\d.]+)% after", done.stdout).groups())
    assert before < 30 and after > 90
    assert re.search(r"Learning: \d\d%", done.stderr)
    assert sorted(path.name for path in (home / "decks").iterdir()) == ["odd.npz", "odd.png", "odd.spitdeck"]
    assert sorted(tmp_path.iterdir()) == sorted(sources)
    assert store.load_deck("odd").accuracy == pytest.approx(after / 100, abs=0.001)
    assert Exam(Deck("", {}, foreign.backs), 30).mark(load_reader("odd")).accuracy >= 0.9

    cards = [Card.parse(name) for name in ("10D", "2C", "AS", "JH", "KC", "QS")]
    own, other = (photograph_rows([[deck.faces[card] for card in cards]], 3, 110) for deck in (foreign, ordinary))
    reader = load_reader(None)
    assert (names_in(own, reader), reader.deck_in_use) == (list(map(str, cards)), "odd")
    assert names_in(photograph_rows([[joker]], 4, 110), reader) == [str(JOKER)]
    assert (names_in(other, reader), reader.deck_in_use) == (list(map(str, cards)), None)

    # As when a later release has another reader.
    later = changed_reader(lambda model: setattr(model, "producer_version", "0"))
    store.save_deck("odd", replace(store.load_deck("odd"), model=later))
    assert names_in(own, load_reader(None)) == list(map(str, cards))


def test_a_deck_that_is_read_well_is_not_trained_on_and_a_stand_in_is_asked_about(ordinary, photo, monkeypatch):
    monkeypatch.setattr(learn, "fit_layer", None)
    monkeypatch.setattr(learn, "Effort", lambda: tuning.Effort(exam_views=6))
    rows = suit_rows(ordinary)
    rows[2][6] = draw_deck(np.random.default_rng(2)).faces[Card(7, "C")].copy()
    line(rows[2][6], [(110, 150), (140, 150), (120, 200)], (30, 30, 200, 255), 4)
    with pytest.raises(RefereeError, match=r"Nothing was learned\. Put 7H in its place"):
        train("mine", photo(rows))
    assert store.list_decks() == []
    assert "well already, so there is nothing to learn" in train("mine", photo(suit_rows(ordinary)))
    assert load_reader("mine").taught == []


@pytest.fixture(scope="module")
def gathered(foreign, tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "hearts.png"
    path.write_bytes(cv2.imencode(".png", photograph_rows(suit_rows(foreign, "H")))[1].tobytes())
    return gather([path])


@pytest.fixture
def good_deck():
    model = (bundled("models") / "reader.onnx").read_bytes()
    return store.save_deck("mine", store.LearnedDeck(model, 1.0, date(2026, 1, 2)))


def test_a_worse_run_leaves_the_saved_deck(gathered, good_deck, monkeypatch):
    content = good_deck.read_bytes()
    monkeypatch.setattr(tuning, "_RATE", 0)
    outcome = learn.Course("mine", gathered, LITTLE).learn(lambda done: None)
    assert not outcome.saved
    assert good_deck.read_bytes() == content


def test_a_new_deck_is_never_worse_than_the_built_in_reader(gathered, monkeypatch):
    monkeypatch.setattr(tuning, "_RATE", -0.01)
    assert learn.Course("mine", gathered, LITTLE).learn(lambda done: None).saved
    assert store.load_deck("mine").layer is None


def test_an_interrupted_run_leaves_the_saved_deck(gathered, good_deck):
    def interrupt(done):
        raise KeyboardInterrupt

    content = good_deck.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        learn.Course("mine", gathered, LITTLE).learn(interrupt)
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


def test_a_black_deck_is_cut_out_and_its_order_is_accepted(ordinary, photo):
    def pale_on_black(image):
        luma, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
        return cv2.cvtColor(cv2.merge([255 - luma, *colour]), cv2.COLOR_YCrCb2BGR)

    gathered = gather([photo(suit_rows(ordinary), change=pale_on_black)])
    assert (gathered.faults, gathered.stand_ins) == ({}, {})
    assert (
        mistakes(gathered, replace(ordinary, faces={c: pale_on_black(f[..., :3]) for c, f in ordinary.faces.items()}))
        == []
    )


def test_a_zip_is_to_be_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "cards.zip", "w") as archive:
        archive.writestr("QS.jpg", "")
    with pytest.raises(RefereeError, match=r"cards\.zip is a ZIP file\. Unpack it"):
        train("mine", tmp_path / "cards.zip")
