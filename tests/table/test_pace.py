import pytest

from referee.table.pace import Thinning


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.parametrize(("pace", "each_second"), [("race", 30), ("play", 15), ("lull", 15), ("idle", 5)])
def test_the_frames_that_are_shown_do_not_depend_on_the_camera(pace, each_second, fps):
    thinning = Thinning()
    kept = [number / fps for number in range(4 * fps) if thinning.keeps(number / fps, pace)]
    assert kept == pytest.approx([number / each_second for number in range(4 * each_second)])
