import pytest

from referee.app.live import Setup, checkup, watch
from referee.app.live.checkup import check_up
from referee.app.settings import settings_path
from tests.support.cameras import Scene, Webcams
from tests.support.ear import Ear
from tests.support.films import chart_video

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(checkup, "_WATCH_S", 0.3)
    monkeypatch.setattr(watch, "_WARM_UP_S", -1)


def test_a_sound_set_up_passes_and_is_heard(opening_video):
    ear = Ear()
    findings = list(check_up(Setup(str(opening_video)), ear.open_speaker))
    assert [finding.part for finding in findings if finding.ok] == [
        "camera",
        "frame rate",
        "voice",
        "speaker",
        "card reader",
    ]
    assert "30 frames a second" in findings[1].text
    assert ear.sound.max() > 2000


def test_every_fault_is_found_in_one_run_each_with_its_cure(no_speech_engine, monkeypatch):
    covered, ear = Scene(), Ear()
    covered.fault, ear.plugged_in = "black", False
    Webcams(monkeypatch, ("Desk Cam", covered))
    faults = {f.part: f.text for f in check_up(Setup(deck="tarot"), ear.open_speaker) if not f.ok}
    assert list(faults) == ["camera", "frame rate", "voice", "speaker", "card reader"]
    assert "cover" in faults["camera"]
    assert "tarot" in faults["card reader"]


def test_a_small_slow_picture_fails_the_command(cli, no_speech_engine, tmp_path, monkeypatch):
    monkeypatch.setattr(checkup, "_LEAST_FPS", 40)
    result = cli("doctor", "--source", chart_video(tmp_path))
    assert result.code == 1
    assert "Fix   camera      chart.mp4, 192 x 128" in result.out
    assert "Add light" in result.out


def test_a_mistake_in_the_settings_is_one_more_thing_to_fix(cli, no_speech_engine, tmp_path):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("[settings]\nrules = standard\nrecord = perhaps\n")
    result = cli("doctor", "--source", chart_video(tmp_path))
    assert f"Fix   settings    {settings_path()}, key 'record'" in result.out
    assert "ok    card reader" in result.out
