"""Counts that were lost, or that a slap left in doubt, come back."""

import pytest

from datasets.simulator import CALM
from tests.tracking.recovery import errors_after_an_outage
from tests.tracking.test_game import B_ROW, a_clears


@pytest.mark.parametrize(("rows", "cards"), [(("2D 3D 5D 8D", "4H 7H KH KS"), 16), (("4H 7H 5D 8D", B_ROW), 26)])
def test_the_next_rows_show_who_took_which_pile_when_that_was_not_seen(rows, cards):
    table = a_clears()
    table.gather()
    table.deal(*rows)
    assert (table.last("deal").cards, table.last("deal").estimated) == ({"A": cards, "B": 52 - cards}, None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 4])
def test_counts_come_back_within_three_deals_of_one_that_was_lost(seed):
    errors = errors_after_an_outage(seed, CALM)
    assert errors[0] is None and errors[2] is not None
    assert all(error is None or error <= 2 for error in errors)
