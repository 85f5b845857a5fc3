import base64
import io
from bisect import bisect_right
from contextlib import closing

import av
import numpy as np
import pytest

from referee.app.report.evidence import ClipCutter
from referee.app.report.lettering import lettering
from tests.support.films import chart, chart_frames, difference
from tests.support.logs import event


@pytest.mark.parametrize(("kind", "late_s", "frames"), [("illegal_play", 0.2, 67), ("foul", 1.2, 91), ("slap", 12, 70)])
@pytest.mark.slow
def test_a_call_has_every_frame_of_its_clip_however_late_it_is_made(kind, late_s, frames):
    call = event(5, kind, "A", reason="too_late" if kind == "illegal_play" else "two_hands")
    with closing(ClipCutter()) as cutter:
        for number, frame in enumerate(chart_frames(600)):
            cutter.add(frame)
            cutter.keep([event(4, "deal_end")] * (number == 120) + [call] * (number == round((5 + late_s) * 30)))
        clip = cutter.clip_of(call)
    with av.open(io.BytesIO(base64.b64decode(clip["mp4"]))) as video:
        pictures = [frame.to_ndarray(format="bgr24") for frame in video.decode(video=0)]
    assert len(pictures) == pytest.approx(frames, abs=1)
    moment = pictures[bisect_right(clip["times"], clip["moment"]) - 1]
    number = 153 if kind == "slap" else 150  # a slap is timed before the hand is down
    assert difference(moment, chart(number)) < min(difference(moment, chart(number + step)) for step in (-1, 1))


@pytest.mark.parametrize(
    "names", [("李雷", "韩梅"), ("민준", "서연"), ("अमित", "सुमन"), ("สมชาย", "กนกพร"), ("<b>", "<i>")]
)
def test_the_mp4_has_letters_for_names_in_any_script(names):
    """Missing letters would all be drawn alike."""
    first, second = (lettering(name, 256, 40) for name in names)
    assert min(first.sum(), second.sum()) > 100
    assert np.abs(first - second).sum() > 50


def test_a_long_name_is_shrunk_to_fit():
    ink = lettering("W" * 60, 256, 40)
    assert ink.sum() > 100
    assert ink[:, :4].sum() == ink[:, -4:].sum() == 0
