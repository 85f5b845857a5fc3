"""Between deals: the slap, gathering, shuffling and laying out a row."""

from collections.abc import Generator, Sequence

from referee.observation import Point
from referee.rules import PLAYERS, SIDES, Card, Player, Seat, Side, opponent, other_side
from referee.simulator import motions
from referee.simulator.layout import facing, stock_spot
from referee.simulator.match import Match, Person
from referee.simulator.scene import Pose, Spot
from referee.simulator.stage import Act, moved, squared


def slap(match: Match) -> Generator[float, None, dict[Side, Player]]:
    """Both hands come down. Returns who takes each pile."""
    rng, stage, style, judge = match.rng, match.stage, match.style, match.judge
    first = rng.choices(PLAYERS, [(1 + (p == judge.cleared)) * match.people[p].wits ** 4 for p in PLAYERS])[0]
    smaller = min(rng.sample(SIDES, 2), key=lambda side: len(judge.deal.piles[side]))
    side = smaller if stage.chance(0.9) else other_side(smaller)
    contested = stage.chance(style.contested)
    gap_s = rng.uniform(0.005, 0.05) if stage.chance(style.near_ties) else rng.uniform(0.1, 0.5)
    travel_s = rng.uniform(0.2, 0.3)

    def come_down(player: Player, on: Side, delay_s: float) -> Act:
        hand = match.people[player].hand
        yield delay_s
        hand.layer = stage.t
        hand.reach(match.pile_mm[on], 1.0, hides=rng.uniform(0.95, 1.3))
        yield hand.go(hand.tip_mm, travel_s)

    yield rng.uniform(0.3, 1.4)
    judge.log("slap", stage.t + travel_s, player=first, pile=side, contested=contested, gap_s=round(gap_s, 3))
    second = opponent(first)
    yield from stage.together(
        come_down(first, side, 0.0), come_down(second, side if contested else other_side(side), gap_s)
    )
    yield rng.uniform(0.6, 1.3)
    return {side: first, other_side(side): second}


def gather(match: Match, person: Person, piles: Sequence[Side]) -> Act:
    """Drag those piles home, sweep up the row and the spit cards, and shuffle them all."""
    hand, other, stage, rng = person.hand, person.other_hand, match.stage, match.rng
    heap, heap_mm = _heap(match, person)
    row = [stock_spot(person.player, place) for place in range(match.layout.places)]
    yield rng.uniform(0.0, 0.4)
    for spot in (*piles, *row, person.spit_spot):
        if stack := stage.stack(spot):
            yield hand.reach(stack[-1].at_mm, 1.0, hides=rng.uniform(0.6, 1.1))
            hand.pick(spot, len(stack))
            to_mm = heap_mm[0] + rng.uniform(-20, 20), heap_mm[1] + rng.uniform(-8, 8)
            yield hand.carry(moved(hand.cards, to_mm), 0.55 if spot in SIDES else 1.0, slide=True)
            hand.drop(heap)
    if not (count := len(stage.stack(heap))):
        yield hand.rest()
        return
    yield max(other.reach(heap_mm, 1.0, hides=0.4), hand.reach(heap_mm, 1.0, hides=0.6))
    hand.pick(heap, count)
    yield hand.carry(squared(hand.cards, heap_mm, rng, face_up=False), 1.0, at_least_s=0.7)
    hand.drop(heap)
    for _ in range(rng.randint(3, 7)):
        hand.pick(heap, (count + 1) // 2)
        yield hand.carry(moved(hand.cards, (heap_mm[0] + rng.uniform(-60, 60), heap_mm[1] + rng.uniform(-25, 25))), 1.2)
        yield hand.carry(moved(hand.cards, heap_mm), 1.2)
        hand.drop(heap)


def lay_out(match: Match, person: Person, cards: Sequence[Card], seats: dict[Player, Seat], instant: bool) -> Act:
    """Deal the row from `cards`, last card first, and put the player's seat in `seats`."""
    hand, stage, rng, player = person.hand, match.stage, match.rng, person.player
    by_layer, step = stage.chance(0.5), -1 if stage.chance(0.3) else 1
    sizes = match.rules.row_sizes(len(cards), by_layer)[::step]
    seat = seats[player] = Seat.dealt(cards, sizes)
    piles = [down + up for down, up in zip(seat.face_down, seat.face_up, strict=True)]
    order = [(place, layer) for place in range(len(sizes))[::step] for layer in range(sizes[place])]
    if by_layer:
        order.sort(key=lambda turn: turn[1])
    heap, heap_mm = _heap(match, person)
    packet = [*seat.spit_cards, *(piles[place][layer] for place, layer in reversed(order))]
    deck = PLAYERS.index(player) if match.rules.own_decks else 0
    stage.put(heap, squared(tuple(Pose(card, False, 0, 0, 0, deck) for card in packet), heap_mm, rng))

    turns_later = not instant and stage.chance(0.4)
    for place, layer in order:
        face_up = layer == sizes[place] - 1 and not turns_later
        if not instant:
            yield hand.reach(heap_mm, 1.9)
        hand.pick(heap)
        poses = match.onto_stock(hand.cards, player, place, face_up)
        yield hand.send(poses, 0.0) if instant else hand.carry(poses, 1.7)
        hand.drop(stock_spot(player, place))
    for place in range(len(sizes))[::step] if turns_later else ():
        if sizes[place]:
            yield from motions.fetch(match, hand, stock_spot(player, place))
            yield hand.carry(match.onto_stock(hand.cards, player, place), 1.0, at_least_s=0.26)
            hand.drop(stock_spot(player, place))
    if seat.spit_cards:
        if not instant:
            yield hand.reach(heap_mm, 1.3)
        hand.pick(heap, len(seat.spit_cards))
        poses = moved(hand.cards, person.spit_cards_mm)
        yield hand.send(poses, 0.0) if instant else hand.carry(poses, 1.0)
        hand.drop(person.spit_spot)
    yield max(hand.rest(), person.other_hand.rest())


def _heap(match: Match, person: Person) -> tuple[Spot, Point]:
    return f"{person.player} heap", facing(person.player, 0, match.layout.row_mm + 125)
