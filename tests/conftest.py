import os
import signal
from itertools import takewhile

import pytest

# A shell ignores Ctrl-C in its background jobs, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def _never_the_real_home(tmp_path_factory):
    """Covers fixtures that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPIT_REFEREE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty user folder for each test, which child processes inherit."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SPIT_REFEREE_HOME", str(folder))
    return folder


@pytest.fixture
def no_speech_engine(tmp_path, monkeypatch):
    """Child processes cannot start pyttsx3 until the file that this gives is deleted."""
    broken = tmp_path / "no-engine" / "pyttsx3.py"
    broken.parent.mkdir()
    broken.write_text("raise OSError('no speech library')")
    monkeypatch.setenv("PYTHONPATH", str(broken.parent), prepend=os.pathsep)
    return broken


@pytest.fixture(scope="session")
def opening_video(tmp_path_factory):
    """The demo game from its deal to just after its first illegal play. Copy it before changing anything beside it."""
    from benchmarks.resave import Form, resave
    from datasets.simulator.demo import demo_game
    from referee.cli.demo import CLIP
    from referee.sources import open_video

    end_s = 1.5 + next(event["t"] for event in demo_game().truth if event["type"] == "illegal_play")
    form = Form("game.mp4", muxer_options={"movflags": "faststart"})
    with open_video(CLIP) as clip:
        return resave(takewhile(lambda frame: frame.t < end_s, clip), tmp_path_factory.mktemp("opening"), form)
