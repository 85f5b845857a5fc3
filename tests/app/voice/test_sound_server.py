"""The voice through a real sound server: a PulseAudio of the test's own, whose speaker is a null sink."""

import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from miniaudio import Backend

from referee.app.voice import SAMPLE_RATE, Speaker, Voice
from referee.app.voice import voice as voice_module
from referee.games.events.calls import Call
from tests.support.cameras import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="PulseAudio is for Linux")]

CALL = Call(("Ready...", "Spit!"), count_in=True)
SINK = ("module-null-sink", "sink_name=table", f"rate={SAMPLE_RATE}", "channels=1", "norewinds=1")


@pytest.fixture
def folder(monkeypatch):
    """Every client and server in the test meets here. A socket's path must be short."""
    with TemporaryDirectory() as folder:
        for name in ("PULSE_RUNTIME_PATH", "PULSE_STATE_PATH", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, folder)
        monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/native")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={folder}/no-bus")
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={folder}/no-bus")
        yield folder


@contextmanager
def started(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.kill()


def pactl(*arguments):
    return subprocess.run(["pactl", *arguments], capture_output=True, text=True).stdout


@contextmanager
def sound_server():
    modules = ("-L", "module-native-protocol-unix auth-anonymous=1", "-L", " ".join(SINK))
    with started("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", *modules):
        wait_until(lambda: "table" in pactl("list", "short", "sinks"))
        yield


def assert_is_heard(voice, recording):
    """Every sample of the call comes out of the sink in order, though a busy machine may put silence between."""
    wait_until(lambda: voice.ready and pactl("list", "short", "sink-inputs"))
    said = voice.speech.cached(CALL)
    form = (f"--rate={SAMPLE_RATE}", "--channels=1", "--format=s16ne", "--latency-msec=50")
    with recording.open("wb") as file, started("parec", "--device=table.monitor", *form, stdout=file):
        wait_until(lambda: recording.stat().st_size)
        voice.say(CALL)
        wait_until(lambda: np.count_nonzero(np.fromfile(recording, np.int16)) >= np.count_nonzero(said))
    heard = np.fromfile(recording, np.int16)
    assert np.abs(said).max() > 2000
    assert np.array_equal(heard[heard != 0], said[said != 0])


def test_calls_are_heard_again_after_the_speaker_and_then_the_server_have_gone(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(voice_module, "_FIRST_RETRY_S", 0.1)
    monkeypatch.setattr(voice_module, "_LONGEST_RETRY_S", 0.1)
    reports, recording = [], tmp_path / "heard.raw"
    # Without PulseAudio the voice would go on to ALSA, and so to this machine's own speaker.
    with Voice(reports.append, muted=True, open_speaker=lambda fill: Speaker(fill, [Backend.PULSEAUDIO])) as voice:
        voice.prepare(None, CALL.phrases)
        with sound_server():
            voice.mute(False)
            assert_is_heard(voice, recording)
            pactl("unload-module", SINK[0])
            wait_until(lambda: voice.trouble)
            pactl("load-module", *SINK)
            assert_is_heard(voice, recording)
        wait_until(lambda: voice.trouble)
        with sound_server():
            assert_is_heard(voice, recording)
            assert [report.split(",")[0] for report in reports] == ["No sound", "The sound is back."] * 2
            voice.close()
