import pytest

from referee.common.errors import RefereeError
from referee.games.events.event import Event
from referee.games.events.switches import CALL_KINDS, Switchboard, kinds_named

GAME = [
    ("deal", "start"),
    ("spit_again", "start"),
    ("illegal_play", "illegal-plays"),
    ("play_on", "illegal-plays"),
    ("foul", "fouls"),
    ("overlooked", "hints"),
    ("stall", "stalls"),
    ("spit_again", "stalls"),
    ("notice", None),
    ("deal_end", None),
    ("slap", None),
    ("counts", "counts"),
    ("deal", "start"),
    ("spit_again", "start"),
    ("game_end", None),
]


@pytest.mark.parametrize("off", CALL_KINDS)
def test_a_switch_silences_its_own_calls_and_their_repeats_and_no_others(off):
    switchboard = Switchboard()
    heard = [switchboard.lets_through(Event(kind, 0, 0), [off]) for kind, _ in GAME]
    assert heard == [switch != off for _, switch in GAME]


def test_an_unknown_kind_is_named_with_the_choices():
    with pytest.raises(RefereeError, match=r"'shouts'.*start, stalls"):
        kinds_named(["shouts"])
