"""Turning what is believed of each face over the piles into clues: when it landed, and that it is still on top."""

import math
from collections.abc import Callable, Iterable, Sequence

from referee.observation import Observation, Sight
from referee.rules import SIDES, Card, Side
from referee.tracking import odds
from referee.tracking.card_state import BENEATH, ON_TOP, shipped_model
from referee.tracking.clues import Clue, Readings, Spot
from referee.tracking.costs import COSTS
from referee.tracking.cues import Cues
from referee.tracking.faces import CARD_MM, FOLLOWED_S, Face
from referee.tracking.odds import log_odds
from referee.tracking.track import AGAIN_S, BLINK_S, MEMORY_S, PLAINLY, SURE, Track

_MAY_BE_LAID = 0.1
_BESIDE_MM = 45.0
"""Two cards whose middles are this far apart can both look uncovered."""


class Landings:
    def __init__(self, showing: dict[Spot, Track], last_in_rows: Callable[[], dict[Card, float]]) -> None:
        """It enters the top of each pile in `showing`."""
        self._showing, self._last_in_rows = showing, last_in_rows
        self._cues, self._model = Cues(), shipped_model()
        self._faces = self._cues.faces
        self._only_studied: list[Face] = []
        """Cards that only a second look found."""

    @property
    def faces(self) -> list[Face]:
        return self._faces.recent + self._only_studied

    def laid_on(self, side: Side) -> list[Face]:
        return [face for face in self._faces.on(side) if face.weight > 0]

    def update(self, seen: Observation, readings: Readings) -> list[Clue]:
        followed = dict(self._cues.update(seen))
        if followed:
            self._model.update([face.belief for face in followed], list(followed.values()), seen.t)
        clues: list[Clue] = []
        for face in followed:
            clues += _slip_under(face, followed)
            face.weight = log_odds(face.belief.laid)
            if face.last == seen.t:
                readings.add(face.chances, face)
            clues += [*self._arrival(face, seen), *self._still_on_top(face, seen)]
        return clues

    def add_study(self, side: Side, sights: Sequence[Sight], seen: Observation, readings: Readings) -> list[Clue]:
        """Take in a second look at a pile: better readings of the cards that were seen, and any that were not."""
        clues = []
        for sight in sights:
            t = sight.read_t
            then = (face for face in self._faces.on(side) if face.since <= t + BLINK_S and face.last >= t - AGAIN_S)
            if face := next((face for face in then if face.card == sight.card or face.matches(sight)), None):
                face.read(sight)
                readings.add(face.chances, face)
                clues += face.revise_clue()
                continue
            if any(_was_arriving(face, sight) for face in self._faces.on(side)):
                continue  # in flight a card is blurred, and often misread
            missed = Face.first_seen(sight, side, t)
            missed.weight = odds.STUDIED * sight.confidence * sight.on_top
            readings.add(missed.chances, side)
            self._only_studied = [*(each for each in self._only_studied if t - each.last < MEMORY_S), missed]
            clues.append(self._place(Clue(t, "face", side, missed.weight, missed.chances), missed, seen))
        return clues

    def _arrival(self, face: Face, seen: Observation) -> list[Clue]:
        """A card that is plainly held gives a clue too, against any account that has it on the pile."""
        may_be_laid, clue = face.belief.laid > _MAY_BE_LAID, face.clue
        t = face.belief.landed_t if may_be_laid else face.last
        if clue is None:
            if not (may_be_laid or (face.confidence > PLAINLY and face.last - face.since > BLINK_S)):
                return []
            clue = face.clue = Clue(t, "face", face.side, face.weight, face.chances)
        else:
            is_past = clue.is_settled or (clue.weight > 0 and clue.t < seen.t - FOLLOWED_S)
            if is_past or not (face.revise_clue() or _is_stale(clue, face, t)):
                return []
        clue.t, clue.spot, clue.weight = t, face.side, face.weight
        clue.moved = any(other.card == face.card and other.since < face.since for other in self.laid_on(face.side))
        clue.in_rows = self._last_in_rows()
        return [self._place(clue, face, seen)]

    def _still_on_top(self, face: Face, seen: Observation) -> list[Clue]:
        t, weight, shown = seen.t, log_odds(face.belief.chances[ON_TOP]), self._showing.get(face.side)
        if face.last < t or weight < 0 or face.clue is None:
            return []
        if not face.told_t:  # its arrival says as much
            face.told_t, self._showing[face.side] = t, face
        if t - face.told_t < AGAIN_S and (shown is face or not shown or shown.last > t - BLINK_S):
            return []
        clue = Clue(t, "face", face.side, min(weight, odds.AGAIN), face.chances, is_repeat=True)
        lain_s = t - face.belief.landed_t
        clue.is_echo, clue.lain_s = face.confidence < SURE, lain_s * (lain_s < FOLLOWED_S)
        self._place(clue, face, seen)
        clue.after, clue.in_rows = max(clue.after, face.told_t), self._last_in_rows()
        # A card that lay beside this one would show too.
        others = [other for other in self.faces if other.card and other.last > t - AGAIN_S and other is not face]
        clue.beside = frozenset(
            each.card for each in others if each.card and (each.last == t or each.card in clue.beside)
        )
        face.told_t, self._showing[face.side] = t, face
        return [clue]

    def _place(self, clue: Clue, face: Face, seen: Observation) -> Clue:
        """Fill in who brought a face, and how it lies among the others."""
        at_mm, others = face.latest.at_mm, [other for other in self.faces if other is not face and other.weight > 0]
        before = (other for other in others if other.side == face.side and other.since < clue.t)
        clue.after = max((min(other.last, clue.t) for other in before), default=-math.inf)
        clue.off_pile = _off_pile({side: math.dist(at_mm, pile.at_mm) for side, pile in seen.piles.items()}, face.side)
        clue.beside = frozenset(
            other.card for other in others if other.card and math.dist(other.latest.at_mm, at_mm) > _BESIDE_MM
        )
        clue.of_a, clue.spat = face.belief.of_a, face.belief.spat
        return clue


def _was_arriving(face: Face, sight: Sight) -> bool:
    is_then = face.since - BLINK_S / 3 < sight.read_t < min(face.last, face.belief.landed_t + BLINK_S / 3)
    return is_then and face.weight > 0 and math.dist(face.latest.at_mm, sight.at_mm) < CARD_MM


def _slip_under(face: Face, others: Iterable[Face]) -> list[Clue]:
    """Of two cards that land together, the one that lies beneath came first, however they were timed."""
    belief, clue = face.belief, face.clue
    if clue is None or clue.is_settled or belief.chances[BENEATH] < 0.5:
        return []
    for top in (other for other in others if other.side == face.side and other.belief.chances[ON_TOP] > 0.5):
        if top.clue and -BLINK_S < belief.landed_t - top.clue.t < BLINK_S:
            belief.landed_t = min(belief.landed_t, top.clue.t - BLINK_S / 10)
            if clue.t >= top.clue.t:
                clue.t = belief.landed_t
                return [clue]
    return []


def _is_stale(clue: Clue, face: Face, t: float) -> bool:
    came = abs(face.belief.of_a - clue.of_a) + abs(face.belief.spat - clue.spat)
    return came > 2 * odds.NEWS or abs(t - clue.t) > (BLINK_S / 3 if face.weight > 0 else BLINK_S)


def _off_pile(away_mm: dict[Side, float], nearest: Side) -> dict[Side, float]:
    """The cost of a card being on each pile that it is near."""
    least_mm = min(away_mm.values())
    costs = {side: max(0.0, mm - odds.ON_PILE_MM) * COSTS.off_pile_per_mm for side, mm in away_mm.items()}
    near = (side for side in SIDES if side == nearest or costs[side] < COSTS.misplace)
    return {side: costs[side] + COSTS.further_pile_per_mm * (away_mm[side] - least_mm) for side in near}
