"""The natural voice, through the real Piper."""

import numpy as np
import pytest

from referee.app.settings import Settings, load_settings, save_settings
from referee.app.voice import Speech, list_voices, piper_voice
from referee.cli.get_voice import get_voice
from referee.common.errors import RefereeError
from referee.games.events.calls import Call
from tests.support.hub import voice_hub


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with voice_hub(tmp_path, monkeypatch) as folder:
        yield folder


@pytest.mark.slow
def test_the_voice_is_downloaded_when_asked_for_and_is_then_chosen_and_spoken(hub, home):
    with Speech(piper_voice.ID) as speech:  # chosen on another computer: the system's voice speaks instead
        assert np.abs(speech.render(Call(("Spit!",)))).max() > 2000
    assert not (home / "voices").exists()
    save_settings(Settings(camera="Lamp"))
    get_voice()
    assert load_settings() == Settings(camera="Lamp", voice=piper_voice.ID)
    assert list_voices()[0].id == piper_voice.ID
    with Speech(piper_voice.ID) as speech:
        assert len(speech.render(Call(("Spit!",)))) == 5000


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(lambda path: path.write_text("a login page"), "damaged"), (lambda path: path.unlink(), "404")],
)
def test_a_failed_download_keeps_no_model_and_changes_no_setting(hub, spoil, message):
    spoil(hub / piper_voice.MODEL)
    with pytest.raises(RefereeError, match=message):
        get_voice()
    assert not piper_voice.model_path().exists()
    assert load_settings() == Settings()


@pytest.mark.slow
def test_a_damaged_voice_is_mended_by_getting_it_again(hub):
    piper_voice.download()
    whole = piper_voice.model_path().read_bytes()
    piper_voice.model_path().write_bytes(whole[:20])
    with Speech(piper_voice.ID) as speech, pytest.raises(RefereeError, match="get-voice"):
        speech.check()
    piper_voice.download()
    assert piper_voice.model_path().read_bytes() == whole
