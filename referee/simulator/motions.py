"""How a hand makes each move."""

from collections.abc import Generator

from referee.rules import Move, Side
from referee.simulator.layout import stock_spot
from referee.simulator.match import Match, Mishap, Person
from referee.simulator.scene import Spot
from referee.simulator.stage import Act, Limb, moved

_STRAY: Spot = "between the piles"


def fetch(match: Match, hand: Limb, spot: Spot, count: int = 1) -> Act:
    yield hand.reach(match.stage.stack(spot)[-1].at_mm, match.pace)
    yield match.rng.uniform(0.04, 0.12) / match.pace
    hand.pick(spot, count)


def let_go_s(match: Match) -> float:
    return match.rng.uniform(0.04, 0.14) / match.pace


def put_back(match: Match, person: Person, place: int) -> Act:
    hand = person.hand
    yield hand.carry(match.onto_stock(hand.cards, person.player, place), match.pace)
    hand.drop(stock_spot(person.player, place))
    yield let_go_s(match)


def rearrange(match: Match, person: Person, move: Move) -> Act:
    """Turn a card up, refill a place, or move face-up cards within the row."""
    hand, player = person.hand, person.player
    source = person.spit_spot if move.kind == "refill" else stock_spot(player, move.place)
    place = move.place if move.target is None else move.target
    yield from fetch(match, hand, source, len(match.judge.deal.seats[player].face_up[move.place]) or 1)
    yield hand.carry(match.onto_stock(hand.cards, player, place), match.pace, at_least_s=0.26)
    at_mm = hand.cards[-1].at_mm
    hand.drop(stock_spot(player, place))
    match.judge.rearrange(player, move)
    if move.target is None:  # the fingers draw back, since the player must see the card too
        yield hand.reach(at_mm, match.pace * 1.5, hides=match.rng.uniform(-0.1, 0.25))
        yield match.rng.uniform(0.15, 0.3)
    else:
        yield let_go_s(match)


def spit(match: Match, person: Person, side: Side, delay_s: float = 0.0) -> Act:
    hand = person.hand
    yield delay_s
    yield from fetch(match, hand, person.spit_spot)
    yield hand.carry(match.onto_pile(hand.cards, side), match.pace)
    hand.drop(side)
    match.judge.spit(person.player, side)
    yield let_go_s(match)
    yield hand.rest(match.pace)


def approach(match: Match, hand: Limb, side: Side, short_mm: float = 0.0, slide: bool = False) -> Act:
    """Carry the held cards to a pile, or to `short_mm` before it."""
    cards = match.onto_pile(hand.cards, side)
    (x, y), back = cards[-1].at_mm, 1 if hand.rest_mm[1] > 0 else -1
    yield hand.carry(moved(cards, (x, y + back * short_mm)), match.pace * (0.7 if slide else 1.0))


def waver(match: Match, hand: Limb, seconds: float) -> float:
    """Hold a card in the air. No hand is quite still."""
    x, y = hand.cards[-1].at_mm
    return hand.carry(moved(hand.cards, (x + match.rng.uniform(-5, 5), y + match.rng.uniform(-5, 5))), 10, seconds)


def toss(match: Match, hand: Limb, side: Side) -> Act:
    """The held card flies the last of the way while the hand recoils."""
    match.closed.add(side)
    x, y = hand.tip_mm
    hand.go((x, y + (25 if y > 0 else -25)), 0.1)
    yield hand.send(match.onto_pile(hand.cards, side, wild=1.4), 0.1)
    match.closed.discard(side)


def stray(match: Match, hand: Limb, side: Side) -> Act:
    """The held card falls between the piles, lies there, and is pushed to its pile."""
    rng, start_s = match.rng, match.stage.t
    match.closed.add(side)
    left, right = match.pile_mm["left"], match.pile_mm["right"]
    at_mm = (left[0] + right[0]) / 2 + rng.uniform(-5, 5), rng.uniform(-12, 12)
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
