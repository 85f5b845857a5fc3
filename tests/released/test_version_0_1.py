"""The folder 0.1.0 is a user folder as that version wrote it, for a simulated game. Never change its files."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from referee.app.settings import Settings, load_settings
from referee.cli import app
from referee.games.events.log import read_log
from referee.learning.decks.readers import load_reader
from referee.rules import Rules
from referee.table.profile import load_profile
from referee.vision.reader import CROP_CORNERS, Reader
from tests.support.readers import as_in_version_0_1, changed_reader


@pytest.fixture(autouse=True)
def log(home):
    shutil.copytree(Path(__file__).with_name("0.1.0"), home, dirs_exist_ok=True)
    return home / "games" / "2026-01-02-150405.events.jsonl"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_every_line_of_a_log_is_read_whole(log):
    header, events = read_log(log)
    assert [header, *(event.to_json() for event in events)] == list(map(json.loads, log.read_bytes().splitlines()))


def test_a_log_gives_a_report_and_is_in_the_history(log, tmp_path):
    summary = run("review", log, "--report", tmp_path / "report.html")
    assert "Al: 10 plays, 1 illegal play" in summary  # the other was overruled
    assert "<title>Renée and Al" in (tmp_path / "report.html").read_text("utf-8")
    assert "2026-01-02 15:04  Renée v Al: Al won, 1 deal" in run("history")


def test_the_settings_and_a_profile_are_read_whole():
    rules = Rules.named(["four-piles", "stack-ranks"])
    assert load_settings() == Settings("Desk Cam", {"A": "Renée", "B": "Al"}, rules, "garden", "en-gb", True)
    area = load_profile("kitchen")
    assert (area.corners, area.size_mm) == (((0.2, 0.9), (0.8, 0.85), (0.75, 0.1), (0.25, 0.15)), (420, 380))


def test_a_deck_is_imported_and_reads(tmp_path):
    """It is put together here, as its model is large."""
    with zipfile.ZipFile(tmp_path / "garden.spitdeck", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as deck:
        deck.writestr("deck.json", '{"format": 1, "accuracy": 0.975, "learned": "2026-01-02"}')
        deck.writestr("reader.onnx", changed_reader(as_in_version_0_1))
    run("decks", "import", tmp_path / "garden.spitdeck")
    assert "garden: learned 2026-01-02, 97.5%" in run("decks", "list")
    picture = np.random.default_rng(0).integers(256, size=(160, 112, 3), dtype=np.uint8)
    (learned,), (built_in,) = (reader.read(picture, [CROP_CORNERS]) for reader in (load_reader("garden"), Reader()))
    assert np.allclose(learned.corners, built_in.corners, atol=0.01)
