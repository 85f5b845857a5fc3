import pytest

from benchmarks.scoring import score
from benchmarks.truth import owned_at
from datasets.simulator import HARD, play_game
from referee.games.events.event import Event
from referee.rules import HOUSE_RULES

PLAY = {"t": 5.0, "type": "play", "player": "A", "card": "5H", "on": "4C", "pile": "left"}
STALL = {"t": 5.0, "type": "stall", "began": 4.5, "until": 7.5}
FOUL = {"t": 5.0, "type": "foul", "player": "B", "reason": "two_cards"}
DEAL = {"t": 5.0, "type": "deal", "cards": {"A": 20, "B": 32}}
BLOCKED = {"t": 5.0, "type": "deal_end", "player": None}
GUESS = {"cards": {"A": 21, "B": 31}, "estimated": True}
WON = {"t": 5.0, "type": "game_end", "player": "A"}
SLAP = {"t": 5.0, "type": "slap", "player": "A", "pile": "left"}


def told(true, **changes):
    return Event.from_json({"decided": true["t"] + 0.4} | true | changes)


def test_the_truth_itself_scores_perfectly():
    truth = play_game(1, style=HARD, max_deals=3).truth
    result = score(truth, map(told, truth))
    assert (len(result.found), result.faults()) == (len(truth), [])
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
        (DEAL, GUESS, 0, 1),
        (DEAL, GUESS | {"estimated": None}, 0, 1),
        (DEAL, GUESS | {"cards": {"A": 23, "B": 29}}, 0, 1),
        (BLOCKED, {"type": "stall", "estimated": True}, 0, 1),
        (BLOCKED, {"type": "stall"}, 0, 1),
        (DEAL | {"countable": False}, GUESS, 1, 0),
        (DEAL | {"countable": False}, GUESS | {"estimated": None}, 0, 1),
        (SLAP, {"player": None}, 0, 0),
        (SLAP, {"player": "B"}, 0, 1),
        (SLAP, {"player": None, "t": 9.0}, 0, 1),
        (WON, {"player": "B"}, 0, 1),
    ],
)
def test_what_counts_as_found_and_as_false(true, changes, found, false_calls):
    result = score([true], [told(true, **changes)])
    assert (result.ratio(true["type"]), len(result.false_calls)) == ((found, 1), false_calls)


def test_a_call_made_twice_is_once_false():
    assert len(score([FOUL], [told(FOUL), told(FOUL)]).false_calls) == 1


def test_a_play_given_to_the_wrong_player_is_found_with_a_wrong_detail():
    assert len(score([PLAY], [told(PLAY, player="B")]).wrong_details) == 1


@pytest.mark.parametrize(("calls_s", "false_calls"), [((), 0), ((5.0,), 0), ((7.6,), 1), ((5.0, 6.0), 1)])
def test_an_optional_stall_may_be_called_once_in_time_or_not_at_all(calls_s, false_calls):
    result = score([STALL | {"optional": True}], [told(STALL, decided=call_s) for call_s in calls_s])
    assert (result.ratio("stall"), len(result.false_calls)) == ((0, 0), false_calls)


ONE_DEAL = [
    {"t": 0.0, "type": "deal", "cards": {"A": 26, "B": 26}},
    {"t": 3.0, "type": "spit", "player": "A", "card": "4C", "pile": "left"},
    {"t": 3.1, "type": "spit", "player": "B", "card": "9C", "pile": "right"},
    PLAY,
    {"t": 15.0, "type": "stall", "began": 14.5, "until": 22.0},
    {"t": 23.0, "type": "spit", "player": "B", "card": "KC", "pile": "right"},
    {"t": 24.0, "type": "play", "player": "A", "card": "QC", "on": "KC", "pile": "right"},
    {"t": 24.0, "type": "deal_end", "player": "A"},
    {"t": 26.0, "type": "slap", "player": "A", "pile": "left"},
]


@pytest.mark.parametrize(
    ("kind", "said_s", "details", "right"),
    [
        ("counts", 28, {"cards": {"A": 25, "B": 27}}, True),
        ("counts", 28, {"cards": {"A": 26, "B": 26}}, False),
        ("counts", 28, {"cards": {"A": 27, "B": 25}, "estimated": True}, True),
        ("counts", 28, {"cards": {"A": 28, "B": 24}, "estimated": True}, False),
        ("counts", 28, {"cards": {"A": 25, "B": 31}, "estimated": True}, False),
        ("counts", 10, {"cards": {"A": 26, "B": 26}}, False),
        ("overlooked", 14, {}, True),
        ("overlooked", 2, {}, False),
        ("overlooked", 14.7, {}, False),
        ("overlooked", 33, {}, False),
        ("spit_again", 2, {}, True),
        ("spit_again", 20, {}, True),
        ("spit_again", 10, {}, False),
        ("spit_again", 22.5, {}, False),
        ("spit_again", 30, {}, False),
    ],
)
def test_a_remark_is_false_unless_it_was_so_when_it_was_said(kind, said_s, details, right):
    result = score(ONE_DEAL, [Event(kind, said_s - 1, said_s, **details)])
    assert (len(result.right_remarks), len(result.false_calls)) == (right, not right)


@pytest.mark.parametrize("taken_back", [False, True])
def test_a_new_rule_is_a_false_call_unless_two_such_cards_were_left_standing(taken_back):
    equal = [PLAY | {"t": t, "type": "illegal_play", "on": "5C", "reason": "rank"} for t in (1.0, 3.0)]
    truth = equal + [PLAY | {"type": "take_back"}] * taken_back
    notice = Event("notice", 9, 9, reason="house_rule", text=f"New rule. {HOUSE_RULES['equal-ranks'].summary}.")
    assert len(score(truth, [notice]).false_calls) == taken_back


def test_the_counts_worked_out_from_a_deals_events_are_those_that_the_next_deal_starts_with():
    for seed in range(6):
        truth = [{k: v for k, v in true.items() if k != "owned"} for true in play_game(seed, max_deals=2).truth]
        second = [index for index, true in enumerate(truth) if true["type"] == "deal"][1]
        assert owned_at(truth[:second], truth[second]["t"]) == truth[second]["cards"]


def test_faults_are_listed_in_order_with_their_times():
    faults = score([PLAY], [told(FOUL, t=2.0)]).faults()
    assert [fault.split(" player")[0] for fault in faults] == [
        "2.00 s: false call foul decided=5.4",
        "5.00 s: missed play",
    ]
