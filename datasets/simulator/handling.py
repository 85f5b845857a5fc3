"""What is done with the cards while nobody plays: out of the box, shuffled, cut, stirred and counted."""

from collections.abc import Sequence
from random import Random

from datasets.simulator.layout import facing
from datasets.simulator.limb import Limb
from datasets.simulator.match import Match, Person
from datasets.simulator.scene import AWAY_MM, Stack, StackName, Stroke
from datasets.simulator.stage import Act, face_down, moved, squared
from referee.rules import Card
from referee.table.observation import Point

DECK_SPOT: StackName = "the deck"
_HANDFUL = 10
_BOX_STAYS = 0.75
"""The chance that the empty box is left on the table."""


def starts_in_box(match: Match) -> bool:
    """Decide whether the game begins from an empty table, and if so where the box will be left."""
    rng = match.table_rng
    if rng.random() >= match.style.empty_table:
        return False
    at_mm = rng.choice((-1, 1)) * rng.uniform(290, 380), rng.uniform(-190, 190)
    match.box_mm = at_mm if rng.random() < _BOX_STAYS else None
    return True


def open_box(match: Match, person: Person, cards: Sequence[Card]) -> Act:
    """Take those cards out of their box, shuffle them, and leave them at `DECK_SPOT`."""
    stage, rng, hand, box = match.stage, match.table_rng, person.hand, match.stage.script.box
    at_mm = facing(person.player, rng.uniform(-140, 140), rng.uniform(10, 170))
    away_mm = facing(person.player, rng.uniform(-200, 200), AWAY_MM)

    def carry_box(from_mm: Point, to_mm: Point) -> float:
        seconds = hand.go(hand.gripping(to_mm), rng.uniform(0.45, 0.8), slide=True)
        box.add(stage.t, Stroke(stage.t, seconds, from_mm, to_mm))
        return seconds

    if rng.random() < 0.5:
        box.add(stage.t, Stroke(stage.t, 0.0, at_mm, at_mm))
        yield rng.uniform(0.2, 0.7)
        yield hand.reach(at_mm, 1.0)
    else:
        yield hand.go(hand.gripping(away_mm), 0.3)
        yield carry_box(away_mm, at_mm)
    stage.put(DECK_SPOT, face_down(cards, at_mm, rng))
    yield person.other_hand.reach(at_mm, 1.3, hides=0.3)
    yield carry_box(at_mm, match.box_mm or away_mm)
    if not match.box_mm:
        box.add(stage.t, None)
    yield hand.reach(at_mm, 1.4, hides=0.6)
    yield from shuffle(hand, DECK_SPOT, at_mm, rng.randint(2, 3), pace=1.6)
    person.other_hand.rest()


def shuffle(hand: Limb, spot: StackName, at_mm: Point, times: int, pace: float = 1.2) -> Act:
    rng, count = hand.stage.rng, len(hand.stage.stack(spot))
    for _ in range(times):
        hand.pick(spot, (count + 1) // 2)
        yield hand.carry(moved(hand.cards, (at_mm[0] + rng.uniform(-60, 60), at_mm[1] + rng.uniform(-25, 25))), pace)
        yield hand.carry(moved(hand.cards, at_mm), pace)
        hand.drop(spot)


def move_packet(hand: Limb, source: StackName, count: int, target: StackName, to_mm: Point, pace: float = 1.3) -> Act:
    yield hand.reach(hand.stage.stack(source)[-1].at_mm, pace)
    hand.pick(source, count)
    yield hand.carry(moved(hand.cards, to_mm), pace)
    hand.drop(target)


def square_face_down(hand: Limb, source: StackName, target: StackName, to_mm: Point) -> Act:
    """Sweep loose cards into a packet, a handful at a time."""
    while stack := hand.stage.stack(source):
        yield hand.reach(stack[-1].at_mm, 1.4, hides=0.7)
        hand.pick(source, min(_HANDFUL, len(stack)))
        yield hand.carry(squared(hand.cards, to_mm, hand.stage.rng, face_up=False), 1.0, slide=True)
        hand.drop(target)


def stir(match: Match, person: Person, heap: StackName) -> Act:
    """Spread a packet over the player's half of the table, push the cards about, and sweep them up again."""
    stage, rng, hand, other = match.stage, match.table_rng, person.hand, person.other_hand
    spread, heap_mm = f"{person.player} stirred", stage.stack(heap)[-1].at_mm
    x, y = _clear_space(rng, person)
    wide_mm = rng.uniform(60, 170)

    def somewhere() -> Point:
        return x + rng.uniform(-wide_mm, wide_mm), y + rng.uniform(-50, 50)

    def push_about(source: StackName) -> Act:
        yield hand.reach(stage.stack(source)[-1].at_mm, 1.6, hides=0.8)
        hand.pick(source, min(_HANDFUL, len(stage.stack(source))))
        cards: Stack = sum((moved((pose,), somewhere(), rng.uniform(-90, 90)) for pose in hand.cards), ())
        other.go(somewhere(), 0.5, slide=True)
        yield hand.carry(cards, 0.9, slide=True)
        hand.drop(spread)

    while stage.stack(heap):
        yield from push_about(heap)
    for _ in range(rng.randint(2, 6)):
        yield from push_about(spread)
    other.reach(heap_mm, 1.0)
    yield from square_face_down(hand, spread, heap, heap_mm)


def count_face_up(match: Match, person: Person, heap: StackName) -> Act:
    """Turn a packet over a card at a time, onto a pile that looks much like a spit pile, and take it back."""
    stage, rng, hand = match.stage, match.table_rng, person.hand
    counted, heap_mm = f"{person.player} counted", stage.stack(heap)[-1].at_mm
    (x, y), pace, loose_mm = _clear_space(rng, person), rng.uniform(1.6, 2.6), rng.uniform(4, 25)
    while stage.stack(heap):
        yield hand.reach(heap_mm, pace)
        hand.pick(heap)
        at_mm = x + rng.triangular(-loose_mm, loose_mm), y + rng.triangular(-loose_mm, loose_mm)
        yield hand.carry(moved(hand.cards, at_mm, rng.triangular(-30, 30), face_up=True), pace)
        hand.drop(counted)
    yield hand.rest() + rng.uniform(0.0, 1.5)
    yield from square_face_down(hand, counted, heap, heap_mm)


def _clear_space(rng: Random, person: Person) -> Point:
    return facing(person.player, rng.uniform(-110, 110), rng.uniform(85, 160))
