"""Loose rows: where the players happen to put their cards and their hands, drawn afresh for each deal."""

from collections.abc import Mapping
from itertools import combinations
from random import Random

from datasets.simulator.fan import Fan
from datasets.simulator.habits import habitual_layout, room_for_heaps
from datasets.simulator.layout import Layout, Line, facing, side_spot, stock_spot
from datasets.simulator.match import Match, Person
from datasets.simulator.scene import AWAY_MM, StackName
from referee.rules import PLAYERS, SIDES, Player
from referee.table.observation import Point

OUT_OF_VIEW_MM = 430.0
"""From the middle of the table to cards that are held in the lap."""
_SPIT_CARDS = {"in_line": 5, "beside_pile": 2, "held_beside": 1, "held_behind": 1, "out_of_view": 1}
"""Where spit cards are kept, and how often."""
_HABITUAL = {"holds_spit_cards": "held_beside", "spit_cards_in_middle": "beside_pile"}
_FANS = {"faces": 3, "backs": 1, "out_of_view": 1}
"""What a camera sees of a Speed player's fan, and how often."""
_DEALING_PACE = (0.9, 1.7)
_OUT_OF_LINE, _OUT_OF_LINE_MM = 0.3, (35.0, 75.0)
"""The chance that a row has one such pile, and how far out it is."""
_REACH_MM = (340.0, 255.0)
"""No pile's middle is further from the table's, so that one picture holds them all."""
_APART_MM = (68.0, 94.0)
"""Two piles are this far apart one way or the other."""


def take_seats(match: Match) -> None:
    """Choose the next deal's layout, and where everybody's hands and spit cards go with it."""
    rng = match.table_rng
    kept = {player: _spit_cards_kept(rng, person) for player, person in match.people.items()}
    # Drawn once, or the awkward layouts would mostly be thrown out for easy ones.
    out_mm = {p: rng.choice((-1, 1)) * rng.uniform(*_OUT_OF_LINE_MM) * (rng.random() < _OUT_OF_LINE) for p in PLAYERS}
    layout = _loose_layout(match, kept, out_mm)
    while not _has_room(match, layout):
        layout = _loose_layout(match, kept, out_mm)
    match.layout = layout
    for player, person in match.people.items():
        _seat(match, person, kept[player])


def _spit_cards_kept(rng: Random, person: Person) -> str:
    habitual = [kept for habit, kept in _HABITUAL.items() if habit in person.habits]
    return habitual[0] if habitual else rng.choices(list(_SPIT_CARDS), list(_SPIT_CARDS.values()))[0]


def _loose_layout(match: Match, kept: Mapping[Player, str], out_mm: Mapping[Player, float]) -> Layout:
    rng, places = match.table_rng, match.layout.places
    square = habitual_layout(rng, Layout.random(rng, places), match.habits)
    middle = _middle_line(rng)
    homes: dict[StackName, Point] = {side: middle.point(*square.homes[side]) for side in SIDES}
    row_mm, rows, turns_deg = square.row_mm + rng.uniform(-28, 55), {}, {}
    for player, person in match.people.items():
        row_middle_mm = middle.point(*facing(player, rng.uniform(-45, 45), row_mm + rng.uniform(-15, 15)))
        rows[player] = row = Line(row_middle_mm, middle.turn_deg + rng.triangular(-9, 9))
        widen, odd_place = rng.uniform(0.92, 1.14), rng.randrange(places)
        piles: list[Point] = []
        for place in range(places):
            spot = stock_spot(player, place)
            right_mm, near_mm = facing(player, *square.homes[spot])
            piles.append((widen * right_mm, near_mm - square.row_mm))
            homes[spot] = row.point(*facing(player, piles[-1][0], piles[-1][1] + out_mm[player] * (place == odd_place)))
            turns_deg[spot] = square.turns_deg[spot] + row.turn_deg
        if kept[player] == "in_line":
            (end_x, end_y), (next_x, _) = rng.choice((piles[:2], piles[:-3:-1]))
            beyond_mm = end_x + (end_x - next_x) * rng.triangular(0.95, 1.6, 1.0), end_y + rng.triangular(-20, 20)
            homes[person.spit_spot] = row.point(*facing(player, *beyond_mm))
        elif kept[player] == "beside_pile":
            x, y = square.homes[person.own_pile]
            aside_mm = rng.uniform(80, 165) * (1 if x > 0 else -1)
            homes[person.spit_spot] = middle.point(x + aside_mm, y + facing(player, 0, rng.uniform(-12, 35))[1])
    return Layout(places, row_mm, homes, turns_deg, rows)


def _has_room(match: Match, layout: Layout) -> bool:
    """Every pile is within reach, and lies clear of the others and of the box."""
    heap_mm = 30.0 if room_for_heaps(match.habits) else 10.0
    piles = [(at_mm, heap_mm * (spot in SIDES)) for spot, at_mm in layout.homes.items()]
    if any(abs(way) > reach for at_mm, _ in piles for way, reach in zip(at_mm, _REACH_MM, strict=True)):
        return False
    piles += [(match.box_mm, 20.0)] if match.box_mm else []
    return all(
        any(abs(a[way] - b[way]) > _APART_MM[way] + max(room_a, room_b) for way in (0, 1))
        for (a, room_a), (b, room_b) in combinations(piles, 2)
    )


def _seat(match: Match, person: Person, kept: str) -> None:
    rng, layout, player = match.table_rng, match.layout, person.player
    side = 1 if person.hand.right else -1
    person.hand.rest_mm = layout.by_row(player, side * rng.uniform(10, 150), rng.uniform(60, 150))
    behind_mm = layout.by_row(player, -side * rng.uniform(0, 170), rng.uniform(100, 135))
    held = {
        "held_beside": layout.by_row(player, -side * (43 * layout.places + rng.uniform(50, 90)), rng.uniform(10, 70)),
        "held_behind": behind_mm,
        "out_of_view": facing(player, -side * 60, OUT_OF_VIEW_MM),
    }
    if kept in held:
        person.spit_cards_mm = person.other_hand.rest_mm = held[kept]
    else:
        person.spit_cards_mm = layout.homes[person.spit_spot]
        behind_row_mm = rng.uniform(22, 42) if "rests_on_row" in person.habits else rng.uniform(62, 110)
        resting_mm = layout.by_row(player, -side * rng.uniform(70, 180), behind_row_mm)
        stays = "rests_on_row" in person.habits or match.rules.both_hands or rng.random() < 0.5
        person.other_hand.rest_mm = resting_mm if stays else facing(player, -side * 150, AWAY_MM)
    person.packet_mm = person.spit_cards_mm if kept != "out_of_view" and rng.random() < 0.4 else behind_mm
    person.dealing_pace = rng.uniform(*_DEALING_PACE)


def take_speed_seats(match: Match) -> None:
    """A line of four piles in the middle, and a draw pile and a fan for each player."""
    rng = match.table_rng
    layout = _speed_layout(match)
    while not _has_room(match, layout):
        layout = _speed_layout(match)
    match.layout = layout
    for player, person in match.people.items():
        side, shows = 1 if person.hand.right else -1, rng.choices(list(_FANS), list(_FANS.values()))[0]
        behind_mm = rng.uniform(200, 250) if shows == "out_of_view" else rng.uniform(15, 85)
        person.other_hand.rest_mm = layout.by_row(player, -side * rng.uniform(-10, 80), behind_mm)
        person.hand.rest_mm = layout.by_row(player, side * rng.uniform(30, 130), rng.uniform(20, 110))
        person.fan, person.dealing_pace = Fan(person.other_hand, shows != "backs", rng), rng.uniform(*_DEALING_PACE)


def _speed_layout(match: Match) -> Layout:
    rng, middle = match.table_rng, _middle_line(match.table_rng)
    heaps_mm = 30.0 * room_for_heaps(match.habits)
    half_mm, row_mm = rng.uniform(42, 70) + heaps_mm, rng.uniform(135, 185)
    homes: dict[StackName, Point] = {}
    for side, way in zip(SIDES, (-1, 1), strict=True):
        homes[side] = middle.point(way * half_mm, rng.uniform(-8, 8))
        beyond_mm = rng.uniform(80, 125) + heaps_mm
        homes[side_spot(side)] = middle.point(way * (half_mm + beyond_mm), rng.uniform(-12, 12))
    rows = {player: Line(middle.point(*facing(player, 0, row_mm)), middle.turn_deg) for player in PLAYERS}
    for player, person in match.people.items():
        way = 1 if person.hand.right == (rng.random() < 0.8) else -1
        homes[person.spit_spot] = rows[player].point(*facing(player, way * rng.uniform(60, 200), rng.uniform(-25, 35)))
    turns_deg = {spot: middle.turn_deg + rng.triangular(-10, 10) for spot in homes}
    return Layout(0, row_mm, homes, turns_deg, rows)


def _middle_line(rng: Random) -> Line:
    return Line((rng.uniform(-45, 45), rng.uniform(-20, 20)), rng.triangular(-14, 14))
