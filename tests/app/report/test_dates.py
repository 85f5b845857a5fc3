"""When a video's games are taken to have been played."""

import os
from datetime import UTC, datetime, timedelta

import av
import pytest

from referee.app.live import Setup
from referee.app.page.recording import Recording
from referee.app.report.reviewing import Review
from referee.games.record.header import date_of
from referee.sources import Frame, open_video
from tests.support.films import chart

COPIED = datetime(2025, 9, 9, 9, 9)
FILMED = datetime(2024, 3, 1, 18, 30)
IN_UTC = FILMED.astimezone(UTC).isoformat()


def date_given_to(path):
    os.utime(path, (COPIED.timestamp(),) * 2)
    with open_video(path) as video:
        return date_of(Review(path, video, Setup(), with_clips=False).header, path)


@pytest.mark.parametrize(
    ("name", "tags", "date"),
    [
        ("android.mp4", {"creation_time": IN_UTC}, FILMED),
        ("iphone.mov", {"com.apple.quicktime.creationdate": "2024-03-01T18:30:00+0930"}, FILMED),
        ("2024-03-01-183000.mp4", {}, FILMED),
        ("clock-never-set.mp4", {"creation_time": "2000-01-01T00:03:00Z"}, COPIED),
        ("undated.mp4", {}, COPIED),
    ],
)
def test_a_video_is_dated_by_what_it_says_before_its_last_change(name, tags, date, tmp_path):
    with av.open(tmp_path / name, "w", options={"movflags": "use_metadata_tags"}) as container:
        container.metadata.update(tags)
        stream = container.add_stream("libx264", 30, width=192, height=128)
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(chart(), "bgr24")), *stream.encode(None)])
    assert date_given_to(tmp_path / name) == date


def test_a_recording_keeps_its_date_when_it_is_copied_and_renamed(tmp_path):
    began, frame = datetime.now() - timedelta(seconds=1), Frame(0, chart())
    recording = Recording(tmp_path / "final.mp4", frame, Setup())
    recording.add(frame)
    recording.close()
    assert began <= date_given_to(recording.path) <= datetime.now()
