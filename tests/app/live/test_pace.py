import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.app.live.pace import TOO_BUSY, TOO_FEW_PICTURES, Pace


def paced(gaps_s, camera_fps=30, in_play=True):
    """A camera's frames, judged at these intervals. Any that came in between were passed over."""
    pace, t, passed_over_t = Pace(), 0.0, -1.0
    for gap_s in gaps_s:
        t += gap_s
        passed_over_t = t - 1 / camera_fps if gap_s > 1.5 / camera_fps else passed_over_t
        pace.judged(t, passed_over_t, in_play, is_live=True)
    return pace


def test_a_slow_camera_is_blamed_on_the_light_and_a_slow_computer_is_not():
    assert paced([1 / 8] * 40, camera_fps=8).advice == ("The camera gives only 8 pictures a second. Add light.",)
    [advice] = paced([1 / 8] * 40).advice
    assert "This computer" in advice and "light" not in advice
    assert paced([1 / 15] * 80).advice == ()


def test_too_few_frames_are_told_and_timed_until_there_are_enough_again():
    busy = paced([1 / 30] * 30 + [0.5] * 8)
    assert (busy.trouble, busy.missed_s, busy.advice) == (TOO_BUSY, pytest.approx(4), ())
    recovered = paced([0.5] * 8 + [1 / 30] * 160)
    assert (recovered.trouble, recovered.missed_s) == (None, pytest.approx(4))


def test_a_camera_too_slow_to_referee_by_is_not_blamed_on_the_computer():
    slow = paced([0.5] * 8, camera_fps=2)
    assert (slow.trouble, slow.missed_s) == (TOO_FEW_PICTURES, pytest.approx(4))


def test_neither_a_hiccup_nor_a_slow_search_for_the_rows_is_too_busy():
    assert not paced([1 / 30] * 30 + [0.8, 1 / 30]).trouble
    assert paced([0.5] * 20, in_play=False).missed_s == 0
    assert not paced([2, 1 / 30], in_play=False).trouble


def test_a_computer_that_decodes_nothing_at_all_is_too_busy():
    pace = paced([1 / 30] * 30)
    pace.waiting(passed_over_t=11, blind_s=0)
    assert (pace.trouble, pace.missed_s) == (TOO_BUSY, pytest.approx(10))


def test_a_lost_camera_is_time_missed_but_a_pause_is_not():
    pace = paced([1 / 30] * 30)
    assert pace.judged(5, -1, True, is_live=True)
    pace.restart()
    pace.judged(60, -1, True, is_live=True)
    assert (pace.trouble, pace.missed_s) == (None, pytest.approx(4))


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0.01, 4), max_size=40))
def test_every_long_gap_in_play_is_counted_once(gaps_s):
    long_s = sum(gap_s for gap_s in gaps_s if gap_s > 0.26)
    assert long_s - 1e-6 <= paced(gaps_s).missed_s <= sum(gap_s for gap_s in gaps_s if gap_s > 0.24) + 1e-6
