"""A beam search over hypotheses of a deal.

Evidence is explained in the order in which it came. The last few seconds stay open: when some is revised there,
or a second look adds more, the search runs again from that point.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from referee.rules import Rules
from referee.tracking import odds, pile_evidence, row_evidence
from referee.tracking.evidence import Evidence
from referee.tracking.hypothesis import Act, Bound, Hypothesis
from referee.tracking.moves import Moves

Change: TypeAlias = Callable[[Hypothesis], Hypothesis | None]

LAG_S = 4.0
_WIDE_S = 0.7
_STORY_S = 10.0
_TICK_S = 0.33
_OUTAGE_S = 1.5


class Search:
    def __init__(self, moves: Moves, start: Hypothesis, t: float) -> None:
        self._moves = moves
        self._open_evidence: list[Evidence] = []
        self._beams = [[start]]
        """The hypotheses before each piece of open evidence, likeliest first, and after the last."""
        self._tick_t = t
        self._settled_t = self._wide_until = -math.inf
        self.corrections: list[tuple[float, Change]] = []
        """What the players have put right, and when."""

    @property
    def rules(self) -> Rules:
        return self._moves.rules

    @property
    def hypotheses(self) -> list[Hypothesis]:
        return self._beams[-1]

    @property
    def best(self) -> Hypothesis:
        """The likeliest hypothesis that has not given up."""
        return next((hypothesis for hypothesis in self.hypotheses if hypothesis.lost_t is None), self.hypotheses[0])

    @property
    def counted(self) -> Hypothesis:
        """The best hypothesis, with its counts in doubt unless the others have as many cards on each pile."""
        best = self.best
        agreed = self.share(lambda each: _pile_sizes(each) == _pile_sizes(best), with_lost=True) > odds.CALL_SHARE
        return best if agreed or best.doubt else best.doubted()

    def update(self, new_evidence: Iterable[Evidence], t: float) -> bool:
        """Take in new and revised evidence, and say whether there was any."""
        new_evidence = list(new_evidence)
        if t - self._tick_t >= _TICK_S:
            new_evidence.insert(
                0,
                Evidence(
                    t, "time", weight=t - self._tick_t, after=t - 3.0, reaching=self._moves.hands.reaching(self._tick_t)
                ),
            )
            self._tick_t = t
        for evidence in new_evidence:
            if evidence in self._open_evidence:
                del self._beams[self._open_evidence.index(evidence) + 1 :]
                self._open_evidence.remove(evidence)
        for evidence in dict.fromkeys(new_evidence):
            evidence.t = max(evidence.t, self._settled_t)
            index = bisect_right(self._open_evidence, evidence.t, key=lambda each: each.t)
            self._open_evidence.insert(index, evidence)
            del self._beams[index + 1 :]
        for evidence in self._open_evidence[len(self._beams) - 1 :]:
            self._beams.append(self._step(self._beams[-1], evidence))
        while self._open_evidence and self._open_evidence[0].t < t - LAG_S:
            self._settled_t = self._open_evidence.pop(0).t
            del self._beams[0]
        return bool(new_evidence)

    @property
    def _width(self) -> tuple[float, int]:
        return odds.WIDE_BEAM if self._tick_t < self._wide_until else odds.BEAM

    def think_twice(self, since: float, t: float) -> None:
        """Before a call, search again with a wide beam: a narrow one drops the hypotheses that excuse a player."""
        if self._tick_t >= self._wide_until:
            del self._beams[bisect_right(self._open_evidence, since, key=lambda each: each.t) + 1 :]
        self._wide_until = t + _WIDE_S
        self.update((), t)

    def settle(self, change: Change, is_correction: bool = True) -> None:
        """Apply something that cannot be wrong, such as a player's correction, to every hypothesis that allows it."""
        if is_correction:
            self.corrections.append((self._tick_t, change))
        changed = [hypothesis for each in self.hypotheses if each.lost_t is None and (hypothesis := change(each))]
        for evidence in self._open_evidence:
            evidence.is_settled = evidence.weight > 0
        self._settled_t = self._open_evidence[-1].t if self._open_evidence else self._settled_t
        self._open_evidence, self._beams = [], [_merged(changed, math.inf) if changed else self.hypotheses]

    def share(self, holds: Callable[[Hypothesis], float], with_lost: bool = False) -> float:
        """The share of all the weight that lies on hypotheses for which something holds."""
        least = self.hypotheses[0].cost
        weights = [math.exp(least - hypothesis.cost) for hypothesis in self.hypotheses]
        agreeing = zip(weights, self.hypotheses, strict=True)
        return sum(
            weight * holds(each) for weight, each in agreeing if weight > 1e-3 and (with_lost or each.lost_t is None)
        ) / sum(weights)

    def support(self, act: Act, exactly: bool) -> float:
        return self.share(lambda hypothesis: _share_in(hypothesis, act, exactly))

    def _step(self, beam: list[Hypothesis], evidence: Evidence) -> list[Hypothesis]:
        following = [hypothesis for hypothesis in beam if hypothesis.lost_t is None]
        found: list[Hypothesis] = []
        most_cost, most_hypotheses = self._width
        limit, agreed = Bound(), evidence.shows != "time"
        for hypothesis in following:
            agrees = self.agrees(hypothesis, evidence)
            agreed &= agrees
            for each in (
                (hypothesis,)
                if agrees
                else self._explain(hypothesis, evidence, limit)
                if hypothesis.cost < limit.cost
                else ()
            ):
                if each.cost <= limit.cost:
                    found.append(each)
                    limit.cost = min(limit.cost, each.cost + most_cost)
        lost = [each.plus(_lost_cost(each, evidence)) for each in beam if each.lost_t is not None]
        if agreed and not lost:
            return beam
        if following and not agreed:
            outage = evidence.shows == "time" and evidence.weight > _OUTAGE_S
            lost.append(following[0].plus(odds.LOST_IN_OUTAGE if outage else odds.LOST)._replace(lost_t=evidence.t))
        kept = _merged(found, most_cost)[:most_hypotheses]
        given_up = min(lost, key=lambda each: each.cost, default=None)
        if given_up and (not kept or given_up.cost < kept[0].cost + 2 * odds.LOST):
            kept.insert(bisect_right(kept, given_up.cost, key=lambda each: each.cost), given_up)
        return kept

    def agrees(self, hypothesis: Hypothesis, evidence: Evidence) -> bool:
        if evidence.shows == "time":
            position, story = hypothesis.position, hypothesis.story
            is_waiting = position.a.in_hand or position.b.in_hand or hypothesis.owes_spit(evidence.t)
            return not (is_waiting or (story and story[0].t < evidence.t - _STORY_S))
        if isinstance(evidence.spot, str):
            return pile_evidence.agrees(self._moves, hypothesis, evidence, evidence.spot)
        return row_evidence.agrees(self._moves, hypothesis, evidence, *evidence.spot)

    def _explain(self, hypothesis: Hypothesis, evidence: Evidence, limit: Bound) -> Iterator[Hypothesis]:
        if evidence.shows == "time":
            recent = tuple(act for act in hypothesis.story if act.t >= evidence.t - _STORY_S)
            return pile_evidence.pass_time(self._moves, hypothesis._replace(story=recent), evidence)
        if isinstance(evidence.spot, str):
            return pile_evidence.explain(self._moves, hypothesis, evidence, limit)
        return row_evidence.explain(self._moves, hypothesis, evidence, *evidence.spot, limit)


def _lost_cost(hypothesis: Hypothesis, evidence: Evidence) -> float:
    """With no rows to lose track of, cards that keep coming to the piles show that the game goes on."""
    is_landing = evidence.shows == "face" and evidence.weight > odds.AGAIN and not hypothesis.position.has_both_rows
    return odds.LOST_PER_EVIDENCE * min(1.0, evidence.weight / odds.AGAIN) + odds.MOST_IN_ROW * is_landing


def _merged(hypotheses: list[Hypothesis], most_cost: float) -> list[Hypothesis]:
    """The likeliest, in order. Those that come to show the same cards add their weights, with the likelier story."""
    hypotheses.sort(key=lambda hypothesis: hypothesis.cost)
    by_position: dict[object, Hypothesis] = {}
    for hypothesis in hypotheses:
        if hypothesis.cost > hypotheses[0].cost + most_cost:
            break
        a, b, left, right, to_spit = hypothesis.position
        showing = a.face_up, b.face_up, a.in_hand, b.in_hand, left and left[-1][::2], right and right[-1][::2], to_spit
        first = by_position.setdefault(showing, hypothesis)
        if first is hypothesis or (ratio := math.exp(first.cost - hypothesis.cost)) < 1e-3:
            continue
        story = first.story
        if story != hypothesis.story:
            story = tuple(
                act._replace(
                    share=(act.share + ratio * _share_in(hypothesis, act, act.reason is not None)) / (1 + ratio)
                )
                for act in story
            )
        unsure = ratio > 0.2 and _pile_sizes(first) != _pile_sizes(hypothesis)
        by_position[showing] = first.plus(-math.log1p(ratio))._replace(story=story, doubt=max(first.doubt, int(unsure)))
    return sorted(by_position.values(), key=lambda hypothesis: hypothesis.cost)


def _pile_sizes(hypothesis: Hypothesis) -> tuple[int, ...]:
    """And the size of each hand, where no row shows whose a card was."""
    a, b, left, right, _ = hypothesis.position
    return len(left), len(right), *(row.spit_cards for row in (a, b) if not row.is_seen)


def _share_in(hypothesis: Hypothesis, act: Act, exactly: bool) -> float:
    return max(
        (each.share for each in hypothesis.story if each.card == act.card and each.is_like(act, exactly)), default=0.0
    )
