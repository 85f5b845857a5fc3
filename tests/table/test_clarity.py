"""A stretch that is blurred or zoomed, through the whole engine."""

import cv2
import pytest

from benchmarks.resave import Form, resave
from benchmarks.scoring import score
from datasets.simulator.demo import demo_game
from referee import Frame, open_video
from referee.app.live import Setup
from referee.app.report.reviewing import Review
from referee.games.events.event import Event

pytestmark = pytest.mark.slow

SPOILED = {
    "blurred": lambda image: cv2.blur(cv2.blur(image, (25, 25)), (25, 25)),
    "zoomed": lambda image: cv2.resize(image[135:-135, 240:-240], image.shape[1::-1]),
}


@pytest.mark.parametrize("cause", SPOILED)
def test_the_cause_is_named_nothing_is_logged_and_the_time_is_counted(opening_video, tmp_path, cause):
    start_s = 0.8 + max(record["t"] for record in demo_game().truth[:3])
    with open_video(opening_video) as video:
        frames = (
            Frame(frame.t, SPOILED[cause](frame.image)) if 0 <= frame.t - start_s < 2.5 else frame for frame in video
        )
        path = resave(frames, tmp_path, Form("spoiled.mp4"))
    with open_video(path) as video, Review(path, video, Setup(), with_clips=False) as review:
        review.judge()
    events = [line for line in review.lines if isinstance(line, Event)]
    assert [event.reason for event in events if event.type == "notice"] == [cause, "clear", "missed"]
    assert [event.type for event in events if 0 < event.decided - start_s < 2.4] == ["notice"]
    assert review.missed_s == pytest.approx(2.5, abs=0.3)
    assert score(demo_game().truth, events).invented == []
