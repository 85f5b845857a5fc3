"""What becomes of a card over a pile, where no row will show whether it went back: it is covered, or it vanishes."""

import math
from collections.abc import Iterator, Sequence

from referee.observation import Place
from referee.tracking import odds
from referee.tracking.clues import Clue, Readings
from referee.tracking.landing import PRESSED_MM
from referee.tracking.track import PLAINLY, Track

_AT_ONCE_S = 0.15
_QUICK_S = 0.6
"""A card that stays under fingers for longer is as likely to be held as laid."""
_ON_IT_MM = 45.0
_VANISHED_S = 0.3
_IN_VIEW = 0.15
"""A pile with less of it under an arm would show its top."""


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
    """The pile shows again, and only cards that were there before this one went."""
    earlier = {each.card for each in tracks if each.since < track.last - _AT_ONCE_S}
    return bool(later) and all(each.card in earlier for each in later)
