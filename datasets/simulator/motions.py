"""How a hand makes each move."""

from collections.abc import Generator

from datasets.simulator import laying
from datasets.simulator.layout import facing, stock_spot
from datasets.simulator.limb import Limb
from datasets.simulator.match import Match, Mishap, Person
from datasets.simulator.scene import StackName
from datasets.simulator.stage import Act, moved, squared
from referee.rules import Move, Side

_STRAY: StackName = "between the piles"
_ABOUT_TO_LAND_MM, _HELD_MM = 5.0, 28.0
"""The height of a card that is brought to a pile, and of one that is held over it."""
_SEEN_S = 0.15


def fetch(match: Match, hand: Limb, spot: StackName, count: int = 1) -> Act:
    by_edge = "hesitates" in match.habits[hand.player]
    hides = match.rng.uniform(0.04, 0.2) if by_edge else None
    top = match.stage.stack(spot)[-1]
    yield hand.reach(top.at_mm, match.pace, hides, turn_deg=top.turn_deg)
    yield match.rng.uniform(0.04, 0.12) / match.pace
    hand.pick(spot, count)


def lift(match: Match, person: Person, place: int) -> Act:
    """Pick up the card at that place of the row, or of the fan."""
    if fan := person.fan:
        fan.steady()
        yield person.hand.reach(fan.card_mm(place), match.pace, height_mm=fan.height_mm)
        yield match.rng.uniform(0.02, 0.1) / match.pace
        fan.give(place, person.hand)
    else:
        yield from fetch(match, person.hand, stock_spot(person.player, place))


def let_go_s(match: Match) -> float:
    return match.rng.uniform(0.04, 0.14) / match.pace


def leave_s(match: Match, hand: Limb) -> float:
    """After letting go of a card on a spit pile."""
    return laying.leave(match, hand, hand.manner) if hand.manner else let_go_s(match)


def bring_down(match: Match, hand: Limb, side: Side) -> Act:
    """From over a pile onto it. Only a hand with a manner takes any time over this."""
    if hand.manner:
        yield laying.hang(hand, hand.manner)
        yield from laying.lay_down(match, hand, hand.manner, side)


def put_back(match: Match, person: Person, place: int) -> Act:
    hand = person.hand
    if fan := person.fan:
        fan.steady()
        yield hand.carry(fan.beside(hand.cards), match.pace, height_mm=fan.height_mm)
        fan.take(place, hand)
    else:
        yield hand.carry(match.onto_stock(hand.cards, person.player, place), match.pace)
        hand.drop(stock_spot(person.player, place))
    yield let_go_s(match)


def rearrange(match: Match, person: Person, move: Move) -> Act:
    """Turn a card up, refill a place, or move face-up cards within the row."""
    hand, player = person.hand, person.player
    source = person.spit_spot if move.kind == "refill" else stock_spot(player, move.place)
    place = move.place if move.target is None else move.target
    yield from fetch(match, hand, source, len(match.judge.deal.seats[player].face_up[move.place]) or 1)
    if person.fan:
        yield from put_back(match, person, place)
        match.judge.rearrange(player, move)
        return
    yield hand.carry(match.onto_stock(hand.cards, player, place), match.pace, at_least_s=0.26)
    at_mm = hand.cards[-1].at_mm
    hand.drop(stock_spot(player, place))
    match.judge.rearrange(player, move)
    if move.target is None:  # the fingers draw back, since the player must see the card too
        yield hand.reach(at_mm, match.pace * 1.5, hides=match.rng.uniform(-0.1, 0.25))
        yield match.rng.uniform(0.15, 0.3)
    else:
        yield let_go_s(match)


def spit_delays_s(match: Match, spitters: list[Person]) -> list[float]:
    """How long after the first each player spits."""
    rng = match.rng
    delays_s = rng.sample((0.0, rng.uniform(0.0, 0.4)), 2)
    late = [index for index, person in enumerate(spitters) if "spits_late" in person.habits]
    if late and match.stage.chance(0.6):
        delays_s = [0.0, 0.0]
        delays_s[rng.choice(late)] = rng.uniform(1.0, 3.0)
    return delays_s


def spit(match: Match, person: Person, side: Side, delay_s: float = 0.0, source: StackName | None = None) -> Act:
    hand = person.hand
    yield delay_s
    yield from fetch(match, hand, source or person.spit_spot)
    match.spit_lifted_s = match.spit_lifted_s or match.stage.t
    yield hand.carry(match.onto_pile(hand, side), match.pace, height_mm=hand.manner.held_mm() if hand.manner else 0.0)
    yield from bring_down(match, hand, side)
    hand.drop(side)
    match.judge.spit(person.player, side)
    yield leave_s(match, hand)
    yield hand.rest(match.pace)


def approach(match: Match, hand: Limb, side: Side, short_mm: float = 0.0, slide: bool = False) -> Act:
    """Carry the held cards to a pile, or to `short_mm` before it."""
    cards = match.onto_pile(hand, side)
    (x, y), back = cards[-1].at_mm, 1 if hand.rest_mm[1] > 0 else -1
    pace, height_mm = (0.7, 0.0) if slide else (1.0, _HELD_MM if short_mm else _ABOUT_TO_LAND_MM)
    if hand.manner and not slide:
        height_mm = hand.manner.held_mm()
    yield hand.carry(moved(cards, (x, y + back * short_mm)), match.pace * pace, height_mm=height_mm, slide=slide)


def waver(match: Match, hand: Limb, seconds: float) -> float:
    """Hold a card in the air."""
    if hand.manner:
        return laying.hover(hand, hand.manner, seconds)
    x, y = hand.cards[-1].at_mm
    to_mm = x + match.rng.uniform(-5, 5), y + match.rng.uniform(-5, 5)
    return hand.carry(moved(hand.cards, to_mm), 10, seconds, _HELD_MM)


def hold_over(match: Match, hand: Limb, side: Side, seconds: float) -> Act:
    """Bring the held card right over a pile, and keep it there, nearly still."""
    yield from approach(match, hand, side, short_mm=match.rng.uniform(0.1, 8))
    yield waver(match, hand, seconds)


def press(match: Match, hand: Limb, side: Side) -> Act:
    """The fingers slide over the card just played, and stay on it."""
    match.closed.add(side)
    yield hand.reach(match.stage.stack(side)[-1].at_mm, match.pace * 2, hides=match.rng.uniform(0.5, 1.0))
    yield match.rng.uniform(0.2, 0.8) / match.pace
    yield hand.rest(match.pace) / 2 + _SEEN_S
    match.closed.discard(side)


def square_up(match: Match, hand: Limb, side: Side) -> Act:
    """Tidy a spit pile that the caller has closed."""
    yield hand.reach(match.pile_mm[side], 1.0, hides=match.rng.uniform(0.5, 0.9))
    hand.pick(side, len(match.stage.stack(side)))
    tidied = squared(hand.cards, match.pile_mm[side], match.rng)
    yield hand.carry(tidied, 1.0, at_least_s=match.rng.uniform(0.5, 1.1), slide=True)
    hand.drop(side)


def rest_on_pile(match: Match, hand: Limb, side: Side) -> float:
    """Lay the fingers over a near corner of the top card."""
    rng, (x, y) = match.rng, match.stage.stack(side)[-1].at_mm
    across_mm, back_mm = facing(hand.player, rng.choice((-1, 1)) * rng.uniform(15, 32), rng.uniform(8, 26))
    corner_mm = x + across_mm, y + back_mm
    return hand.shape("rest", hand.go(corner_mm, hand.travel_s(corner_mm, match.pace)))


def toss(match: Match, hand: Limb, side: Side) -> Act:
    """The held card flies the last of the way while the hand recoils."""
    match.closed.add(side)
    x, y = hand.tip_mm
    hand.go((x, y + (25 if y > 0 else -25)), 0.1, hand.height_mm if hand.manner else 0.0)
    yield hand.throw(match.onto_pile(hand, side, wild=1.4), 0.1)
    match.closed.discard(side)


def stray(match: Match, hand: Limb, side: Side) -> Act:
    """The held card falls between the piles, lies there, and is pushed to its pile."""
    rng, start_s = match.rng, match.stage.t
    match.closed.add(side)
    left, right = match.pile_mm["left"], match.pile_mm["right"]
    at_mm = (left[0] + right[0]) / 2 + rng.uniform(-5, 5), rng.uniform(-12, 12)
    if match.layout.rows:  # the piles may lie well off the middle of the table
        at_mm = at_mm[0], at_mm[1] + (left[1] + right[1]) / 2
    yield hand.carry(moved(hand.cards, at_mm, rng.uniform(-20, 20)), match.pace)
    hand.drop(_STRAY)
    yield hand.rest(match.pace)
    yield rng.uniform(0.3, 2.0)
    yield from fetch(match, hand, _STRAY)
    yield from approach(match, hand, side, slide=True)
    match.closed.discard(side)
    match.mishaps.append(Mishap("stray", start_s, match.stage.t))


def take_back(match: Match, person: Person, side: Side, place: int) -> Generator[float, None, float]:
    """Fetch the top card of a pile that the caller has closed. Returns when it left the pile."""
    yield from fetch(match, person.hand, side)
    left_s = match.stage.t
    match.judge.take_back(person.player, side, place)
    yield from put_back(match, person, place)
    return left_s
