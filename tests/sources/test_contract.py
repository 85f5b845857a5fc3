"""What every kind of source promises."""

import threading
from contextlib import ExitStack
from itertools import islice, pairwise

import numpy as np
import pytest

from referee.sources import Film, LiveSource, open_source
from tests.support.cameras import PASSWORD, Scene, StreamServer, Webcams
from tests.support.films import chart, chart_video, difference

LIVE = ["camera", "camera by name", "mjpeg", "h264"]


@pytest.fixture
def scene():
    return Scene()


@pytest.fixture(params=["file", "film", *LIVE])
def source(request, scene, tmp_path, monkeypatch):
    with ExitStack() as stack:
        if request.param == "file":
            opened = open_source(str(chart_video(tmp_path)))
        elif request.param == "film":
            opened = Film("charts", ((number / 30, chart(number)) for number in range(30)))
        elif request.param.startswith("camera"):
            Webcams(monkeypatch, ("Desk Cam", scene))
            opened = open_source("0" if request.param == "camera" else "desk cam")
        else:
            opened = open_source(stack.enter_context(StreamServer(scene)).url(request.param))
        yield stack.enter_context(opened)


@pytest.mark.slow
def test_frames_are_upright_bgr_timed_from_zero_and_not_overwritten_by_later_ones(source):
    frames = list(islice(source, 6))
    assert frames[0].t == 0
    assert all(earlier.t < later.t for earlier, later in pairwise(frames))
    for frame in frames:
        assert frame.image.dtype == np.uint8
        assert frame.image.flags.c_contiguous
        assert difference(frame.image, chart()) < 5
    assert not np.array_equal(frames[0].image, frames[-1].image)
    assert source.name
    assert PASSWORD not in source.name


@pytest.mark.slow
def test_closing_part_way_leaves_no_thread_and_keeps_the_frames_already_given(source):
    frame = next(iter(source))
    source.close()
    source.close()
    assert "read-ahead" not in [thread.name for thread in threading.enumerate()]
    assert difference(frame.image, chart()) < 5


@pytest.mark.parametrize("source", LIVE, indirect=True)
@pytest.mark.slow
def test_a_live_source_ends_when_lost_and_keeps_its_clock_after_reconnecting(source, scene):
    assert isinstance(source, LiveSource)
    before = next(iter(source))
    scene.fault = "unplugged"
    last = [before, *source][-1]
    scene.fault = None
    source.reconnect()
    assert next(iter(source)).t > last.t
