import threading

import numpy as np
import pytest

from referee.app.live import Listener, watch
from referee.app.live.feed import Feed
from referee.app.live.listener import Relay
from referee.app.live.watch import Watch
from referee.common.errors import RefereeError
from referee.sources import Film, open_source
from tests.support.cameras import Scene, Webcams, wait_until
from tests.support.films import chart, chart_frames


def quick_film(count):
    return Film("charts", ((number / 1000, chart(number)) for number in range(count)))


def taken_after_a_wait(source, count):
    """Takes nothing until `count` frames have been captured, as a busy engine would."""
    captured = []
    feed = Feed(source, 0.0, captured.append)
    wait_until(lambda: len(captured) >= count)
    feed.close()
    return captured, list(iter(lambda: feed.take(0), None)), feed


def test_a_hiccup_loses_no_frame_of_a_recording():
    captured, taken, feed = taken_after_a_wait(quick_film(20), 20)
    assert taken == captured
    assert (feed.dropped, feed.ended) == (0, True)


def test_a_starved_engine_gets_only_the_newest_frame_of_a_recording():
    captured, taken, feed = taken_after_a_wait(quick_film(100), 100)
    assert taken == captured[-1:]
    assert feed.dropped == 99


def test_a_film_that_skips_nothing_waits_for_a_starved_engine():
    captured, taken = [], []
    feed = Feed(quick_film(100), 0.0, captured.append, skips_nothing=True)
    wait_until(lambda: len(captured) >= 5)
    while not feed.ended:
        assert len(captured) - len(taken) < 10
        taken += filter(None, [feed.take(0.1)])
    assert (taken, len(taken), feed.dropped) == (captured, 100, 0)


def test_a_camera_is_always_judged_on_its_newest_frame(monkeypatch):
    webcams = Webcams(monkeypatch, ("Desk Cam", Scene()))
    captured, taken, _ = taken_after_a_wait(open_source("0"), 5)
    assert taken == captured[-1:]
    assert not webcams.captures[0].open


def test_the_engine_may_stay_away_only_as_long_as_frames_are_kept_for_it(monkeypatch):
    def slack_s(source, count):
        return taken_after_a_wait(source, count)[2].slack_s

    Webcams(monkeypatch, ("Desk Cam", Scene()))
    assert 0.8 < slack_s(Film("charts", ((number / 30, chart(number)) for number in range(3))), 3) < 1.0
    assert slack_s(quick_film(100), 100) == slack_s(open_source("0"), 5) < 1 / 15


def test_the_frame_rate_is_measured_from_the_frames():
    assert taken_after_a_wait(quick_film(20), 20)[2].fps == pytest.approx(1000)


def test_a_failure_in_the_source_reaches_the_engine():
    def pictures():
        raise RefereeError("Out of film.")
        yield

    with pytest.raises(RefereeError, match="Out of film"):
        Feed(Film("broken", pictures()), 0.0, print).take(30)


def with_noise(image, seed):
    return image + np.random.default_rng(seed).integers(0, 4, image.shape, np.uint8)


def with_hand(number):
    image = chart()
    image[40:90, 50 + 8 * number : 90 + 8 * number] = 250
    return image


def watched(images):
    """A watch that has seen these at 10 a second, and the time at which it first saw trouble."""
    now_s, troubled_s = 0, None
    watcher = Watch(lambda: now_s)
    for number, image in enumerate(images):
        now_s = number / 10
        watcher.usable(image)
        troubled_s = troubled_s or (now_s if watcher.trouble else None)
    return watcher, troubled_s


@pytest.mark.parametrize(
    ("before", "frozen_after_s"),
    [
        ([with_hand(number % 6) for number in range(30)], 1.5),
        ([with_noise(chart(), seed) for seed in range(30)], 6),
        ([chart()] * 29 + [with_noise(chart(), 0)], 21.5),
    ],
    ids=["a hand stops dead", "a sensor's noise stops", "a key frame repeats"],
)
def test_a_repeated_picture_is_frozen_once_a_still_table_cannot_explain_it(before, frozen_after_s):
    watcher, troubled_s = watched(before + before[-1:] * 230)
    assert troubled_s - 2.9 == pytest.approx(frozen_after_s, abs=0.15)
    assert watcher.trouble == watch.FROZEN


@pytest.mark.parametrize(("then", "jumps"), [(with_noise(chart(), 0), 0), (with_hand(0), 1)], ids=["still", "moved"])
def test_a_freeze_too_short_to_notice_shows_when_the_picture_jumps(then, jumps):
    watcher, troubled_s = watched([chart()] * 40 + [then])
    assert (watcher.jumps, troubled_s) == (jumps, None)


def test_a_dim_room_is_not_a_black_picture():
    assert Watch().usable(chart() // 8)
    assert not Watch().usable(chart() // 20)


def test_a_stuck_listener_misses_frames_but_no_event_and_a_failing_one_goes_on():
    class Slow(Listener):
        def __init__(self):
            self.go, self.frames, self.events = threading.Event(), 0, []

        def on_frame(self, frame):
            self.go.wait()
            self.frames += 1
            raise OSError("The disk is full.")

        def on_event(self, event, call):
            self.events.append(event)

    listener = Slow()
    relay = Relay(listener)
    for number, frame in enumerate(chart_frames(100)):
        relay.frame(frame, is_paused=False, is_shown=True)
        relay.event(number, None)
    listener.go.set()
    relay.close()
    assert listener.events == list(range(100))
    assert 0 < listener.frames < 20
