import pytest

from referee.events.event import Event
from referee.simulator import HARD, play_game
from referee.simulator.scoring import score

PLAY = {"t": 5.0, "type": "play", "player": "A", "card": "5H", "on": "4C", "pile": "left"}
STALL = {"t": 5.0, "type": "stall", "began": 4.5, "until": 7.5}
FOUL = {"t": 5.0, "type": "foul", "player": "B", "reason": "two_cards"}
DEAL = {"t": 5.0, "type": "deal", "cards": {"A": 20, "B": 32}}
BLOCKED = {"t": 5.0, "type": "deal_end", "player": None}
GUESS = {"cards": {"A": 21, "B": 31}, "estimated": True}
SLAP = {"t": 5.0, "type": "slap", "player": "A", "pile": "left"}


def told(true, **changes):
    return Event.from_json({"decided": true["t"] + 0.4} | true | changes)


def test_the_truth_itself_scores_perfectly():
    truth = play_game(1, style=HARD, max_deals=3).truth
    result = score(truth, map(told, truth))
    assert (len(result.found), result.missed, result.invented, result.wrong_details) == (len(truth), [], [], [])
    assert "false calls: 0" in result.summary()


@pytest.mark.parametrize(
    ("true", "changes", "found", "false_calls"),
    [
        (PLAY, {"t": 5.9}, 1, 0),
        (PLAY, {"t": 6.1}, 0, 0),
        (PLAY, {"type": "illegal_play"}, 0, 1),
        (STALL, {"decided": 4.3}, 1, 0),
        (STALL, {"decided": 7.6}, 0, 1),
        (FOUL, {"reason": "two_hands"}, 0, 1),
        (FOUL, {"player": "A"}, 0, 1),
        (DEAL, GUESS, 0, 0),
        (DEAL, GUESS | {"estimated": None}, 0, 1),
        (DEAL, GUESS | {"cards": {"A": 23, "B": 29}}, 0, 1),
        (BLOCKED, {"type": "stall", "estimated": True}, 0, 0),
        (BLOCKED, {"type": "stall"}, 0, 1),
        (DEAL | {"countable": False}, GUESS, 1, 0),
        (DEAL | {"countable": False}, GUESS | {"estimated": None}, 0, 1),
        (SLAP, {"player": None}, 0, 0),
        (SLAP, {"player": "B"}, 0, 1),
    ],
)
def test_what_counts_as_found_and_as_false(true, changes, found, false_calls):
    result = score([true], [told(true, **changes)])
    assert (result.ratio(true["type"]), len(result.false_calls)) == ((found, 1), false_calls)


def test_a_call_made_twice_is_once_false():
    assert len(score([FOUL], [told(FOUL), told(FOUL)]).false_calls) == 1


def test_a_play_given_to_the_wrong_player_is_found_with_a_wrong_detail():
    assert len(score([PLAY], [told(PLAY, player="B")]).wrong_details) == 1
