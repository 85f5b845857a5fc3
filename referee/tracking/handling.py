"""One hand plays, and it moves one card at a time. So between two cards it has to go back to the row."""

import math
from collections import defaultdict
from itertools import pairwise

from referee.rules import SIDES
from referee.table.observation import Point
from referee.tracking.card_track import CardTrack
from referee.tracking.hands import Hands, HandTrack, Visit
from referee.tracking.hypothesis import Act

_TOGETHER_S = 1.0
"""A player whose cards land further apart than this, and were lifted in turn, has only changed hands."""
_FETCH_S = 0.5
"""A hand may hide the card that it is about to lift for this long."""
_IN_ROW = 0.22
"""Fingertips no further towards the piles than this may be lifting a card."""
_BEHIND_ROW = -0.35
_ROW_TO_PILE_S = 0.12
"""The quickest that a hand gets from one to the other."""
_AT_CARD_MM, _RESTING_MM = 85.0, 25.0


def handling_foul(hands: Hands, first: Act, second: Act, sources: tuple[CardTrack, CardTrack]) -> str | None:
    """Judge two cards that a player laid one after the other. `sources` are where each last lay in the row."""
    left_t = min(source.last for source in sources)
    if second.t - first.t > _TOGETHER_S and sources[1].last > first.t + 0.1:
        return None
    visits = [visit for side in SIDES for visit in hands.visits(first.player, side, left_t, second.t + 0.1)]
    visits = [visit for visit in visits if visit.set_off_t > left_t - _FETCH_S]
    trips = len({(visit.hand_track, visit.set_off_t) for visit in visits})
    if not 0 < trips <= 2:
        return None
    start, end = min(left_t, *(visit.set_off_t for visit in visits)) - _FETCH_S, second.t + 0.1
    busy = [
        hand_track
        for hand_track in hands.hand_tracks
        if hand_track.player == first.player and not _is_idle(hand_track, start, end)
    ]
    if _one_rests([hand_track for hand_track in hands.hand_tracks if hand_track.player == first.player], start, end):
        two_seen = False  # A hand that passes a resting one can swap hand tracks with it, and so seem to be two.
    else:
        times = [step.t for hand_track in busy for step in hand_track.between(start, end)]
        two_seen = len(times) - len(set(times)) >= 3
    if _stayed_out(busy, min(first.t - 0.05, *(visit.start for visit in visits)), second.t):
        if two_seen and (trips == 2 or all(any(_fetched(hand_track, each) for each in sources) for hand_track in busy)):
            return "two_hands"
        carrier = visits[0].hand_track
        is_one_trip = trips == 1 and not two_seen and sources[1].last < visits[0].start < first.t + 0.1
        return (
            "two_cards"
            if is_one_trip
            and all(any(_fetched(hand_track, each) for hand_track in (*busy, carrier)) for each in sources)
            else None
        )
    one, other = (_carrier(visits, act, source) for act, source in zip((first, second), sources, strict=True))
    if not (two_seen and one and other) or one is other:
        return None
    out = {step.t for step in one.between(start, end) if step.reach > _IN_ROW}
    meanwhile = [step.tip_mm for step in other.between(start, end) if step.t in out and step.reach > _BEHIND_ROW]
    # One that only lay there may have had its hand track taken over by the first, as that passed it.
    return "two_hands" if any(math.dist(tip, meanwhile[0]) > _RESTING_MM for tip in meanwhile) else None


def _stayed_out(hand_tracks: list[HandTrack], start: float, end: float) -> bool:
    """At every moment some hand was beyond the row. Where none was seen, there was no time to get there and back."""
    foremost: dict[float, float] = defaultdict(lambda: -math.inf)
    for step in (step for hand_track in hand_tracks for step in hand_track.between(start, end + 0.1)):
        foremost[step.t] = max(foremost[step.t], step.reach)
    looks = sorted(foremost.items())
    return (
        bool(looks)
        and looks[-1][0] > end - 0.1
        and all(
            min(reach, then) > _IN_ROW and later - t < 0.03 + _ROW_TO_PILE_S * (reach + then)
            for (t, reach), (later, then) in pairwise(looks)
        )
    )


def _carrier(visits: list[Visit], act: Act, source: CardTrack) -> HandTrack | None:
    """The hand that stopped at a card in the row, and was at the pile as it landed."""
    there = [v for v in visits if v.side == act.pile and v.start - 0.1 <= act.t <= v.end + 0.25]
    visit = max(there, key=lambda visit: (visit.start <= act.t, visit.start), default=None)
    return visit.hand_track if visit and _fetched(visit.hand_track, source) else None


def _fetched(hand_track: HandTrack, source: CardTrack) -> bool:
    assert source.detection
    steps = hand_track.between(source.last - _FETCH_S, source.last + 2 * _FETCH_S)
    return any(math.dist(step.tip_mm, source.detection.at_mm) < _AT_CARD_MM for step in steps)


def _is_idle(hand_track: HandTrack, start: float, end: float) -> bool:
    steps = hand_track.between(start, end)
    is_behind_the_row = all(step.reach < _BEHIND_ROW for step in steps)
    return is_behind_the_row or all(math.dist(step.tip_mm, steps[0].tip_mm) < _RESTING_MM for step in steps)


def _one_rests(hand_tracks: list[HandTrack], start: float, end: float) -> bool:
    """Whenever two hands were seen, one lay at the same spot, on whichever track. It may be no hand."""
    tips: dict[float, list[Point]] = defaultdict(list)
    for step in (step for hand_track in hand_tracks for step in hand_track.between(start, end)):
        tips[step.t].append(step.tip_mm)
    pairs = [each for each in tips.values() if len(each) > 1]
    return any(
        sum(any(math.dist(spot, tip) < _RESTING_MM for tip in each) for each in pairs) > 0.9 * len(pairs)
        for spot in (pairs[0] if pairs else ())
    )
