from dataclasses import replace
from types import SimpleNamespace

import pytest
import typer
from typer.testing import CliRunner

from benchmarks import footage, formats
from benchmarks.__main__ import main
from datasets.simulator import play_game


@pytest.mark.slow
def test_a_benchmark_runs_on_drawn_art_with_no_data(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(footage, "FOLDER", tmp_path)
    monkeypatch.setattr(footage, "play_game", lambda *seed, **how: replace(play_game(*seed, **how), duration_s=2.5))
    formats.run(None, forms=["MKV"])
    assert "MKV: same calls" in capsys.readouterr().out


def test_with_no_arguments_the_benchmarks_that_need_no_data_run(monkeypatch):
    given, app = {}, typer.Typer()
    app.command()(main)
    monkeypatch.setattr(
        "benchmarks.__main__.import_module", lambda name: SimpleNamespace(run=lambda data: given.update({name: data}))
    )
    result = CliRunner().invoke(app, [])
    assert result.exit_code == 0, result.output
    assert given["benchmarks.speed"] is given["benchmarks.speed_games"] is None
    assert "benchmarks.photos" not in given


def test_a_benchmark_that_needs_data_says_so():
    with pytest.raises(typer.BadParameter, match="photos needs --data"):
        main(["speed", "photos"])
