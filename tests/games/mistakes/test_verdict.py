import pytest

from referee.games.mistakes.mistake import Claim
from referee.games.mistakes.replay import is_still_made
from tests.support.logs import event

PLAY, FOUL = event(3, "play", "A", "6S", "5H", "left"), event(5, "foul", "B", reason="two_hands")


@pytest.mark.parametrize(
    ("claim", "now", "still"),
    [
        ({"missed": "foul"}, [PLAY], True),
        ({"missed": "foul"}, [PLAY, FOUL], False),
        ({"missed": "foul", "player": "A"}, [PLAY, FOUL], True),
        ({"missed": "play"}, [PLAY], True),
        ({}, [event(3.2, "play", "A", "6S", "5H", "left")], True),
        ({}, [event(3, "play", "A", "6C", "5H", "left")], False),
    ],
)
def test_the_last_ten_seconds_are_judged_against_what_was_logged(claim, now, still):
    assert is_still_made(Claim(from_t=0, to_t=10, **claim), [PLAY], now) == still


@pytest.mark.parametrize("claim", [{}, {"missed": "foul"}])
def test_what_differs_after_the_players_stepped_in_shows_nothing(claim):
    assert is_still_made(Claim(from_t=0, to_t=10, **claim), [PLAY], [PLAY, FOUL], until_t=4)
