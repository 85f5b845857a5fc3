import errno
from contextlib import closing

import pytest

from referee.common.errors import RefereeError
from referee.games.mistakes.footage import KEPT_S, Footage
from referee.games.mistakes.mistake import Claim
from referee.sources import open_video
from tests.support.films import chart, chart_frames, difference
from tests.support.logs import event


def test_a_clip_joins_its_reels_with_every_frame_at_its_true_time(tmp_path):
    with closing(Footage()) as footage:
        for frame in chart_frames(200, fps=5):
            footage.on_frame(frame)
            if frame.t == 14:  # saving must not disturb what is filmed next
                footage.write(tmp_path / "early.mp4", 0, 13, 20)
        start_t = footage.write(tmp_path / "clip.mp4", 12, 30, 33)
    with open_video(tmp_path / "clip.mp4") as video:
        frames = list(video)
    assert [start_t + frame.t for frame in frames] == pytest.approx([n / 5 for n in range(50, 166)], abs=0.002)
    assert difference(frames[-1].image, chart(165)) < difference(frames[-1].image, chart(164))


def test_old_footage_is_let_go(tmp_path):
    with closing(Footage()) as footage:
        for frame in chart_frames(21, fps=0.025):
            footage.on_frame(frame)
        assert footage.write(tmp_path / "clip.mp4", 0, 800, 800) == 800 - KEPT_S
        with pytest.raises(RefereeError, match="too long ago"):
            footage.write(tmp_path / "clip.mp4", 0, 100, 100)


def test_a_clip_does_not_reach_across_a_long_pause(tmp_path):
    with closing(Footage()) as footage:
        for frame in chart_frames(40, fps=0.25):
            if not 20 < frame.t < 100:
                footage.on_frame(frame)
        assert footage.write(tmp_path / "clip.mp4", 0, 120, 125) == 100


def test_footage_that_found_no_room_is_not_said_to_be_too_old(tmp_path, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.TemporaryFile", full)
    with closing(Footage()) as footage:
        for frame in chart_frames(3):
            footage.on_frame(frame)
        with pytest.raises(RefereeError, match=r"could not be held in .*No space left"):
            footage.write(tmp_path / "clip.mp4", 0, 0.05, 5)


@pytest.mark.parametrize(("deal_t", "start_t"), [(450, 447), (495, 480), (100, 320)])
def test_a_clip_starts_before_the_deal_within_limits(deal_t, start_t):
    assert Claim(from_t=500, to_t=501).span_s([event(deal_t, "deal"), event(600, "deal")]) == (start_t, 507)
