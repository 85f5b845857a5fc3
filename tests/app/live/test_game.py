"""The live loop, with the real models and speech engine."""

import threading
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice

import cv2
import pytest

from benchmarks.resave import Form, resave
from referee import Referee, RefereeError, Rules, open_video
from referee.app.live import Listener, LiveGame, Setup, feed, watch
from referee.app.live.lookout import SEEING_AGAIN
from referee.app.voice import Voice
from referee.games.events.event import Event
from referee.games.events.log import EventLog, read_log
from referee.games.mistakes.footage import Footage
from referee.sources import open_source
from tests.support.cameras import PASSWORD, Scene, StreamServer, Webcams, wait_until
from tests.support.ear import Ear
from tests.support.films import chart, chart_frames

pytestmark = pytest.mark.slow


class Witness(Listener):
    def __init__(self):
        self.events, self.calls = [], []

    def on_event(self, event, call):
        self.events.append(event)
        self.calls += [call] if call else []

    def wait_for(self, kind, text=None):
        wait_until(lambda: any(event.type == kind and text in (None, event.text) for event in self.events))


@contextmanager
def playing(source, log=None):
    with Voice(print, muted=True) as voice:
        game, witness = LiveGame(Setup(source), open_source(source), voice, log), Witness()
        game.attach(witness)
        thread = threading.Thread(target=game.run)
        thread.start()
        try:
            wait_until(lambda: game.status().t > 0)
            yield game, witness
        finally:
            game.stop()
            thread.join()


@pytest.fixture
def impatient(monkeypatch):
    for module, name, value in [(watch, "BLIND_S", 0.4), (feed, "_REOPEN_AFTER_S", 0.6), (feed, "_RETRY_S", 0.05)]:
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(watch, "_QUIET_STILL_S", 0.3)


@pytest.fixture
def webcams(monkeypatch):
    return Webcams(monkeypatch, ("Desk Cam", Scene()), ("Shelf Cam", Scene()))


class PatientVoice(Voice):
    """Lets each call end before the next, as the pace of this game does unless the machine is busy."""

    def say(self, *calls):
        self.finish()
        super().say(*calls)


def test_video_in_and_sound_out_with_the_same_events_as_review(opening_video, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "_BACKLOG_BYTES", 10**11)
    monkeypatch.setattr(feed, "_BACKLOG_FRAMES", 10_000)  # a busy test machine is not what is being tested
    monkeypatch.setattr(feed, "_BACKLOG_S", 10_000)
    ear, witness, setup = Ear(), Witness(), Setup(names={"A": "Ann", "B": '<b>Zoë</b> "O\'Neil"'})
    back_to_back = [Event("deal_end", 0, 0, "A"), Event("slap", 0, 0)]
    with PatientVoice(print, open_speaker=ear.open_speaker) as voice, EventLog(tmp_path / "log") as log:
        video = open_video(opening_video)
        monkeypatch.setattr(video, "hurry", lambda _: None)
        game = LiveGame(setup, video, voice, log)
        game.attach(witness)
        wait_until(lambda: voice.ready)
        game.submit(lambda _: back_to_back)
        began = time.monotonic()
        game.run()
        assert time.monotonic() - began > video.duration_s - 0.1, "a file is never played faster than it was filmed"
        voice.finish()

    said = [call.text for call in witness.calls]
    assert said[:3] == ["Ann wins the deal.", "Too close to call. You decide.", "Ready... Spit!"]
    assert said[3].startswith("Take back the ")
    at = 0
    for call in witness.calls:
        at = ear.find(voice.speech.cached(call), after=at)
        assert at is not None, call

    referee = Referee()
    with open_video(opening_video) as video:
        reviewed = [event for frame in video for event in referee.update(frame)] + referee.finish()
    assert witness.events == back_to_back + reviewed
    assert [event.to_json() for event in read_log(log.path)[1]] == [event.to_json() for event in witness.events]


@pytest.mark.parametrize(
    ("fault", "words"),
    [("unplugged", watch.LOST), ("silent", watch.LOST), ("frozen", watch.FROZEN), ("black", watch.BLACK)],
)
def test_a_failing_camera_is_announced_judged_no_further_and_taken_up_again(fault, words, webcams, impatient):
    scene = webcams.plugged[0][1]
    with playing("0") as (game, witness):
        scene.fault = fault
        wait_until(lambda: game.status().trouble == words)
        blind_at = game.status().t
        if fault != "silent":
            wait_until(lambda: len(webcams.captures) > 1)
        assert game.status().t == blind_at
        scene.fault = None
        witness.wait_for("notice", SEEING_AGAIN)
        wait_until(lambda: game.status().t > blind_at)
    assert len(witness.calls) >= 2
    assert not any(capture.open for capture in webcams.captures)


def test_a_game_resumes_after_its_stream_drops(opening_video, impatient):
    with open_video(opening_video) as video:
        jpegs = [cv2.imencode(".jpg", frame.image)[1] for frame in islice(video, 200)]
    scene = Scene(lambda number: cv2.imdecode(jpegs[min(number, len(jpegs) - 1)], cv2.IMREAD_COLOR))
    with StreamServer(scene) as server, playing(server.url()) as (game, witness):
        witness.wait_for("deal")
        scene.fault = "unplugged"
        witness.wait_for("notice", watch.LOST)
        scene.fault = None
        witness.wait_for("notice", SEEING_AGAIN)
        witness.wait_for("play")
        assert PASSWORD not in repr(game.status())
    assert [event.type for event in witness.events if event.type in ("deal", "illegal_play", "foul")] == ["deal"]


def test_a_webcam_that_repeats_its_picture_on_a_still_table_is_judged_all_along(monkeypatch):
    Webcams(monkeypatch, ("Phone", Scene(lambda number: chart() + (number > 9))))  # one key frame
    with playing("0") as (game, witness):
        wait_until(lambda: game.status().t > 4 or watch.FROZEN in [event.text for event in witness.events])
    assert watch.FROZEN not in [event.text for event in witness.events]


def test_a_slow_camera_gets_advice(tmp_path):
    with playing(str(resave(chart_frames(40, fps=8), tmp_path, Form("slow.mp4")))) as (game, _):
        wait_until(lambda: any("only 8 pictures a second" in line for line in game.status().camera.advice))


def test_a_recording_gets_every_frame_and_a_replay_those_that_are_looked_at(tmp_path):
    class Counter(Listener):
        def __init__(self, wants_every_frame):
            self.wants_every_frame, self.frames = wants_every_frame, 0

        def on_frame(self, frame):
            self.frames += 1

    with Voice(print, muted=True) as voice:
        game = LiveGame(Setup(), open_video(resave(chart_frames(12), tmp_path, Form("short.mp4"))), voice)
        counters = Counter(True), Counter(False)
        for counter in counters:
            game.attach(counter)
        game.run()
    assert [counter.frames for counter in counters] == [12, 6]


def test_a_paused_camera_is_shown_but_neither_judged_nor_kept(webcams, tmp_path):
    class Viewer(Listener):
        frames = 0

        def on_paused_frame(self, frame):
            self.frames += 1

    with playing("0") as (game, _), closing(Footage()) as footage:
        game.toggle_pause().result()
        paused_at, viewer = game.status().t, Viewer()
        game.attach(footage)
        game.attach(viewer)
        wait_until(lambda: viewer.frames > 5)
        assert (game.status().t, game.status().paused) == (paused_at, True)
        with pytest.raises(RefereeError):
            footage.write(tmp_path / "clip.mp4", 0, 1000, 1000)
        game.toggle_pause()
        wait_until(lambda: game.status().t > paused_at)


def test_the_set_up_changes_while_running_or_not_at_all(webcams):
    with playing("0") as (game, witness):
        before = game.status()
        with pytest.raises(RefereeError, match="no camera 7"):
            game.configure(Setup("7", rules=Rules.named(["four-piles"]))).result()
        assert game.status().setup == before.setup
        game.configure(replace(before.setup, source="1", names={"A": "Ann", "B": "Bo"})).result()
        assert game.status().source_name == "Shelf Cam"
        assert (game.setup_at(0), game.setup_at(1000).names["A"]) == (before.setup, "Ann")
        assert [capture.open for capture in webcams.captures] == [False, True]
        changed_at = game.status().t
        wait_until(lambda: game.status().t > changed_at)
        game.submit(lambda _: [Event("deal_end", 0, 0, "B")]).result()
    assert witness.calls[-1].text == "Bo wins the deal."
    with pytest.raises(RefereeError, match="stopped"):
        game.submit(lambda referee: referee.new_game()).result()


def test_a_full_disk_is_told_once_and_the_game_goes_on(webcams):
    class FullLog:
        def write(self, event):
            raise RefereeError("The disk is full.")

    with playing("0", FullLog()) as (game, witness):
        game.submit(lambda _: [Event("stall", 1, 1), Event("stall", 2, 2)]).result()
    said = [call.text for call in witness.calls]
    assert (said.count("Ready... Spit!"), said.count("The disk is full. The game goes on.")) == (2, 1)
