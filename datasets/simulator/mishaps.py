"""What goes wrong at a real table, and is nobody's move."""

from math import tau

from datasets.simulator import motions
from datasets.simulator.limb import Limb
from datasets.simulator.match import Match, Mishap
from datasets.simulator.scene import AWAY_MM, MUG_RADIUS_MM, Stroke
from datasets.simulator.stage import Act, shoved
from referee.rules import PLAYERS, SIDES, Side

_COVERED_S = 10.0
_CAMERA_S = {"lights": (0.3, 0.6), "dropped_frames": (0.2, 0.9), "bump": (0.25, 0.5)}
_ONCE_A_GAME = ("joined", "redeal")


class Trouble:
    """The mishaps of one deal, drawn before it is dealt."""

    def __init__(self, match: Match, first_deal: bool) -> None:
        self.match, rng, style = match, match.rng, match.style
        spent = {mishap.kind for mishap in match.mishaps if mishap.kind in _ONCE_A_GAME}
        spent |= set() if first_deal else {"joined"}
        kinds = [kind for kind in style.mishap_kinds if kind not in spent and match.stage.chance(style.mishaps)]
        self.lasting = [kind for kind in kinds if kind in ("drift", "fanned")]
        self._due = sorted((rng.uniform(4, 35), kind) for kind in kinds if kind not in self.lasting)
        match.stray_due = False
        match.pile_mm = {side: match.layout.homes[side] for side in SIDES}
        match.fan_mm = (rng.uniform(-2, 2), rng.choice((-1, 1)) * rng.uniform(5, 8)) if "fanned" in kinds else (0, 0)
        outward = {"left": -1, "right": 1}
        drifts = {side: (outward[side] * rng.uniform(0.5, 2), rng.uniform(-1, 1)) for side in SIDES}
        match.drift_mm = drifts if "drift" in kinds else {}

    def brew(self, dealt_s: float) -> Act:
        """Runs beside the players, and makes each mishap happen when its time has come."""
        match = self.match
        while self._due and not match.stopped:
            if match.stage.t - dealt_s >= self._due[0][0] and self._could_happen():
                yield from self._happen(self._due.pop(0)[1])
            yield 0.2

    def _could_happen(self) -> bool:
        match = self.match
        spare_hands = not any(person.other_hand in match.busy for person in match.people.values())
        return spare_hands and match.undisturbed and not match.judge.stuck

    def _happen(self, kind: str) -> Act:
        match, rng, start_s = self.match, self.match.rng, self.match.stage.t
        if kind == "stray":
            match.stray_due = True
        elif kind == "joined":
            match.mishaps.append(Mishap(kind, start_s, start_s))
        elif kind in _CAMERA_S:
            match.mishaps.append(Mishap(kind, start_s, start_s + rng.uniform(*_CAMERA_S[kind])))
        elif kind == "redeal":
            match.halt = "redeal"
        else:
            hand, side = match.people[rng.choice(PLAYERS)].other_hand, rng.choice(list(match.judge.deal.tops))
            match.busy.add(hand)
            match.closed.add(side)
            hand.layer = start_s
            acts = {"arm": _arm, "mug": _mug, "squared": motions.square_up, "knocked": _knock}
            yield from acts[kind](match, hand, side)
            yield hand.rest()
            match.closed.discard(side)
            match.busy.discard(hand)
            match.mishaps.append(Mishap(kind, start_s, match.stage.t))


def _arm(match: Match, hand: Limb, side: Side) -> Act:
    yield hand.reach(match.pile_mm[side], 0.7, hides=match.rng.uniform(1.1, 1.4))
    yield _COVERED_S


def _mug(match: Match, hand: Limb, side: Side) -> Act:
    stage, (x, y) = match.stage, match.pile_mm[side]
    near = 1 if hand.rest_mm[1] > 0 else -1
    away, there = (x, near * AWAY_MM), (x + match.rng.uniform(-8, 8), y + match.rng.uniform(-8, 8))
    handle_mm = near * MUG_RADIUS_MM / 2

    yield hand.go((away[0], away[1] + handle_mm), 0.5)
    stage.script.mug.add(stage.t, Stroke(stage.t, 1.0, away, there))
    yield hand.go((there[0], there[1] + handle_mm), 1.0)
    yield hand.rest() + _COVERED_S - 1
    yield hand.go((there[0], there[1] + handle_mm), 0.6)
    stage.script.mug.add(stage.t, Stroke(stage.t, 1.0, there, away))
    yield hand.go((away[0], away[1] + handle_mm), 1.0)
    stage.script.mug.add(stage.t, None)


def _knock(match: Match, hand: Limb, side: Side) -> Act:
    """The pile stays where its top card ends."""
    rng, (x, y) = match.rng, match.pile_mm[side]
    yield hand.reach((x, y), 1.3, hides=0.3)
    hand.pick(side, len(match.stage.stack(side)))
    heading, far_mm = rng.uniform(-0.1, 0.1) * tau + (tau / 2 if side == "left" else 0), rng.uniform(18, 34)
    yield hand.carry(shoved(hand.cards, heading, far_mm, rng), 1.5, slide=True)
    match.pile_mm[side] = hand.cards[-1].at_mm
    hand.drop(side)
