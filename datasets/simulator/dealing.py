"""Before and between deals: the cut, the slap, gathering the cards and laying out a row."""

from collections.abc import Generator, Mapping, Sequence
from math import dist, tau

from datasets.simulator import handling, motions
from datasets.simulator.layout import facing, stock_spot
from datasets.simulator.match import Match, Person
from datasets.simulator.scene import AWAY_MM
from datasets.simulator.stage import Act, face_down, moved, reordered, shoved, squared
from referee.rules import PLAYERS, SIDES, Card, Player, Seat, Side, opponent, other_side
from referee.table.observation import Point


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
        if (player == first or not contested) and match.table_rng.random() < style.shoves:
            hand.pick(on, len(stage.stack(on)))
            heading, far_mm = match.table_rng.uniform(0, tau), match.table_rng.uniform(15, 70)
            yield hand.push(shoved(hand.cards, heading, far_mm, match.table_rng), 0.14)
            hand.drop(on)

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
    heap, heap_mm = person.heap_spot, _heap_mm(match, person)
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
    if match.table_rng.random() < match.style.counts:
        yield from handling.count_face_up(match, person, heap)
    if match.table_rng.random() < match.style.stirs:
        yield from handling.stir(match, person, heap)
    yield from handling.shuffle(hand, heap, heap_mm, rng.randint(3, 7))


def share_out(match: Match, owned: Mapping[Player, Sequence[Card]]) -> Act:
    """From an empty table to a packet for each player. One opens the box and cuts, and the other takes the rest."""
    stage, rng = match.stage, match.table_rng
    if match.rules.own_decks:
        dealer, guest = match.people.values()
        yield from handling.open_box(match, dealer, owned["A"])
    else:
        dealer, guest = rng.sample(list(match.people.values()), 2)
        yield from handling.open_box(match, dealer, [*owned[guest.player], *owned[dealer.player]])

    def take(person: Person) -> Act:
        count, to_mm = len(owned[person.player]), _packet_mm(match, person)
        yield from handling.move_packet(person.hand, handling.DECK_SPOT, count, person.heap_spot, to_mm)

    def bring_own_deck() -> Act:
        away_mm = facing(guest.player, 0, AWAY_MM - 20)
        yield guest.other_hand.reach(away_mm, 1.3)
        stage.put(guest.heap_spot, face_down(owned[guest.player], away_mm, rng, deck=1))
        yield from _take_up(match, guest, _packet_mm(match, guest))

    def take_the_rest() -> Act:
        while len(stage.stack(handling.DECK_SPOT)) > len(owned[guest.player]):
            yield 0.1
        yield from take(guest)

    yield from stage.together(take(dealer), bring_own_deck() if match.rules.own_decks else take_the_rest())


def lay_out_rows(
    match: Match, owned: Mapping[Player, Sequence[Card]], instant: bool
) -> Generator[float, None, tuple[dict[Player, Seat], float]]:
    """Both players deal. Returns their seats, and when the last top was turned up."""
    rng, seats = match.table_rng, dict[Player, Seat]()
    late = rng.choice(PLAYERS) if not instant and rng.random() < match.style.head_starts else None
    turned_s = []

    def deal(person: Person) -> Act:
        if person.packet_mm and not instant:
            yield from _take_up(match, person, person.packet_mm)
            yield rng.uniform(0.0, 0.5)
        if person.player == late:
            person.hand.rest()
            yield rng.uniform(3.0, 8.0)
        seats[person.player] = yield from _lay_out(match, person, owned[person.player], instant)
        turned_s.append(match.stage.t)
        yield from _put_spit_cards_down(match, person, instant)

    yield from match.stage.together(*map(deal, match.people.values()))
    return {player: seats[player] for player in PLAYERS}, max(turned_s)


def _take_up(match: Match, person: Person, packet_mm: Point) -> Act:
    """The other hand holds the packet where it will be dealt from."""
    heap = person.heap_spot
    if dist(match.stage.stack(heap)[-1].at_mm, packet_mm) > 5:
        yield from handling.move_packet(person.other_hand, heap, len(match.stage.stack(heap)), heap, packet_mm)
    else:
        person.other_hand.reach(packet_mm, 1.3)


def _lay_out(match: Match, person: Person, cards: Sequence[Card], instant: bool) -> Generator[float, None, Seat]:
    """Deal the row from `cards`, last card first."""
    hand, stage, rng, player = person.hand, match.stage, match.rng, person.player
    by_layer, step = stage.chance(0.5), -1 if stage.chance(0.3) else 1
    sizes = match.rules.row_sizes(len(cards), by_layer)[::step]
    seat = Seat.dealt(cards, sizes)
    piles = [down + up for down, up in zip(seat.face_down, seat.face_up, strict=True)]
    order = [(place, layer) for place in range(len(sizes))[::step] for layer in range(sizes[place])]
    if by_layer:
        order.sort(key=lambda turn: turn[1])
    heap, heap_mm, pace = person.heap_spot, _packet_mm(match, person), person.dealing_pace
    packet = [*seat.spit_cards, *(piles[place][layer] for place, layer in reversed(order))]
    deck = PLAYERS.index(player) if match.rules.own_decks else 0
    if person.packet_mm and len(stage.stack(heap)) == len(packet):  # it is in plain view, and must not stir
        stage.put(heap, reordered(stage.stack(heap), packet, deck))
    else:
        stage.put(heap, face_down(packet, heap_mm, rng, deck=deck))

    turns_later = not instant and stage.chance(0.4)
    for place, layer in order:
        face_up = layer == sizes[place] - 1 and not turns_later
        if not instant:
            yield hand.reach(heap_mm, 1.9 * pace)
        hand.pick(heap)
        poses = match.onto_stock(hand.cards, player, place, face_up)
        yield hand.send(poses, 0.0) if instant else hand.carry(poses, 1.7 * pace)
        hand.drop(stock_spot(player, place))
    for place in range(len(sizes))[::step] if turns_later else ():
        if sizes[place]:
            yield from motions.fetch(match, hand, stock_spot(player, place))
            yield hand.carry(match.onto_stock(hand.cards, player, place), 1.0, at_least_s=0.26)
            hand.drop(stock_spot(player, place))
    return seat


def _put_spit_cards_down(match: Match, person: Person, instant: bool) -> Act:
    hand = person.hand
    if count := len(match.stage.stack(person.heap_spot)):
        if not instant:
            yield hand.reach(_packet_mm(match, person), 1.3)
        hand.pick(person.heap_spot, count)
        poses = moved(hand.cards, person.spit_cards_mm)
        yield hand.send(poses, 0.0) if instant else hand.carry(poses, 1.0)
        hand.drop(person.spit_spot)
    yield max(hand.rest(), person.other_hand.rest())


def _heap_mm(match: Match, person: Person) -> Point:
    return match.layout.by_row(person.player, 0, 125)


def _packet_mm(match: Match, person: Person) -> Point:
    return person.packet_mm or _heap_mm(match, person)
