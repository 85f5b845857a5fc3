"""One hand plays, and it moves one card at a time. Both are judged by the trips that hands make to the piles."""

import math
from itertools import pairwise

from referee.observation import Point
from referee.rules import SIDES
from referee.tracking.account import Act
from referee.tracking.hands import Hands, Trail, Visit
from referee.tracking.tracks import Track

_TOGETHER_S = 0.9
"""A player whose cards land further apart than this, and were lifted in turn, has only changed hands."""
_FETCH_S = 1.0
"""A hand may hide the card that it is about to lift for this long."""
_AT_CARD_MM, _RESTING_MM = 85.0, 25.0
_BLINK_S = 0.15


def handling_foul(hands: Hands, first: Act, second: Act, sources: tuple[Track, Track]) -> str | None:
    """Judge two cards that a player laid one after the other. `sources` are where each last lay in the row."""
    left_t = min(source.last for source in sources)
    if second.t - first.t > _TOGETHER_S and sources[1].last > first.t + 0.1:
        return None
    visits = [v for side in SIDES for v in hands.visits(first.player, side, left_t, second.t + 0.1)]
    trips = {(visit.trail, visit.set_off_t) for visit in visits if visit.set_off_t > left_t - _FETCH_S / 2}
    carriers = [_carrier(visits, act, source) for act, source in zip((first, second), sources, strict=True)]
    one, other = carriers
    if one is None or other is None or len(trips) > 2:
        return None
    trails = [trail for trail in hands.trails if trail.player == first.player]
    start, end = min(one.set_off_t, other.set_off_t) - 0.2, second.t + 0.1
    if one.trail is other.trail:
        alone = all(trail is one.trail or _is_idle(trail, start - _FETCH_S / 2, end) for trail in trails)
        unbroken = all(b.t - a.t < _BLINK_S for a, b in pairwise(one.trail.between(start, end)))
        return "two_cards" if len(trips) == 1 and alone and unbroken and sources[1].last < one.start else None
    # A hand that passes a resting one can swap trails with it, and so seem to be two.
    together = {step.t for step in one.trail.between(start, end)} & {step.t for step in other.trail.between(start, end)}
    return "two_hands" if len(together) >= 3 and not _one_rests(trails, start - 0.2, end) else None


def _carrier(visits: list[Visit], act: Act, source: Track) -> Visit | None:
    """The visit that brought a card, if just one hand stopped at it in the row and was at the pile as it landed."""
    assert source.sight
    at_mm = source.sight.at_mm

    def fetched(visit: Visit) -> bool:
        return visit.set_off_t > source.last - _FETCH_S / 2 and _came_to(
            visit.trail, at_mm, source.last - _FETCH_S / 2, visit.start
        )

    there = [v for v in visits if v.side == act.pile and v.start - 0.1 <= act.t <= v.end + 0.25 and fetched(v)]
    return max(there, key=lambda visit: (visit.start <= act.t, visit.start), default=None)


def _came_to(trail: Trail, at_mm: Point, start: float, end: float) -> bool:
    return any(math.dist(step.tip_mm, at_mm) < _AT_CARD_MM for step in trail.between(start, end))


def _is_idle(trail: Trail, start: float, end: float) -> bool:
    steps = trail.between(start, end)
    return all(step.reach < -0.25 for step in steps) or all(
        math.dist(step.tip_mm, steps[0].tip_mm) < _RESTING_MM for step in steps
    )


def _one_rests(trails: list[Trail], start: float, end: float) -> bool:
    """Some hand lay at one spot from first to last, whichever trail it was taken for."""
    steps = [step for trail in trails for step in trail.between(start, end)]
    looks = len({step.t for step in steps})
    first = [step.tip_mm for step in steps if step.t < start + 0.15]
    return any(sum(math.dist(step.tip_mm, tip) < _RESTING_MM for step in steps) > 0.7 * looks for tip in first)
