"""Each kind of call is said only as far as the films bear it out."""

import pytest

from benchmarks.fit.gate import fit_gate
from benchmarks.fit.hearings import Hearing
from referee.games.events.event import Event


def heard(kind, doubt, right, wrong):
    verdicts = [True] * right + [False] * wrong
    return [Hearing(kind, (kind, doubt, n), 0.1, {"doubt": doubt}, is_right) for n, is_right in enumerate(verdicts)]


@pytest.fixture(scope="module")
def gate():
    fitting = heard("two_hands", 0.0, 100, 0) + heard("two_hands", 5.0, 10, 10) + heard("two_cards", 0.0, 100, 0)
    return fit_gate(fitting, held_out=heard("two_cards", 0.1, 0, 10))


@pytest.mark.parametrize(
    ("reason", "doubt", "is_said"),
    [("two_hands", 0.0, True), ("two_hands", 5.0, False), ("two_cards", 0.0, False), ("early_spit", 0.0, False)],
    ids=["sure", "doubtful", "wrong in other films", "in no film"],
)
def test_a_call_passes_only_where_its_like_were_right(gate, reason, doubt, is_said):
    assert gate.passes(Event("foul", 1.0, 1.2, "A", reason=reason), {"doubt": doubt}) == is_said
