from dataclasses import replace

import pytest

from referee.games.events.calls import call_for, score_call, urgent_phrases
from referee.games.events.event import Event
from referee.rules import Card

NAMES = {"A": "Red", "B": "Blue"}
NINE, FIVE = Card.parse("9C"), Card.parse("5S")
URGENT = [
    (Event("stall", 1, 1), "Ready... Spit!"),
    (Event("illegal_play", 1, 1, "A", NINE, FIVE, reason="rank"), "Take back the nine, Red."),
    (
        Event("illegal_play", 1, 1, "A", NINE, FIVE, reason="color"),
        "Take back the nine, Red. It is the wrong colour.",
    ),
    (
        Event("illegal_play", 1, 1, "B", NINE, FIVE, reason="too_late"),
        "Take back the nine, Blue. You were too late.",
    ),
    (Event("illegal_play", 1, 1, "B", Card.parse("QH"), FIVE, reason="rank"), "Take back the queen, Blue."),
    (Event("illegal_play", 1, 1, "B", reason="rank"), "Take back your card, Blue."),
    (Event("play_on", 1, 1, "A", NINE), "Play on."),
    (Event("foul", 1, 1, "B", reason="two_hands"), "Foul. Blue, one hand only."),
    (Event("slap", 1, 1, "B", pile="left"), "Blue, you were first. Take the pile on your right."),
    (Event("slap", 1, 1, pile="left"), "Too close to call. You decide."),
    (Event("deal_end", 1, 1), "You are both stuck. The deal is over."),
    (Event("deal_end", 1, 1, "A", reason="two_piles"), "Slap! Red is out."),
    (Event("deal_end", 1, 1, "A"), "Red wins the deal."),
    (Event("stall", 1, 1, estimated=True), "Ready... Spit!"),
]


@pytest.mark.parametrize(("event", "words"), URGENT)
def test_an_urgent_call_is_made_of_phrases_that_are_ready(event, words):
    call = call_for(event, NAMES)
    assert call.text == words
    assert set(call.phrases) <= set(urgent_phrases(NAMES))


def test_estimated_counts_are_said_to_be_so():
    event = Event("counts", 1, 1, cards={"A": 20, "B": 32}, estimated=True)
    assert call_for(event, NAMES).text == "Red has about 20 cards. Blue has about 32 cards."


def test_a_card_that_was_buried_before_the_referee_was_sure_is_not_asked_for():
    assert call_for(Event("illegal_play", 1, 1, "A", NINE, FIVE, reason="rank", buried=True)) is None


def test_speed_starts_with_go():
    events = [Event("deal", 1, 1), Event("spit_again", 1, 1, reason="released"), Event("spit_again", 1, 1)]
    said = [call_for(replace(event, rules=["no-wrap", "speed"])).text for event in events]
    assert said == ["Ready... Go!", "Ready... Go!", "Go!"]


def test_the_score_of_the_evening_begins_with_the_leader():
    assert score_call({"Red": 1, "Blue": 3, "Green": 0}).text == "The score is: Blue, 3. Red, 1. Green, 0."


def test_an_overlooked_move_does_not_say_whose():
    assert call_for(Event("overlooked", 1, 1, "A"), NAMES).text == "Look again. There is a move."


@pytest.mark.parametrize("kind", ["play", "spit", "take_back", "resync"])
def test_legal_play_is_silent(kind):
    assert call_for(Event(kind, 1, 1, "A", NINE)) is None


@pytest.mark.parametrize("event", [event for event, _ in URGENT])
def test_an_event_survives_the_log(event):
    assert Event.from_json(event.to_json() | {"added_later": 1}) == event
