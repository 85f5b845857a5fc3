"""Cheating. The opponent waits meanwhile, so that each foul is plainly what the truth says it is."""

from collections.abc import Iterator
from typing import NamedTuple

from datasets.simulator import motions
from datasets.simulator.layout import stock_spot
from datasets.simulator.limb import Limb
from datasets.simulator.match import Match, Person
from datasets.simulator.stage import Act, moved
from referee.rules import Side, opponent


class _Play(NamedTuple):
    place: int
    side: Side


def choose(match: Match, person: Person, place: int, side: Side) -> Act | None:
    """A foul to commit instead of that legal play, if the player is so minded and has the chance."""
    judge, player, style, first = match.judge, person.player, match.style, _Play(place, side)
    if not style.fouls or match.busy or not match.undisturbed or judge.to_go(player) <= 2:
        return None
    seats = judge.deal.seats
    second = next(_follow_ups(match, person, first), None)
    kind = match.rng.choice(style.foul_kinds)
    if kind == "two_hands" and match.rules.both_hands:
        return None
    if second and kind in ("two_hands", "two_cards") and match.stage.chance(4 * style.fouls):  # the rarer chance
        act = (_two_hands if kind == "two_hands" else _two_cards)(match, person, first, second)
    elif not match.stage.chance(2 * style.fouls):
        return None
    elif kind == "early_spit" and seats[player].spit_cards and seats[opponent(player)].spit_cards:
        act = _early_spit(match, person)
    elif kind == "took_back_legal":
        act = _took_back_legal(match, person, first)
    else:
        return None
    return _alone(match, person, act)


def _alone(match: Match, person: Person, act: Act) -> Act:
    match.floor = person.player
    yield from act
    match.floor = None


def _follow_ups(match: Match, person: Person, first: _Play) -> Iterator[_Play]:
    face_up = match.judge.deal.seats[person.player].face_up
    tops = match.judge.deal.tops | {first.side: face_up[first.place][-1]}
    for place, cards in enumerate(face_up):
        if cards and place != first.place:
            yield from (_Play(place, side) for side, top in tops.items() if match.rules.fits(cards[-1], top))


def _land(match: Match, person: Person, hand: Limb, play: _Play) -> None:
    hand.drop(play.side, 1)
    match.judge.land(person.player, play.place, play.side)


def _play(match: Match, person: Person, play: _Play) -> Act:
    yield from motions.fetch(match, person.hand, stock_spot(person.player, play.place))
    yield from motions.approach(match, person.hand, play.side)
    yield from motions.bring_down(match, person.hand, play.side)
    _land(match, person, person.hand, play)
    yield motions.leave_s(match, person.hand)
    yield person.hand.rest(match.pace)


def _two_hands(match: Match, person: Person, first: _Play, second: _Play) -> Act:
    laid = match.judge.laid[first.side]
    before = len(laid)

    def other_hand() -> Act:
        hand = person.other_hand
        yield match.rng.uniform(0.0, 0.3)
        yield from motions.fetch(match, hand, stock_spot(person.player, second.place))
        while len(laid) == before and first.side == second.side:
            yield 0.05
        yield from motions.approach(match, hand, second.side)
        while len(laid) == before:
            yield 0.05
        yield from motions.bring_down(match, hand, second.side)
        _land(match, person, hand, second)
        match.judge.log("foul", player=person.player, reason="two_hands")
        yield motions.let_go_s(match)
        yield hand.rest(match.pace)

    yield from match.stage.together(_play(match, person, first), other_hand())


def _two_cards(match: Match, person: Person, first: _Play, second: _Play) -> Act:
    hand, rng, spot = person.hand, match.rng, stock_spot(person.player, first.place)
    yield from motions.fetch(match, hand, stock_spot(person.player, second.place))
    x, y = match.stage.stack(spot)[-1].at_mm
    yield hand.carry(moved(hand.cards, (x + rng.uniform(-16, 16), y + rng.uniform(-8, 8))), match.pace)
    yield rng.uniform(0.08, 0.2)
    hand.pick(spot)
    yield from motions.approach(match, hand, first.side)
    _land(match, person, hand, first)
    if second.side == first.side:
        yield motions.waver(match, hand, rng.uniform(0.05, 0.25))
    else:
        yield from motions.approach(match, hand, second.side)
    yield from motions.bring_down(match, hand, second.side)
    _land(match, person, hand, second)
    match.judge.log("foul", player=person.player, reason="two_cards")
    yield motions.let_go_s(match)


def _early_spit(match: Match, person: Person) -> Act:
    yield from motions.spit(match, person, person.own_pile)
    match.judge.log("foul", match.judge.changed_s, player=person.player, reason="early_spit")


def _took_back_legal(match: Match, person: Person, play: _Play) -> Act:
    yield from _play(match, person, play)
    if not match.judge.stuck:  # or the referee would rightly be calling a stall
        yield match.rng.uniform(0.4, 1.5)
        left_s = yield from motions.take_back(match, person, play.side, play.place)
        match.judge.log("foul", left_s, player=person.player, reason="took_back_legal")
        yield person.hand.rest(match.pace)
        yield match.rng.uniform(0.5, 1.2)
