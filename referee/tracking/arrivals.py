"""A card over a pile, where no row shows whose it is or whether it went back: how it came, and what becomes of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from referee.observation import Place
from referee.rules import PLAYERS, Player, opponent
from referee.tracking import odds
from referee.tracking.clues import Clue, Readings
from referee.tracking.landing import PRESSED_MM
from referee.tracking.track import PLAINLY, Track

_AT_ONCE_S = 0.15
_QUICK_S = 0.6
"""A card that stays under fingers for longer is as likely to be held as laid."""
_ON_IT_MM = 45.0
_VANISHED_S, _LATELY_S = 0.3, 2.0
_BLURRED = 0.5
_IN_VIEW = 0.15
"""A pile with less of it under an arm would show its top."""


class Origin(NamedTuple):
    fingers_mm: Mapping[Player, float]
    came_mm: float


def revise(tracks: Sequence[Track], place: Place, readings: Readings, now: float) -> Iterator[Clue]:
    """The clues of one pile's tracks that have changed."""
    for track in tracks:
        if (clue := track.clue) is None or not track.chances or track.is_judged:
            continue
        if clue.is_newcomer and track.was_held and track.last - track.since > _QUICK_S:
            clue.is_newcomer = False
            yield clue
        if track.last == now:
            continue
        later = [each for each in tracks if each.last > track.last and each.confidence > PLAINLY]
        if any(each.card == track.card for each in later):
            track.is_judged = True
        elif cover := next((each for each in later if _covers(each, track, tracks)), None):
            assert track.card and cover.card
            readings.tell_apart(track.card, cover.card)
            clue.weight = track.weight = max(track.weight, odds.COVERED)
            track.has_rested, track.let_go_t, track.is_judged = True, track.let_go_t or track.last, True
            yield clue
        elif track.was_free:
            track.is_judged = now - track.last > _QUICK_S
        elif now - track.last > _VANISHED_S and place.cover < _IN_VIEW and _has_vanished(track, later, tracks):
            clue.weight, clue.is_newcomer, track.weight = odds.VANISHED, False, odds.VANISHED
            track.let_go_t, track.is_judged = None, True
            yield clue


def _covers(new: Track, old: Track, tracks: Sequence[Track]) -> bool:
    """The old card was brought quickly, and kept its place until the new one was brought over it."""
    arrival = [look for each in tracks if each.card == new.card for look in each.looks]
    if not (arrival and old.looks and old.confidence > PLAINLY and _AT_ONCE_S < old.last - old.since < _QUICK_S):
        return False
    first, last = arrival[0], arrival[-1]
    is_brought = math.dist(first.sight.at_mm, last.sight.at_mm) > PRESSED_MM
    is_on_it = math.dist(old.looks[-1].sight.at_mm, last.sight.at_mm) < _ON_IT_MM
    return abs(first.t - old.last) < _AT_ONCE_S and is_brought and is_on_it


def _has_vanished(track: Track, later: Sequence[Track], tracks: Sequence[Track]) -> bool:
    """Where it was, a card that lay there before shows again."""
    lain = [each for each in tracks if each.has_lain and each.since < track.since]
    return any(
        new.is_clear and _apart_mm(new, track) < _ON_IT_MM
        for new in later
        if any(old.card == new.card and _apart_mm(old, new) < PRESSED_MM for old in lain)
    )


def _apart_mm(one: Track, other: Track) -> float:
    return math.dist(one.sight.at_mm, other.sight.at_mm) if one.sight and other.sight else math.inf


def whose(track: Track, tracks: Sequence[Track], fingers_mm: Mapping[Player, float], middle_y_mm: float) -> Origin:
    """What tells who brought a card. `fingers_mm` is how near each player's are now, and `tracks` are its pile's."""
    recent = [each for each in tracks if each is not track and each.clue and each.last > track.since - _LATELY_S]
    same = [each for each in recent if each.card == track.card]
    if (before := max(same, key=lambda each: each.last, default=None)) and before.clue:
        # One that comes back into view is not the card of the hand that hid it.
        was_hidden = track.since - before.last > _VANISHED_S
        return Origin(before.clue.fingers_mm if was_hidden else fingers_mm, before.clue.came_mm)
    held = (each for each in recent if each.was_held and each.last - each.since > _QUICK_S and each.clue)
    if track.is_clear and (over := next(held, None)) and over.clue and _apart_mm(over, track) < _ON_IT_MM:
        # It was laid beneath a card that was held there, and so by the other player.
        return Origin({player: over.clue.fingers_mm[opponent(player)] for player in PLAYERS}, 0.0)
    # In flight it is often misread.
    blurred = (each for each in recent if each.confidence < _BLURRED and 0 <= track.since - each.since < _VANISHED_S)
    first = next((each for each in (*blurred, track) if each.looks), None)
    return Origin(fingers_mm, first.looks[0].sight.at_mm[1] - middle_y_mm if first else 0.0)
