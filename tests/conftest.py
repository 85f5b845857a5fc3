import os

import pytest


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
