"""Knowing a game again by its cards and their rhythm, from any part of it and from either side of the table."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS
from referee.games.record.game import GameRecord

SAME_MOMENT_S = 1.0
_IN_STEP = 6
"""This many cards, laid on the same cards at the same intervals, are no accident."""
_SHARE_SEEN_ALIKE, _PLENTY = 0.5, 20
"""Of the stretch that both hold, or in all. Two games can begin alike and go on otherwise."""
_SHARE_TO_LOOK = 0.1
_SHARE_OF_A_FEW = 0.7
"""A game of only a few cards is known by them and by their very times."""


class _Step(NamedTuple):
    cards: str
    t: float


@dataclass(frozen=True)
class Overlap:
    """Where a game and its twin show the same cards."""

    pairs: list[tuple[int, int]]
    """Indices into the `landings` of each, in order."""
    beyond: int
    """How many more cards the game has than its twin, before and after the stretch that both hold."""


def landings(game: GameRecord) -> list[Event]:
    """With the cards that got no ruling, since other rules may give them one."""
    landed = (event for event in game.events if event.card and event.pile and event.type in (*LANDINGS, "resync"))
    return sorted(landed, key=lambda event: event.t)


def trail_of(game: GameRecord) -> str:
    return " ".join(f"{event.card}/{event.on or ''}@{event.t:.1f}" for event in landings(game))


class Trails:
    def __init__(self, trails: Mapping[str, str]) -> None:
        """`trails` holds each known result's, by its id."""
        self._steps = {name: _steps(trail) for name, trail in trails.items()}
        self._laid: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
        for name, steps in self._steps.items():
            for cards, t in steps:
                self._laid[cards].append((name, t))

    def twins_of(self, game: GameRecord) -> Iterator[tuple[str, Overlap]]:
        """Each result that shows some of the same game. One that is timed alike comes first."""
        steps = _steps(trail_of(game))
        votes = Counter([(name, round(then - t)) for cards, t in steps for name, then in self._laid.get(cards, ())])
        likely = [
            (abs(lag), name)
            for (name, lag), count in votes.items()
            if (count >= _IN_STEP / 2 or lag == 0)
            and count >= min(_PLENTY / 2, _SHARE_TO_LOOK * min(len(steps), len(self._steps[name])))
        ]
        for name in dict.fromkeys(name for _, name in sorted(likely)):
            if overlap := _overlap(steps, self._steps[name]):
                yield name, overlap


def overlap_of(game: GameRecord, twin: GameRecord) -> Overlap | None:
    return _overlap(_steps(trail_of(game)), _steps(trail_of(twin)))


def _steps(trail: str) -> list[_Step]:
    return [_Step(cards, float(t)) for cards, _, t in (step.partition("@") for step in trail.split())]


def _in_step(alike: list[tuple[float, int, int]]) -> list[tuple[int, int]]:
    """`alike` is in the order of lag. A video leaves out a long pause, so each stretch may have a lag of its own."""
    pairs: list[tuple[int, int]] = []
    while alike:
        lags = [lag for lag, _, _ in alike]
        count, first = max((bisect_left(lags, lag + SAME_MOMENT_S) - index, index) for index, lag in enumerate(lags))
        if count < _IN_STEP:
            break
        pairs += (stretch := sorted((i, j) for _, i, j in alike[first : first + count]))
        (i0, j0), (i1, j1) = stretch[0], stretch[-1]
        alike = [(lag, i, j) for lag, i, j in alike if (i < i0 and j < j0) or (i > i1 and j > j1)]
    return sorted(pairs)


def _overlap(steps: list[_Step], others: list[_Step]) -> Overlap | None:
    places = defaultdict(list)
    for j, other in enumerate(others):
        places[other.cards].append(j)
    alike = sorted((others[j].t - step.t, i, j) for i, step in enumerate(steps) for j in places.get(step.cards, ()))
    pairs = _in_step(alike)
    if not pairs:
        pairs = sorted((i, j) for lag, i, j in alike if abs(lag) < SAME_MOMENT_S)
        if not pairs or len(pairs) < _SHARE_OF_A_FEW * min(len(steps), len(others)):
            return None
    (first, others_first), (last, others_last) = pairs[0], pairs[-1]
    before, after = (first, others_first), (len(steps) - 1 - last, len(others) - 1 - others_last)
    both_hold = min(before) + min(last - first, others_last - others_first) + 1 + min(after)
    if len(pairs) < min(_PLENTY, _SHARE_SEEN_ALIKE * both_hold):
        return None
    return Overlap(pairs, before[0] - before[1] + after[0] - after[1])
