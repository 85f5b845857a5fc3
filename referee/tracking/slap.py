"""Judging the slap at the end of a deal, and following who takes which pile."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from referee.games.events.event import Event
from referee.rules import SIDES, Player, Side, opponent, other_side
from referee.table.observation import Observation
from referee.tracking import gate
from referee.tracking.hands import GRIP_MM, OUT, Hands, HandTrack, Step
from referee.tracking.hypothesis import Hypothesis

_ARRIVED = 0.7
"""The share of the way to the piles at which hands are timed. Any further, and two hands run into one."""
_REST_S = 0.25
"""A hand that stays on a pile this long is not passing over it."""
_REACTION_S = 0.35
"""A hand that reaches a pile this soon after the last card was already on its way, with a card of its own."""
_LEAD_UNIT_S, _AIM_UNIT_MM = 0.01, 6.0
"""About how well a hand is timed and placed."""
_MISSED_LOOK_S = 0.1
_HOLDING_COVER, _PRESSING_COVER = 0.25, 0.7
"""A hand that covers less of a pile than this may be holding a card over it, or pressing down one that it brought."""
_TAKING_MM = 70.0


class Slap(NamedTuple):
    t: float
    player: Player | None
    """None when it is too close to call."""
    pile: Side


class _Arrival(NamedTuple):
    t: float
    earliest_t: float
    """A hand that was not seen on its way may have come this early."""
    hand_track: HandTrack


class SlapJudge:
    def __init__(self, hands: Hands, ended_t: float, hypothesis: Hypothesis) -> None:
        self._hands, self._ended_t, self._after_t = hands, ended_t, ended_t + _REACTION_S
        late = (act.card for act in hypothesis.story if act.t > ended_t)
        self._looks = dict.fromkeys((*hypothesis.position.a.faces(), *hypothesis.position.b.faces(), *late), 0)
        """How often each card that was not played in time has shown on a pile. Once may be a misreading."""
        self._brought_t = dict.fromkeys(SIDES, -math.inf)
        self._read_t = dict.fromkeys(SIDES, -math.inf)
        """When each pile last showed a card. A slap hides it, even if the hand is not found."""
        self.slap: Slap | None = None

    def update(self, seen: Observation) -> Slap | None:
        """Returns the slap at the look that decides it."""
        for side, pile in seen.piles.items():
            read = {detection.card for detection in pile.cards if detection.confidence > 0.85}
            self._read_t[side] = seen.t if read else self._read_t[side]
            for card in self._looks.keys() & read:
                self._looks[card] += 1
                self._brought_t[side] = seen.t if self._looks[card] == 2 else self._brought_t[side]
        arrivals = sorted(self._arrivals(), key=lambda arrival: arrival.t)
        if not arrivals or seen.t < arrivals[0].t + _REST_S:
            return None
        first, player = arrivals[0], arrivals[0].hand_track.player
        steps = first.hand_track.between(first.t, first.t + _REST_S)
        # From a low camera, fingertips are placed less well than the arm is.
        covered = [side for side, pile in seen.piles.items() if pile.under == player and pile.cover > _HOLDING_COVER]
        side = min(
            covered or seen.piles,
            key=lambda side: sum(math.dist(step.tip_mm, seen.piles[side].at_mm) for step in steps[-3:]),
        )
        brought = self._brought_t[side] > first.t - 0.1
        pile = seen.piles[side]
        hides_it = first.t - _REST_S < self._read_t[side] < seen.t - _REST_S / 2 and not pile.bare
        is_down = pile.cover > _PRESSING_COVER if brought else pile.cover > _HOLDING_COVER or hides_it
        if not is_down or self._hands.blind_s(self._ended_t, seen.t):
            self._after_t = first.t
            return None
        rival = min(
            (each for each in arrivals if each.hand_track.player != player), default=None, key=lambda each: each.t
        )
        # A last card may be timed late, and then the rival's slap would pass for a hand that was on its way.
        resting = [visit for each in SIDES for visit in self._hands.visits(opponent(player), each, seen.t, seen.t)]
        was_there = any(self._ended_t < visit.start < first.t - _MISSED_LOOK_S for visit in resting)
        was_hidden = any(self._ended_t + _REACTION_S < t < first.t - _MISSED_LOOK_S for t in self._read_t.values())
        here_mm, there_mm = (math.dist(steps[-1].tip_mm, seen.piles[each].at_mm) for each in (side, other_side(side)))
        is_sure = gate.passes(
            Event("slap", first.t, seen.t, player, pile=side),
            close=gate.doubt((rival.t - first.t) / _LEAD_UNIT_S) if rival else 0.0,
            rival_unseen=gate.doubt(max(0.0, rival.earliest_t - first.t) / _LEAD_UNIT_S) if rival else 0.0,
            lies_on_top=pile.under == player and any(visit.side == side for visit in resting),
            slapped_before=gate.doubt(0.0) * (was_there or was_hidden),
            other_pile=gate.doubt((there_mm - here_mm) / _AIM_UNIT_MM) * (1 - pile.cover),
        )
        self.slap = Slap(first.t, player if is_sure else None, side)
        return self.slap

    def _arrivals(self) -> Iterator[_Arrival]:
        for hand_track in self._hands.hand_tracks:
            start = hand_track.steps[0]
            if (
                start.t > self._after_t
                and start.t == hand_track.since
                and start.reach >= _ARRIVED
                and self._is_new(start)
            ):
                yield _Arrival(start.t, start.t - _MISSED_LOOK_S / 2, hand_track)
            from_the_row = start.t == hand_track.since
            for before, step in pairwise(hand_track.steps):
                from_the_row |= before.reach < OUT
                if from_the_row and before.reach < _ARRIVED <= step.reach:
                    from_the_row = False
                    t = before.t + (step.t - before.t) * (_ARRIVED - before.reach) / (step.reach - before.reach)
                    if t > self._after_t:
                        yield _Arrival(t, before.t if step.t - before.t > _MISSED_LOOK_S else t, hand_track)

    def _is_new(self, step: Step) -> bool:
        """Where two hands overlap, one that was there already can be found afresh."""
        before = (
            each
            for hand_track in self._hands.hand_tracks
            for each in hand_track.between(step.t - _REST_S, step.t - 0.01)
        )
        return not any(
            each.reach >= _ARRIVED
            and each.t < self._after_t + _REST_S
            and math.dist(each.tip_mm, step.tip_mm) < GRIP_MM
            for each in before
        )


class Takings:
    """Whoever is last alone at a pile before it has gone takes it."""

    def __init__(self) -> None:
        self._last_hand: dict[Side, tuple[float, Player]] = {}
        self._takers: dict[Side, Player] = {}

    def update(self, seen: Observation) -> None:
        for side, pile in seen.piles.items():
            near = {hand.player for hand in seen.hands if math.dist(hand.tip_mm, pile.at_mm) < _TAKING_MM}
            holder = near.pop() if len(near) == 1 else pile.under if pile.cover > 0.25 else None
            if holder and not pile.bare:
                self._last_hand[side] = (seen.t, holder)
            if pile.bare and side in self._last_hand and seen.t - self._last_hand[side][0] < 1.0:
                self._takers.setdefault(side, self._last_hand[side][1])

    def takers(self, both_seen: bool = False) -> dict[Side, Player] | None:
        """Who was seen to take each pile. One pile taken settles the other, unless `both_seen` is asked for."""
        if len(self._takers) == 2:
            return dict(self._takers) if len(set(self._takers.values())) == 2 else None
        if both_seen or not self._takers:
            return None
        ((side, player),) = self._takers.items()
        return {side: player, other_side(side): opponent(player)}

    def taker(self, side: Side) -> Player | None:
        return self._takers.get(side)
