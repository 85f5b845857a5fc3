"""Clips and recordings, from pictures whose brightness tells their time."""

import base64
import io
import json
import tracemalloc
from contextlib import closing
from types import SimpleNamespace

import av
import numpy as np
import pytest

from referee.app.live import Setup
from referee.app.live.label import label_of, setup_in
from referee.app.page.recording import Recorder
from referee.app.page.replays import Replays
from referee.app.report.evidence import ClipCutter
from referee.common.area import TableArea
from referee.common.errors import RefereeError
from referee.games.events.event import Event
from referee.rules import Rules
from referee.sources import Frame, open_video

LEVELS_PER_S = 25
SLAP_LANDS_S = 0.12


def frames(until_s, shape=(45, 81, 3)):
    """Unevenly spaced, and of a size that H.264 does not take."""
    times = np.cumsum(np.resize([0.02, 0.05, 0.03], round(until_s * 30)))
    return (Frame(float(t), np.full(shape, round(t * LEVELS_PER_S) % 250, np.uint8)) for t in times)


def status(paused=False, **setup):
    return SimpleNamespace(paused=paused, setup=Setup(**setup))


def assert_shows(clip, t):
    with av.open(io.BytesIO(base64.b64decode(clip["mp4"]))) as video:
        shown = {frame.time: frame.to_ndarray(format="bgr24").mean() / LEVELS_PER_S for frame in video.decode(video=0)}
    assert list(shown) == pytest.approx(clip["times"], abs=0.002)
    assert list(shown.values()) == pytest.approx([t - clip["moment"] + at for at in shown], abs=0.15)
    assert clip["moment"] > 1 and clip["times"][-1] - clip["moment"] > 0.9


def test_a_call_is_replayed_long_after_its_frames_are_gone_and_memory_stays_flat():
    with closing(Replays()) as replays:
        kept = replays.keep(Event("slap", 3, 3.5))
        tracemalloc.start()
        used = {}
        for frame in frames(90):
            replays.add(frame)
            used[int(frame.t)] = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert_shows(json.loads(replays.read(*kept.result()).result()), 3 + SLAP_LANDS_S)
    assert used[89] < 1.2 * used[30]


def test_a_call_just_before_the_frames_stop_still_gets_its_clip():
    with closing(Replays()) as replays:
        for frame in frames(3):
            replays.add(frame)
        kept = replays.keep(Event("slap", 2.9, 3))
        replays.cut()
        assert kept.result(timeout=60)


def test_a_clip_that_waits_through_a_long_gap_keeps_the_frames_before_it():
    with closing(Replays()) as replays:
        for frame in frames(3):
            replays.add(frame)
        kept = replays.keep(Event("slap", 2.9, 3))
        replays.add(Frame(60, frame.image))
        assert json.loads(replays.read(*kept.result()).result())["moment"] > 1


def test_evidence_is_cut_for_calls_that_overlap_and_not_for_plays():
    events = [Event("deal_end", 4, 5, "A"), Event("play", 5, 5, "A"), Event("slap", 3.5, 6, "A", pile="left")]
    with closing(ClipCutter()) as cutter:
        cutter.keep(events)
        for frame in frames(9):
            cutter.add(frame)
        cutter.cut()
        clips = [cutter.clip_of(event) for event in events]
    assert clips[1] is None
    assert_shows(clips[0], 4)
    assert_shows(clips[2], 3.5 + SLAP_LANDS_S)


def test_a_recording_keeps_true_times_and_leaves_out_a_pause(home):
    recorder = Recorder(True, lambda: status(paused=1 < frame.t < 2), print)
    for frame in frames(3):
        recorder.on_frame(frame)
    recorder.on_close()
    with open_video(next(home.glob("games/*.mp4"))) as video:
        assert [frame.t + 0.02 for frame in video] == pytest.approx(
            [frame.t for frame in frames(3) if not 1 < frame.t < 2], abs=0.002
        )


def test_a_recording_has_the_names_that_were_given_while_it_was_made(home):
    given = [{"A": "Ann", "B": "Bo"}, {"A": "Zoë", "B": 'Di "Jr"'}, {"A": "Cy", "B": "Di"}]
    recorder = Recorder(True, lambda: status(names=given[number // 30]), print)
    for number, frame in enumerate(frames(3)):  # noqa: B007
        recorder.on_frame(frame)
    [path] = home.glob("games/*.mp4")
    with open_video(path) as video:  # as after a crash
        setup = setup_in(video.comment, video.name)
    recorder.on_close()
    assert (setup.names, setup.later_names) == (given[0], ((30, given[1]), (60, given[2])))


def test_a_recording_that_cannot_be_written_says_so_once(home):
    (home / "games").write_text("in the way")
    told = []
    recorder = Recorder(True, status, told.append)
    for frame in frames(1):
        recorder.on_frame(frame)
    assert not recorder.on
    assert told == [recorder.trouble] and "The recording has stopped" in told[0]


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.slow
def test_a_recording_keeps_to_its_stated_size_at_any_frame_rate(fps, home):
    recorder, seconds = Recorder(True, status, print), 12
    noise = np.random.default_rng(0).integers(0, 255, (16, 180, 320, 3), np.uint8)
    for number in range(seconds * fps):
        recorder.on_frame(Frame(number / fps, noise[number % 16]))
    recorder.on_close()
    head_start_mb = 0.75  # the encoder may run a second ahead of its rate, once
    assert 30 < (next(home.glob("games/*.mp4")).stat().st_size / 1e6 - head_start_mb) * 60 / seconds < 45


def test_each_recording_carries_the_set_up_of_its_game_but_not_the_source(home):
    later = {"rules": Rules.named(["four-piles"]), "area": TableArea(((0, 1), (1, 1), (1, 0), (0, 0))), "deck": "zoë"}
    recorder = Recorder(True, lambda: status(source="rtsp://me:secret@camera", **later if frame.t > 1 else {}), print)
    for frame in frames(2):
        recorder.on_frame(frame)
    recorder.on_close()
    setups = []
    for path in home.glob("games/*.mp4"):
        assert b"secret" not in path.read_bytes()
        with open_video(path) as video:
            setups.append(setup_in(video.comment, video.name))
    assert sorted(setups, key=lambda setup: setup.deck or "") == [Setup(), Setup(**later)]


@pytest.mark.parametrize(("old", "new"), [('"format": 1', '"format": 2'), ("[]", "[1]"), ("null}", "7}"), (", ", "")])
def test_a_set_up_that_cannot_be_read_is_named(old, new):
    with pytest.raises(RefereeError, match=r"game\.mp4"):
        setup_in(label_of(Setup()).replace(old, new), "game.mp4")
