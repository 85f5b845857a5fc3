"""What the docs and the messages tell a user to do."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from referee.cli import app
from referee.common.errors import RefereeError

ROOT = Path(__file__).parents[1]


def test_no_page_installs_this_project_by_its_name_which_on_pypi_is_not_ours():
    pages = [
        *ROOT.glob("*.md"),
        *(page for folder in ("docs", "datasets", "models") for page in ROOT.glob(f"{folder}/*.md")),
    ]
    by_name = re.compile(r"""install\s+(-\S+\s+)*["']?spit[-_]referee""")
    assert len(pages) > 10
    assert [page.name for page in pages if by_name.search(page.read_text("utf-8"))] == []


@pytest.mark.parametrize("command", ["models rebuild new", "models export new.onnx"])
def test_the_train_extra_is_installed_by_a_path_that_may_hold_spaces(command, tmp_path, monkeypatch):
    python, checkout = tmp_path / "my env" / "python", tmp_path / "my games"
    checkout.mkdir()
    (checkout / "pyproject.toml").touch()
    monkeypatch.setattr("referee.common.storage._PACKAGE", checkout / "referee")
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(RefereeError) as refusal:
        CliRunner().invoke(app, command.split(), catch_exceptions=False)
    install = shlex.split(str(refusal.value).partition(": ")[2])
    assert (install[0], install[-1]) == (str(python), f"{checkout}[train]")


def test_each_change_in_the_changelog_says_what_to_do():
    latest = (ROOT / "CHANGELOG.md").read_text("utf-8").split("\n## ")[1]
    changes = [line for line in latest.splitlines() if line.startswith(("|", "- ", "* "))]
    assert [line for line in changes if not re.fullmatch(r"\| \S.* \| \S.* \|", line)] == []
