"""A game of Speed. It is played as Spit is, but from a fan in the hand, and the spit cards lie in the middle."""

from collections.abc import Mapping, Sequence

from datasets.simulator import handling, motions, seating
from datasets.simulator.fan import Fan
from datasets.simulator.handling import DECK_SPOT
from datasets.simulator.layout import facing, side_spot
from datasets.simulator.match import Match, Person
from datasets.simulator.mishaps import Trouble
from datasets.simulator.player import playing_hands
from datasets.simulator.scene import StackName
from datasets.simulator.stage import Act, face_down, moved, reordered
from datasets.simulator.style import GIVES_UP_S
from referee.rules import PLAYERS, SIDES, Card, Deal, Player, Seat, Side, opponent

_IN_HAND = 5
_SIDE_PILES = (5, 5, 5, 5, 5, 5, 4, 3)
"""Their size, as often as each is dealt. The cards that smaller ones leave over stay out of the game."""
_STUCK_S = (1.0, 4.0)
_AFTER_S = 4.0


def play_speed(match: Match) -> Act:
    from_box = handling.starts_in_box(match)
    seating.take_speed_seats(match)
    match.layouts.add(0.0, match.layout)
    fans = [(person, person.fan) for person in match.people.values() if person.fan]
    trouble = Trouble(match, first_deal=True)
    seats, stacks = _shuffled(match)
    if from_box:
        yield from _deal_out(match, stacks)
    else:
        _lay_ready(match, stacks)
    yield from match.stage.together(*(_draw_hand(match, person, fan, not from_box) for person, fan in fans))
    yield from match.stage.together(_play(match, seats, trouble), *(_sway(match, fan) for _, fan in fans))


def _shuffled(match: Match) -> tuple[dict[Player, Seat], dict[StackName, list[Card]]]:
    """The players' cards, and every face-down pile in the order in which they are dealt."""
    rng = match.table_rng
    deck, each = rng.sample(match.deck, len(match.deck)), match.cards_each
    beside = min(rng.choice(_SIDE_PILES), len(deck) // 2 - each - 1)
    sizes = {side_spot("left"): beside, "left": 1, "right": 1, side_spot("right"): beside}
    sizes |= {person.spit_spot: each for person in match.people.values()}
    stacks = {spot: [deck.pop() for _ in range(size)] for spot, size in sizes.items()}
    return {player: Seat.dealt(stacks[match.people[player].spit_spot], [1] * _IN_HAND) for player in PLAYERS}, stacks


def _lay_ready(match: Match, stacks: Mapping[StackName, Sequence[Card]]) -> None:
    for spot, cards in stacks.items():
        at_mm = match.layout.homes[spot]
        match.stage.put(spot, moved(face_down(cards, at_mm, match.rng), at_mm, match.layout.turns_deg[spot]))


def _deal_out(match: Match, stacks: Mapping[StackName, Sequence[Card]]) -> Act:
    """One player deals the middle a card at a time, and cuts what is left into the draw piles."""
    rng, layout = match.table_rng, match.layout
    dealer = match.people[rng.choice(PLAYERS)]
    hand, deck_mm = dealer.hand, layout.by_row(dealer.player, 0, 95)
    draw_piles = [person.spit_spot for person in match.people.values()]
    packets = [
        (spot, packet)
        for spot, cards in stacks.items()
        for packet in ([list(cards)] if spot in draw_piles else [[card] for card in cards])
    ]
    deck = [card for _, packet in reversed(packets) for card in packet]
    yield from handling.open_box(match, dealer, deck)
    yield from handling.move_packet(dealer.other_hand, DECK_SPOT, len(deck), DECK_SPOT, deck_mm)
    for spot, packet in packets:
        pace, (x, y) = 1.2 if spot in draw_piles else 2 * dealer.dealing_pace, layout.homes[spot]
        yield hand.reach(deck_mm, pace)
        hand.pick(DECK_SPOT, len(packet))
        at_mm = x + rng.uniform(-3, 3), y + rng.uniform(-3, 3)
        yield hand.carry(moved(hand.cards, at_mm, layout.turns_deg[spot] + rng.triangular(-7, 7)), pace)
        hand.drop(spot)


def _draw_hand(match: Match, person: Person, fan: Fan, instant: bool) -> Act:
    hand = person.hand
    if not instant:
        yield fan.move(fan.hand.rest_mm, 0.5)
    for place in range(_IN_HAND):
        if instant:
            hand.pick(person.spit_spot)
            hand.hold(fan.beside(hand.cards))
            fan.take(place, hand)
        else:
            yield from motions.fetch(match, hand, person.spit_spot)
            yield from motions.put_back(match, person, place)
    yield max(hand.rest(), fan.move(fan.hand.rest_mm, 0.4))


def _sway(match: Match, fan: Fan) -> Act:
    """No fan is quite still. In play it wanders, comes forward for a run, and now and then is drawn back."""
    rng, hand = match.table_rng, fan.hand
    while match.judge.phase != "over":
        if not fan.steadied and match.stage.t >= hand.moved_until:
            playing = match.judge.phase == "playing"
            loose_mm = 22 if playing else 3
            back_mm = -30 if match.rushing else rng.uniform(40, 130) * (playing and rng.random() < 0.1)
            x, y = facing(hand.player, rng.uniform(-loose_mm, loose_mm), rng.uniform(-loose_mm, loose_mm) / 2 + back_mm)
            back_at_most = max(-seating.OUT_OF_VIEW_MM, min(seating.OUT_OF_VIEW_MM, hand.rest_mm[1] + y))
            fan.move((hand.rest_mm[0] + x, back_at_most), rng.uniform(0.5, 1.6))
        yield 0.2


def _play(match: Match, seats: Mapping[Player, Seat], trouble: Trouble) -> Act:
    stage, judge, rng = match.stage, match.judge, match.rng
    record = judge.begin(Deal(match.rules, seats))
    yield rng.uniform(*GIVES_UP_S)
    yield from _turn_up(match, {side: side for side in SIDES})
    record["until"] = started_s = match.spit_lifted_s or stage.t
    while True:
        match.halt = None
        hands = [act for person in match.people.values() for act in playing_hands(match, person)]
        yield from stage.together(*hands, trouble.brew(started_s))
        if judge.cleared or _is_deadlocked(match):
            break
        judge.enter("stalled")
        yield rng.uniform(*_STUCK_S)
        if not any(stage.stack(side_spot(side)) for side in SIDES):
            yield from _make_new_side_piles(match)
        yield from _turn_up(match, {side: side_spot(side) for side in SIDES})
    judge.enter("over")
    yield _AFTER_S


def _turn_up(match: Match, sources: Mapping[Side, StackName]) -> Act:
    """Each player turns the top card of a face-down pile onto their own pile."""
    turners = [person for person in match.people.values() if match.stage.stack(sources[person.own_pile])]
    delays_s = motions.spit_delays_s(match, turners) if len(turners) > 1 else [0.0]
    yield from match.stage.together(
        *(
            motions.spit(match, person, person.own_pile, delay_s, sources[person.own_pile])
            for person, delay_s in zip(turners, delays_s, strict=True)
        )
    )


def _is_deadlocked(match: Match) -> bool:
    """No card that could ever be turned up would let anybody play, so the players give up."""
    middle = [pose.card for side in SIDES for spot in (side, side_spot(side)) for pose in match.stage.stack(spot)]
    held = [card for seat in match.judge.deal.seats.values() for card in seat.stock_cards]
    return match.judge.stuck and not any(match.rules.fits(card, top) for card in held for top in middle)


def _make_new_side_piles(match: Match) -> Act:
    stage, rng, homes = match.stage, match.table_rng, match.layout.homes
    person = match.people[rng.choice(PLAYERS)]
    hand, at_mm = person.hand, match.layout.by_row(person.player, rng.uniform(-40, 40), 100 - match.layout.row_mm)
    match.people[opponent(person.player)].hand.rest()
    match.judge.clear_piles()
    for side in SIDES:
        yield from handling.square_face_down(hand, side, DECK_SPOT, at_mm)
    yield from handling.shuffle(hand, DECK_SPOT, at_mm, rng.randint(2, 5))
    deck = stage.stack(DECK_SPOT)
    stage.put(DECK_SPOT, reordered(deck, rng.sample([pose.card for pose in deck], len(deck))))
    for side, count in zip(SIDES, (len(deck) // 2, (len(deck) + 1) // 2), strict=True):
        yield from handling.move_packet(hand, DECK_SPOT, count, side_spot(side), homes[side_spot(side)])
    yield hand.rest() + rng.uniform(0.5, 2.0)
