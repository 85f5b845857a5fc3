import json
import pickle
import tracemalloc
import zipfile
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from referee.cli import app
from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.learning.decks import readers, store
from referee.vision import taught
from referee.vision.reader import Reader

FACTS = {"format": 1, "accuracy": 0.9, "learned": "2026-01-02"}


@pytest.fixture
def deck():
    deck = store.LearnedDeck((bundled("models") / "reader.onnx").read_bytes(), 0.985, date(2026, 1, 2))
    store.save_deck("Zoë", deck)
    return deck


def decks(*arguments):
    return CliRunner().invoke(app, ["decks", *map(str, arguments)], catch_exceptions=False).output


def archive(path, facts, model):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("deck.json", json.dumps(facts))
        file.writestr("reader.onnx", model)
    return path


def test_a_deck_is_listed_copied_to_another_machine_and_removed(deck, tmp_path, monkeypatch):
    assert "zoë: learned 2026-01-02, 98.5%" in decks("list")
    decks("export", "ZOË", tmp_path)
    monkeypatch.setenv("SPIT_REFEREE_HOME", str(tmp_path / "elsewhere"))
    assert "No decks" in decks()
    decks("import", tmp_path / "zoë.spitdeck")
    assert store.load_deck("zoe\u0308") == deck
    assert isinstance(readers.load_reader("zoë"), Reader)
    decks("remove", "zoë")
    assert store.list_decks() == []


def test_neither_export_nor_import_overwrites(deck, tmp_path):
    file = store.export_deck("zoë", tmp_path)
    with pytest.raises(RefereeError, match="already exists"):
        store.export_deck("zoë", file)
    with pytest.raises(RefereeError, match="--name"):
        readers.import_deck(file)
    decks("import", file, "--name", "spare")
    assert store.list_decks() == ["spare", "zoë"]


def test_an_unknown_deck_lists_the_known_ones(deck):
    with pytest.raises(RefereeError, match=r"no deck 'zed' \(saved: zoë\)"):
        readers.load_reader("zed")


@pytest.mark.parametrize("name", ["", " ", "../up", "a/b", "a\\b", ".hidden", "NUL", "x" * 41, "a\nb", "-x"])
def test_a_name_that_is_no_safe_file_name_is_refused(name):
    with pytest.raises(RefereeError, match="cannot name a deck"):
        store.deck_path(name)


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_damaged_deck_is_named_and_never_misread(data):
    deck = store.LearnedDeck(b"weights" * 20, 0.5, date(2026, 1, 2))
    path = store.save_deck("mine", deck)
    content = bytearray(path.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content[:place] if data.draw(st.booleans()) else content)
    try:
        assert store.load_deck("mine") == deck
    except RefereeError as error:
        assert str(path) in str(error)


def test_a_damaged_deck_does_not_hide_the_others_and_can_be_removed(deck):
    store.deck_path("broken").write_bytes(b"PK")
    listing = decks("list")
    assert "broken.spitdeck is damaged" in listing
    assert "zoë: learned" in listing
    decks("remove", "broken")
    assert store.list_decks() == ["zoë"]


@pytest.mark.parametrize(
    ("facts", "model", "message"),
    [
        (FACTS, pickle.dumps({"weights": []}), "damaged, or is not a deck"),
        ([], b"", "damaged, or is not a deck"),
        (FACTS | {"format": 2, "has_layer": True}, b"", "damaged, or is not a deck"),
        (FACTS | {"format": 3}, b"", "another version"),
    ],
    ids=["pickle", "no facts", "no layer", "newer"],
)
def test_what_is_not_a_deck_is_not_imported(tmp_path, facts, model, message):
    with pytest.raises(RefereeError, match=rf"odd\.spitdeck.*{message}"):
        readers.import_deck(archive(tmp_path / "odd.spitdeck", facts, model))
    assert store.list_decks() == []


@pytest.mark.parametrize(
    "layer", [b"short", b"\xff" * 4 * (taught.FEATURES + 1) * taught.OUTPUTS], ids=["short", "NaN"]
)
def test_a_bad_layer_is_refused_and_stops_no_game_that_does_not_ask_for_it(deck, layer):
    store.save_deck("bad", replace(deck, layer=layer))
    with pytest.raises(RefereeError, match=r"bad\.spitdeck is damaged"):
        readers.load_reader("bad")
    assert readers.load_reader(None).taught == []


def test_an_outsized_model_is_refused(tmp_path):
    with pytest.raises(RefereeError, match="over 5,000,000 bytes"):
        readers.import_deck(archive(tmp_path / "big.spitdeck", FACTS, bytes(store.MAX_MODEL_BYTES + 1)))


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_DEFLATED])
@pytest.mark.slow
def test_a_member_that_understates_its_size_is_not_unpacked(method, tmp_path):
    with zipfile.ZipFile(tmp_path / "small.spitdeck", "w", method) as file:
        file.writestr("deck.json", bytes(20_000_000))
        file.getinfo("deck.json").file_size = 50
    readers.load_reader(None)  # so that its imports are not measured
    tracemalloc.start()
    with pytest.raises(RefereeError, match=r"small\.spitdeck is damaged"):
        readers.import_deck(tmp_path / "small.spitdeck")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 5_000_000


def test_an_archive_of_many_files_or_many_bytes_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as file:
        for number in range(101):
            file.writestr(str(number), "")
    with (tmp_path / "long.zip").open("wb") as file:
        file.truncate(60_000_000)
    for name, limit in (("many.zip", "100 files"), ("long.zip", "6,000,000 bytes")):
        with pytest.raises(RefereeError, match=limit):
            readers.import_deck(tmp_path / name)


def test_a_deck_copied_in_under_capitals_is_found(deck):
    path = store.save_deck("copy", store.LearnedDeck(b"model", 1.0, date(2026, 1, 1)))
    path.rename(path.with_name("Nordic.spitdeck"))
    assert store.load_deck("nordic").model == b"model"
