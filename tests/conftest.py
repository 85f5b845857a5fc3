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
