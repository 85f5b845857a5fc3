import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.common.errors import RefereeError
from referee.rules import (
    DECK,
    HOUSE_RULES,
    PLAYERS,
    SIDES,
    Card,
    Deal,
    Move,
    Rules,
    Seat,
    StockPile,
    lone_pile_taker,
    moves,
    short_handed,
    winner,
)


def cards(names):
    return [Card.parse(name) for name in names.split()]


def stock(names="", face_down=0):
    return StockPile(tuple(cards(names)), face_down)


def kinds(row, *names, spit_cards=5):
    tops = dict(zip(SIDES, cards("8C 8D"), strict=True))
    return {move.kind for move in moves(Rules.named(names), row, tops, spit_cards)}


def test_a_run_of_seven_cards_leaves_one_to_turn():
    seat = Seat(
        face_down=[cards(pile) for pile in ("", "QS", "KH AS", "9C 9D 9H", "6C 6D 6H KD")],
        face_up=[cards(top) for top in ("JH", "5C", "2D", "8S", "QC")],
        spit_cards=cards("7C"),
    )
    stuck = Seat([[]], [cards("7D")], cards("7H"))
    deal = Deal(Rules(), {"A": seat, "B": stuck}, {"left": cards("10D"), "right": cards("3S")})
    for move in [
        Move("play", 0, "left"),
        Move("play", 4, "left"),
        Move("turn", 4),
        Move("play", 4, "left"),
        Move("play", 2, "right"),
        Move("turn", 2),
        Move("play", 2, "right"),
        Move("turn", 2),
        Move("play", 2, "right"),
        Move("shift", 1, target=0),
        Move("turn", 1),
        Move("play", 1, "right"),
    ]:
        assert move in deal.moves("A")
        deal.make("A", move)
    assert len(seat.stock_cards) == 8
    assert list(deal.tops.values()) == cards("KD QS")
    assert Move("turn", 4) in deal.moves("A")
    assert not deal.stalled


@pytest.mark.parametrize(
    ("names", "play", "fault"),
    [
        ([], "AH KS", None),
        ([], "AH 2H", None),
        ([], "KH 2S", "rank"),
        ([], "5H 5S", "rank"),
        (["alternate-colors"], "4H 5S", None),
        (["alternate-colors"], "4C 5S", "color"),
        (["alternate-colors"], "9C 5S", "rank"),
    ],
)
def test_which_card_fits(names, play, fault):
    assert Rules.named(names).fault(*cards(play)) == fault


def test_a_gap_is_a_move_only_if_it_uncovers_a_card():
    assert kinds([stock(), stock("2C", 1)]) == {"shift"}
    assert kinds([stock(), stock("2C")]) == set()


def test_stacking_is_a_move_only_while_cards_are_face_down():
    assert kinds([stock("2C"), stock("2D"), stock("4C", 1)], "stack-ranks") == {"stack"}
    assert kinds([stock("2C"), stock("2D"), stock("4C")], "stack-ranks") == set()
    assert kinds([stock("2C"), stock("2D", 1)]) == set()


def test_own_decks_refills_a_gap_while_the_deck_lasts():
    assert kinds([stock(), stock("2C")], "own-decks") == {"refill"}
    assert kinds([stock(), stock("2C")], "own-decks", spit_cards=0) == set()


def test_a_short_row_is_dealt_by_pile_or_by_layer_from_either_end():
    assert Rules().possible_rows(7) == {(1, 2, 3, 1, 0), (0, 1, 3, 2, 1), (1, 2, 2, 1, 1), (1, 1, 2, 2, 1)}


def test_being_short_handed_follows_the_size_of_the_layout():
    assert short_handed(Rules(), {"A": 37, "B": 15}) == "B"
    assert short_handed(Rules(), {"A": 36, "B": 16}) is None
    assert short_handed(Rules.named(["four-piles"]), {"A": 11, "B": 41}) is None


def test_who_takes_a_lone_pile():
    assert lone_pile_taker("A", {"A": 0, "B": 4}) == "B"
    assert lone_pile_taker(None, {"A": 5, "B": 4}) == "A"
    assert lone_pile_taker(None, {"A": 4, "B": 4}) is None
    assert winner({"A": 52, "B": 0}) == "B"


@pytest.mark.parametrize(
    ("names", "why"),
    [
        (["four-piles", "eleven-pile"], "their own way"),
        (["own-decks", "four-piles"], "their own way"),
        (["jokers"], "Choose from"),
    ],
)
def test_senseless_house_rules_are_refused(names, why):
    with pytest.raises(RefereeError, match=why):
        Rules.named(names)


def test_house_rules_are_accepted_as_people_type_them():
    assert Rules.named([" Alternate_Colours", "alternate-colors"]) == Rules.named(["alternate-colors"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(), st.lists(st.sampled_from(sorted(HOUSE_RULES)), max_size=1))
@pytest.mark.slow
def test_any_deal_ends_with_every_card_still_there(seed, names):
    rng, rules = random.Random(seed), Rules.named(names)
    pack = list(DECK) * (2 if rules.own_decks else 1)
    rng.shuffle(pack)
    deal = Deal(rules, {p: Seat.dealt(pack[i::2], rules.stock_sizes) for i, p in enumerate(PLAYERS)})
    for _ in range(1000):
        if deal.cleared or deal.blocked:
            break
        if deal.stalled:
            for player, side in zip(PLAYERS, SIDES, strict=True):
                if deal.seats[player].spit_cards:
                    deal.spit(player, side)
        else:
            deal.make(*rng.choice([(p, move) for p in PLAYERS for move in deal.moves(p)]))
    assert deal.cleared or deal.blocked
    held = [card for seat in deal.seats.values() for card in seat.stock_cards + seat.spit_cards]
    assert sorted(held + deal.piles["left"] + deal.piles["right"]) == sorted(pack)
