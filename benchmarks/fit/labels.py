"""Each face that the tracker follows in a recorded episode, with its cues and what was truly so at each look."""

import math
from bisect import bisect_right
from collections import defaultdict
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.recordings import Recording
from referee.common.pixels import Floats
from referee.rules import SIDES, Card
from referee.tracking import card_state
from referee.tracking.card_track import BLINK_S, SURE
from referee.tracking.cues import Cues, Row
from referee.tracking.faces import Face

UNKNOWN = -1
_LANDINGS = ("spit", "play", "illegal_play")
_BROUGHT_S = 0.7
"""A card that was last seen this long before it landed was seen on its way."""
_PEEPS = 4
"""How many cards of an untidy pile may show."""


class Landing(NamedTuple):
    t: float
    card: Card
    side: str
    player: str
    is_spit: bool
    left_t: float
    """When it was taken back."""


class Example(NamedTuple):
    """One face, with a row for each look."""

    times: Floats
    cues: Floats
    states: Floats
    landing: Landing | None


def examples_in(recording: Recording, share: float = 1.0) -> list[Example]:
    """From that share of its looks, as a slower camera or a busy computer would give."""
    rng = Random(0)
    cues, looks = Cues(), defaultdict[Face, list[tuple[float, Row]]](list)
    for seen in (each for each in recording.observations if rng.random() < share):
        for face, rows in cues.update(seen):
            looks[face] += [(seen.t, row) for row in rows]
    truth = _Truth(recording)
    cards = truth.cards_of(list(looks))
    examples, landed = [], set[Landing]()
    for face, told in looks.items():
        times, landing = np.array([t for t, _ in told]), truth.landing_of(face, cards[face])
        # One that is plainly read, and is on no pile and in no hand, lies where the layout is wrong.
        is_astray = cards[face] is None and face.confidence > SURE and face.last - face.since > BLINK_S
        states = np.array([UNKNOWN if is_astray else truth.state(cards[face], landing, t) for t in times])
        states[: np.count_nonzero(times == face.since) - 1] = UNKNOWN  # its prelude
        if landing in landed:  # it only shows again, which tells nothing of how it came
            landing = None
        elif landing and face.last > landing.t:
            landed.add(landing)
        examples.append(Example(times, np.array([row for _, row in told], np.float32), states, landing))
    return examples


class _Truth:
    def __init__(self, recording: Recording) -> None:
        self._whereabouts, self._times = recording.whereabouts, [each.t for each in recording.whereabouts]
        backs = [true for true in recording.truth if true["type"] == "take_back"]
        self.landings = [
            Landing(
                true["t"],
                Card.parse(true["card"]),
                true["pile"],
                true["player"],
                true["type"] == "spit",
                min((b["t"] for b in backs if b["card"] == true["card"] and b["t"] > true["t"]), default=math.inf),
            )
            for true in recording.truth
            if true["type"] in _LANDINGS
        ]

    def cards_of(self, faces: list[Face]) -> dict[Face, Card | None]:
        """Which card each face is. A misread one counts only as a top that nothing has shown before."""
        cards = {}
        for face in faces:
            during = self._whereabouts[self._index(face.since) : self._index(face.last) + 1]
            there = {card for each in during for card in each.in_hand.union(*(pile[-_PEEPS:] for pile in each.piles))}
            cards[face] = face.card if face.card in there else None
        for face in (face for face in faces if cards[face] is None):
            pile = self._whereabouts[self._index(face.last)].piles[SIDES.index(face.side)]
            rivals = (other for other in faces if other.since <= face.last + BLINK_S)
            if pile and not any(cards[other] == pile[-1] for other in rivals):
                cards[face] = pile[-1]
        return cards

    def _index(self, t: float) -> int:
        return max(0, bisect_right(self._times, t) - 1)

    def landing_of(self, face: Face, card: Card | None) -> Landing | None:
        own = [each for each in self.landings if each.card == card and each.t < face.last + _BROUGHT_S]
        own = [each for each in own if each.left_t > face.since - 0.2]
        # With a deck each, or after a shuffle, a card can land twice.
        return min(own, key=lambda each: (each.t < face.since - 0.5, abs(each.t - face.since)), default=None)

    def state(self, card: Card | None, landing: Landing | None, t: float) -> int:
        now = self._whereabouts[self._index(t)]
        if card is None:
            return card_state.NOT_THERE
        if landing and t >= landing.left_t:
            return card_state.TAKEN_BACK
        if landing and t < landing.t:
            return card_state.HELD
        if pile := next((pile for pile in now.piles if card in pile), None):
            return card_state.ON_TOP if pile[-1] == card else card_state.BENEATH
        # A pile that is being squared up, or gathered, is in a hand.
        return UNKNOWN if landing or len(now.in_hand) > 2 * len(SIDES) else card_state.HELD
