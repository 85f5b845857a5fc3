"""Ten filmed minutes that nothing was fitted to. Raise a figure when the tracker gets better.

Lower one only for new recordings, and then to no less than what the tracker before made of them.
"""

import pytest

from benchmarks.kept_episodes import SEEDS, kept
from benchmarks.scoring import Score, score

pytestmark = pytest.mark.slow

LEAST_FOUND = {"deal": 8, "spit": 72, "play": 171, "illegal_play": 7, "stall": 17, "deal_end": 6, "slap": 5}


@pytest.fixture(scope="module")
def total():
    return sum((score(each.truth, each.replay()) for each in map(kept, SEEDS)), Score())


@pytest.mark.parametrize("kind", LEAST_FOUND)
def test_no_less_is_found(total, kind):
    assert total.ratio(kind)[0] >= LEAST_FOUND[kind]


def test_nothing_false_is_said_and_no_more_is_logged_wrongly(total):
    assert total.false_calls == []
    assert len(total.invented) <= 12
    assert len(total.wrong_details) <= 4


def test_the_whistle_comes_no_later(total):
    delays_s = total.delays_s("illegal_play")
    assert delays_s[len(delays_s) // 2] < 0.6
