"""A beam search over accounts of a deal.

Clues are explained in the order in which they happened. The last few seconds stay open: when a clue there is revised,
or a second look adds one, the search runs again from that point.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from referee.rules import Rules
from referee.tracking import odds, pile_clues, row_clues
from referee.tracking.account import Account, Act, Bound
from referee.tracking.clues import Clue
from referee.tracking.moves import Moves

Change: TypeAlias = Callable[[Account], Account | None]

LAG_S = 4.0
_WIDE_S = 0.7
_STORY_S = 10.0
_TICK_S = 0.33
_OUTAGE_S = 1.5


class Search:
    def __init__(self, moves: Moves, start: Account, t: float) -> None:
        self._moves = moves
        self._clues: list[Clue] = []
        self._beams = [[start]]
        """The accounts before each open clue, likeliest first, and after the last."""
        self._tick_t = t
        self._settled_t = self._wide_until = -math.inf
        self.corrections: list[tuple[float, Change]] = []
        """What the players have put right, and when."""

    @property
    def rules(self) -> Rules:
        return self._moves.rules

    @property
    def accounts(self) -> list[Account]:
        return self._beams[-1]

    @property
    def best(self) -> Account:
        """The likeliest account that has not given up."""
        return next((account for account in self.accounts if account.lost_t is None), self.accounts[0])

    @property
    def counted(self) -> Account:
        """The best account, with its counts in doubt unless the others have as many cards on each pile."""
        best = self.best
        agreed = self.share(lambda each: _pile_sizes(each) == _pile_sizes(best), with_lost=True) > odds.CALL_SHARE
        return best if agreed or best.doubt else best.doubted()

    def update(self, clues: Iterable[Clue], t: float) -> bool:
        """Take in new and revised clues, and say whether there were any."""
        clues = list(clues)
        if t - self._tick_t >= _TICK_S:
            clues.insert(
                0,
                Clue(
                    t, "time", weight=t - self._tick_t, after=t - 3.0, reaching=self._moves.hands.reaching(self._tick_t)
                ),
            )
            self._tick_t = t
        for clue in clues:
            if clue in self._clues:
                del self._beams[self._clues.index(clue) + 1 :]
                self._clues.remove(clue)
        for clue in dict.fromkeys(clues):
            clue.t = max(clue.t, self._settled_t)
            index = bisect_right(self._clues, clue.t, key=lambda each: each.t)
            self._clues.insert(index, clue)
            del self._beams[index + 1 :]
        for clue in self._clues[len(self._beams) - 1 :]:
            self._beams.append(self._step(self._beams[-1], clue))
        while self._clues and self._clues[0].t < t - LAG_S:
            self._settled_t = self._clues.pop(0).t
            del self._beams[0]
        return bool(clues)

    @property
    def _width(self) -> tuple[float, int]:
        return odds.WIDE_BEAM if self._tick_t < self._wide_until else odds.BEAM

    def think_twice(self, since: float, t: float) -> None:
        """Before a call, search again with a wide beam: a narrow one drops the accounts that excuse a player."""
        if self._tick_t >= self._wide_until:
            del self._beams[bisect_right(self._clues, since, key=lambda each: each.t) + 1 :]
        self._wide_until = t + _WIDE_S
        self.update((), t)

    def settle(self, change: Change, is_correction: bool = True) -> None:
        """Apply something that cannot be wrong, such as a player's correction, to every account that allows it."""
        if is_correction:
            self.corrections.append((self._tick_t, change))
        changed = [account for each in self.accounts if each.lost_t is None and (account := change(each))]
        for clue in self._clues:
            clue.is_settled = clue.weight > 0
        self._settled_t = self._clues[-1].t if self._clues else self._settled_t
        self._clues, self._beams = [], [_merged(changed, math.inf) if changed else self.accounts]

    def share(self, holds: Callable[[Account], float], with_lost: bool = False) -> float:
        """The share of all the weight that lies on accounts for which something holds."""
        least = self.accounts[0].cost
        weights = [math.exp(least - account.cost) for account in self.accounts]
        agreeing = zip(weights, self.accounts, strict=True)
        return sum(
            weight * holds(each) for weight, each in agreeing if weight > 1e-3 and (with_lost or each.lost_t is None)
        ) / sum(weights)

    def support(self, act: Act, exactly: bool) -> float:
        return self.share(lambda account: _share_in(account, act, exactly))

    def _step(self, beam: list[Account], clue: Clue) -> list[Account]:
        following = [account for account in beam if account.lost_t is None]
        found: list[Account] = []
        most_cost, most_accounts = self._width
        limit, agreed = Bound(), clue.shows != "time"
        for account in following:
            agrees = self.agrees(account, clue)
            agreed &= agrees
            for each in (
                (account,) if agrees else self._explain(account, clue, limit) if account.cost < limit.cost else ()
            ):
                if each.cost <= limit.cost:
                    found.append(each)
                    limit.cost = min(limit.cost, each.cost + most_cost)
        lost = [each.plus(_lost_cost(each, clue)) for each in beam if each.lost_t is not None]
        if agreed and not lost:
            return beam
        if following and not agreed:
            outage = clue.shows == "time" and clue.weight > _OUTAGE_S
            lost.append(following[0].plus(odds.LOST_IN_OUTAGE if outage else odds.LOST)._replace(lost_t=clue.t))
        kept = _merged(found, most_cost)[:most_accounts]
        given_up = min(lost, key=lambda each: each.cost, default=None)
        if given_up and (not kept or given_up.cost < kept[0].cost + 2 * odds.LOST):
            kept.insert(bisect_right(kept, given_up.cost, key=lambda each: each.cost), given_up)
        return kept

    def agrees(self, account: Account, clue: Clue) -> bool:
        if clue.shows == "time":
            position, story = account.position, account.story
            is_waiting = position.a.in_hand or position.b.in_hand or account.owes_spit(clue.t)
            return not (is_waiting or (story and story[0].t < clue.t - _STORY_S))
        if isinstance(clue.spot, str):
            return pile_clues.agrees(self._moves, account, clue, clue.spot)
        return row_clues.agrees(self._moves, account, clue, *clue.spot)

    def _explain(self, account: Account, clue: Clue, limit: Bound) -> Iterator[Account]:
        if clue.shows == "time":
            recent = tuple(act for act in account.story if act.t >= clue.t - _STORY_S)
            return pile_clues.pass_time(self._moves, account._replace(story=recent), clue)
        if isinstance(clue.spot, str):
            return pile_clues.explain(self._moves, account, clue, limit)
        return row_clues.explain(self._moves, account, clue, *clue.spot, limit)


def _lost_cost(account: Account, clue: Clue) -> float:
    """With no rows to lose track of, cards that keep coming to the piles show that the game goes on."""
    is_landing = clue.shows == "face" and clue.weight > odds.AGAIN and not account.position.has_both_rows
    return odds.LOST_PER_CLUE * min(1.0, clue.weight / odds.AGAIN) + odds.MOST_IN_ROW * is_landing


def _merged(accounts: list[Account], most_cost: float) -> list[Account]:
    """The likeliest, in order. Those that come to show the same cards add their weights, with the likelier story."""
    accounts.sort(key=lambda account: account.cost)
    by_position: dict[object, Account] = {}
    for account in accounts:
        if account.cost > accounts[0].cost + most_cost:
            break
        a, b, left, right, to_spit = account.position
        showing = a.face_up, b.face_up, a.in_hand, b.in_hand, left and left[-1][::2], right and right[-1][::2], to_spit
        first = by_position.setdefault(showing, account)
        if first is account or (ratio := math.exp(first.cost - account.cost)) < 1e-3:
            continue
        story = first.story
        if story != account.story:
            story = tuple(
                act._replace(share=(act.share + ratio * _share_in(account, act, act.reason is not None)) / (1 + ratio))
                for act in story
            )
        unsure = ratio > 0.2 and _pile_sizes(first) != _pile_sizes(account)
        by_position[showing] = first.plus(-math.log1p(ratio))._replace(story=story, doubt=max(first.doubt, int(unsure)))
    return sorted(by_position.values(), key=lambda account: account.cost)


def _pile_sizes(account: Account) -> tuple[int, ...]:
    """And the size of each hand, where no row shows whose a card was."""
    a, b, left, right, _ = account.position
    return len(left), len(right), *(row.spit_cards for row in (a, b) if not row.is_seen)


def _share_in(account: Account, act: Act, exactly: bool) -> float:
    return max(
        (each.share for each in account.story if each.card == act.card and each.is_like(act, exactly)), default=0.0
    )
