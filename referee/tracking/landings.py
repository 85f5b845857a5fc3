"""Turning what is believed of each face over the piles into evidence: when it landed, and that it is still on top."""

import math
from collections.abc import Callable, Iterable, Sequence

from referee.rules import SIDES, Card, Side
from referee.table.observation import Observation, TableDetection
from referee.tracking import odds
from referee.tracking.card_state import BENEATH, ON_TOP, TAKEN_BACK, shipped_model
from referee.tracking.card_track import AGAIN_S, BLINK_S, MEMORY_S, PLAINLY, SURE, CardTrack
from referee.tracking.costs import COSTS
from referee.tracking.cues import Cues
from referee.tracking.evidence import Evidence, Readings, Spot
from referee.tracking.faces import CARD_MM, FOLLOWED_S, Face
from referee.tracking.odds import log_odds

_MAY_BE_LAID = 0.1
_BESIDE_MM = 45.0
"""Two cards whose middles are this far apart can both look uncovered."""


class Landings:
    def __init__(self, showing: dict[Spot, CardTrack], last_in_rows: Callable[[], dict[Card, float]]) -> None:
        """It enters the top of each pile in `showing`."""
        self._showing, self._last_in_rows = showing, last_in_rows
        self._cues, self._model = Cues(), shipped_model()
        self._faces = self._cues.faces
        self._only_refined: list[Face] = []
        """Cards that only a second look found."""

    @property
    def faces(self) -> list[Face]:
        return self._faces.recent + self._only_refined

    def laid_on(self, side: Side) -> list[Face]:
        return [face for face in self._faces.on(side) if face.weight > 0]

    def update(self, seen: Observation, readings: Readings) -> list[Evidence]:
        followed = dict(self._cues.update(seen))
        if followed:
            self._model.update([face.belief for face in followed], list(followed.values()), seen.t)
        new_evidence: list[Evidence] = []
        for face in followed:
            new_evidence += _slip_under(face, followed)
            face.weight = log_odds(face.belief.laid)
            if face.last == seen.t:
                readings.add(face.chances, face)
            new_evidence += [*self._arrival(face, seen), *self._still_on_top(face, seen)]
        return new_evidence

    def add_refinement(
        self, side: Side, detections: Sequence[TableDetection], seen: Observation, readings: Readings
    ) -> list[Evidence]:
        """Take in a second look at a pile: better readings of the cards that were seen, and any that were not."""
        new_evidence = []
        for detection in detections:
            t = detection.read_t
            then = (face for face in self._faces.on(side) if face.since <= t + BLINK_S and face.last >= t - AGAIN_S)
            if face := next((face for face in then if face.card == detection.card or face.matches(detection)), None):
                face.read(detection)
                readings.add(face.chances, face)
                new_evidence += face.revise_evidence()
                continue
            if any(_was_arriving(face, detection) for face in self._faces.on(side)):
                continue  # in flight a card is blurred, and often misread
            missed = Face.first_seen(detection, side, t)
            missed.weight = odds.REFINED * detection.confidence * detection.on_top
            readings.add(missed.chances, side)
            self._only_refined = [*(each for each in self._only_refined if t - each.last < MEMORY_S), missed]
            new_evidence.append(self._place(Evidence(t, "face", side, missed.weight, missed.chances), missed, seen))
        return new_evidence

    def _arrival(self, face: Face, seen: Observation) -> list[Evidence]:
        """A card that is plainly held gives evidence too, against any hypothesis that has it on the pile."""
        may_be_laid, evidence = face.belief.laid > _MAY_BE_LAID, face.evidence
        t = face.belief.landed_t if may_be_laid else face.last
        if evidence is None:
            if not (may_be_laid or (face.confidence > PLAINLY and face.last - face.since > BLINK_S)):
                return []
            evidence = face.evidence = Evidence(t, "face", face.side, face.weight, face.chances)
        else:
            is_past = evidence.is_settled or (evidence.weight > 0 and evidence.t < seen.t - FOLLOWED_S)
            if is_past or not (face.revise_evidence() or _is_stale(evidence, face, t)):
                return []
        evidence.t, evidence.spot, evidence.weight = t, face.side, face.weight
        evidence.moved = any(other.card == face.card and other.since < face.since for other in self.laid_on(face.side))
        evidence.in_rows = self._last_in_rows()
        return [self._place(evidence, face, seen)]

    def _still_on_top(self, face: Face, seen: Observation) -> list[Evidence]:
        t, weight, shown = seen.t, log_odds(face.belief.chances[ON_TOP]), self._showing.get(face.side)
        was_covered = shown is not None and shown.since > face.since
        if face.last < t or weight < odds.GLIMPSE * was_covered or face.evidence is None:
            return []
        if not (face.told_t or was_covered):  # its arrival says as much
            face.told_t, self._showing[face.side] = t, face
        if t - face.told_t < AGAIN_S and (shown is face or not shown or shown.last > t - BLINK_S):
            return []
        evidence = Evidence(t, "face", face.side, min(weight, odds.AGAIN), face.chances, is_repeat=True)
        lain_s = t - face.belief.landed_t
        evidence.is_echo, evidence.lain_s = face.confidence < SURE, lain_s * (lain_s < FOLLOWED_S)
        self._place(evidence, face, seen)
        evidence.after, evidence.in_rows = max(evidence.after, face.told_t), self._last_in_rows()
        # A card that lay beside this one would show too.
        lying = (other for other in self.faces if other.belief.chances[TAKEN_BACK] < 0.5 and other is not face)
        others = [other for other in lying if other.card and other.last > t - AGAIN_S]
        evidence.beside = frozenset(
            each.card for each in others if each.card and (each.last == t or each.card in evidence.beside)
        )
        face.told_t, self._showing[face.side] = t, face
        return [evidence]

    def _place(self, evidence: Evidence, face: Face, seen: Observation) -> Evidence:
        """Fill in who brought a face, and how it lies among the others."""
        at_mm, others = face.latest.at_mm, [other for other in self.faces if other is not face and other.weight > 0]
        before = (other for other in others if other.side == face.side and other.since < evidence.t)
        evidence.after = max((min(other.last, evidence.t) for other in before), default=-math.inf)
        evidence.off_pile = _off_pile(
            {side: math.dist(at_mm, pile.at_mm) for side, pile in seen.piles.items()}, face.side
        )
        evidence.beside = frozenset(
            other.card for other in others if other.card and math.dist(other.latest.at_mm, at_mm) > _BESIDE_MM
        )
        evidence.of_a, evidence.spat = face.belief.of_a, face.belief.spat
        return evidence


def _was_arriving(face: Face, detection: TableDetection) -> bool:
    is_then = face.since - BLINK_S / 3 < detection.read_t < min(face.last, face.belief.landed_t + BLINK_S / 3)
    return is_then and face.weight > 0 and math.dist(face.latest.at_mm, detection.at_mm) < CARD_MM


def _slip_under(face: Face, others: Iterable[Face]) -> list[Evidence]:
    """Of two cards that land together, the one that lies beneath came first, however they were timed."""
    belief, evidence = face.belief, face.evidence
    if evidence is None or evidence.is_settled or belief.chances[BENEATH] < 0.5:
        return []
    for top in (other for other in others if other.side == face.side and other.belief.chances[ON_TOP] > 0.5):
        if top.evidence and -BLINK_S < belief.landed_t - top.evidence.t < BLINK_S:
            belief.landed_t = min(belief.landed_t, top.evidence.t - BLINK_S / 10)
            if evidence.t >= top.evidence.t:
                evidence.t = belief.landed_t
                return [evidence]
    return []


def _is_stale(evidence: Evidence, face: Face, t: float) -> bool:
    came = abs(face.belief.of_a - evidence.of_a) + abs(face.belief.spat - evidence.spat)
    return came > 2 * odds.NEWS or abs(t - evidence.t) > (BLINK_S / 3 if face.weight > 0 else BLINK_S)


def _off_pile(away_mm: dict[Side, float], nearest: Side) -> dict[Side, float]:
    """The cost of a card being on each pile that it is near."""
    least_mm = min(away_mm.values())
    costs = {side: max(0.0, mm - odds.ON_PILE_MM) * COSTS.off_pile_per_mm for side, mm in away_mm.items()}
    near = (side for side in SIDES if side == nearest or costs[side] < COSTS.misplace)
    return {side: costs[side] + COSTS.further_pile_per_mm * (away_mm[side] - least_mm) for side in near}
