"""Watching a quiet table: calling "Spit!" when nobody can move, and otherwise saying why no call comes."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from referee.games.events.event import Event
from referee.rules import DECK, PLAYERS, SIDES, UNREAD, Card, Player, Position, Rules, Side
from referee.tracking import gate, odds
from referee.tracking.card_track import BLINK_S, MEMORY_S
from referee.tracking.card_tracks import CardTracks
from referee.tracking.evidence import Spot
from referee.tracking.fouls import JOINS_SPIT_S
from referee.tracking.hands import Hands
from referee.tracking.house_rules import HouseRules
from referee.tracking.hypothesis import Hypothesis
from referee.tracking.patience import ANSWER_S, STILL_S, Patience
from referee.tracking.search import Search

_GAP_LEFT_S = 3.5
"""A gap that nobody uses for this long shows that there is nothing to fill it with, where the counts are in doubt."""
_SPIT_AGAIN_S, _OVERLOOKED_S, _HIDDEN_S = 5.0, 8.0, 4.0
_MOST_REPEATS = 2
_SURE_COST = -math.log(1 - odds.CALL_SHARE)


class Stalls:
    def __init__(
        self,
        house_rules: HouseRules,
        search: Search,
        tracks: CardTracks,
        hands: Hands,
        patience: Patience,
        refine: Callable[[Side], None],
    ) -> None:
        """`refine` takes a second look at a pile."""
        self._patience, self._refine = patience, refine
        self._refined_t = -math.inf
        self._house_rules, self._search, self._tracks, self._hands = house_rules, search, tracks, hands
        self._position: Position | None = None
        self.changed_t = -math.inf
        """When a card last moved."""
        self._free_t: dict[Spot, float] = {}
        """When a move could last have changed each place."""
        self._said: set[str] = set()
        """What has been said since then."""
        self.called_t: float | None = None
        """When "Spit!" was last called, while nobody has answered it."""
        self._repeats = 0
        self._called_at: tuple[Card, ...] = ()
        """The tops of the piles at that call."""
        self.is_blocked = False
        """Nobody can move, and nobody has a spit card."""

    def update(self, now: float) -> Iterator[Event]:
        best = self._search.best
        position = best.position
        if position != self._position:
            self._free_t |= dict.fromkeys(self._open_to_change(self._position) if self._position else (), now)
            self._position, self.changed_t, self._said = position, now, set()
        if tuple(position.tops.values()) != self._called_at:
            self.called_t = None
        still_s = now - self._hands.moved_t
        if still_s < STILL_S or "overruled" in self._said or self._search.hypotheses[0].lost_t is not None:
            return
        if not position.tops:
            yield from self._call_again(now)
            return
        quiet_s, hidden = min(still_s, now - self.changed_t), self._hidden(position, now)
        is_stuck = self._is_stuck(best, now, quiet_s)
        if is_stuck and (calls := list(self._judge(best, now, hidden, still_s, quiet_s))):
            yield from calls
        elif hidden and self.called_t is None:
            spot = next(iter(hidden))
            if isinstance(spot, str) and self._refined_t < now - quiet_s - STILL_S:
                self._refined_t = now
                self._refine(spot)
            elif quiet_s > _HIDDEN_S and self._hands.blind_s(now - _HIDDEN_S, now) == 0:
                where = {"pile": spot} if isinstance(spot, str) else {"player": spot[0], "place": spot[1]}
                yield from self._once(Event("hidden", now - quiet_s, now, **where))
        elif not (is_stuck or position.to_spit) and quiet_s > _OVERLOOKED_S and (movers := self._movers(best)):
            yield from self._once(Event("overlooked", now - quiet_s, now, movers[0] if len(movers) == 1 else None))

    def _judge(
        self, best: Hypothesis, now: float, hidden: dict[Spot, float], still_s: float, quiet_s: float
    ) -> Iterator[Event]:
        """The likeliest hypothesis has no move."""
        position, rules = best.position, self._house_rules.rules
        piles = tuple(position.tops.values())
        if self._patience.stuck_t < self.changed_t - BLINK_S:
            self._patience.stuck_t = now - quiet_s
        if piles == self._called_at:
            yield from self._call_again(now) if not any(side in hidden for side in SIDES) else ()
            return
        is_last = max(position.row(player).spit_cards for player in PLAYERS) <= min(best.doubt, 2)
        wait_s = self._patience.still_s if self._cannot_move(best, math.inf, rules) else ANSWER_S
        may_have_changed = any(t <= self._free_t.get(at, -math.inf) - BLINK_S for at, t in hidden.items())
        if may_have_changed or (still_s < wait_s and not is_last):
            return
        stall = Event("stall", now - quiet_s, now)
        if not gate.passes(stall, **self._gate_features(position, hidden, still_s, quiet_s)):
            return
        if is_last:
            self.is_blocked = (not best.doubt and position.is_stuck(rules)) or quiet_s > _SPIT_AGAIN_S
        else:
            self.called_t, self._called_at, self._repeats = now, piles, 0
            self._patience.called_t = now
            yield stall

    def _gate_features(
        self, position: Position, hidden: dict[Spot, float], still_s: float, quiet_s: float
    ) -> dict[str, float]:
        """A table that was seen to be stuck stays so under a resting hand, unless that brought a spit card."""
        rules, now = self._house_rules.firm, self._hands.now
        support = self._search.share(lambda each: self._cannot_move(each, quiet_s, rules) and not each.owes_spit(now))
        unsettled, sure = math.exp(STILL_S - still_s), odds.MOST_IN_ROW
        return {
            "other_hypotheses": gate.doubt(odds.log_odds(support)),
            "misread": max(0.0, sure - self._misread_hiding_a_move(position)),
            "pile_hidden": sure * unsettled * any(side in hidden for side in SIDES),
            "row_hidden": sure * unsettled * any(spot not in SIDES for spot in hidden),
            "spit_unanswered": bool(position.to_spit),
        }

    def _open_to_change(self, position: Position) -> Iterator[Spot]:
        if not position.tops:
            yield from self._places()
        for player in PLAYERS:
            for move in position.moves(self._house_rules.rules, player):
                yield player, move.place
                yield move.pile or (player, move.place if move.target is None else move.target)

    def _places(self) -> list[tuple[Player, int]]:
        return list(product(PLAYERS, range(len(self._house_rules.rules.stock_sizes))))

    def overrule(self) -> None:
        """The players say that there is a move. Nothing is called until a card has moved."""
        self.called_t, self.is_blocked = None, False
        self._position = self._search.best.position
        self._said.add("overruled")

    def _once(self, event: Event) -> Iterator[Event]:
        if event.type not in self._said:
            self._said.add(event.type)
            yield event

    def _call_again(self, now: float) -> Iterator[Event]:
        """An idle table is told again only a few times, and after that once a hand has come back."""
        if self.called_t is None or now - self.called_t <= _SPIT_AGAIN_S or self._hands.blind_s(now - 2.0, now):
            return
        self._repeats *= self._hands.moved_t < self.called_t
        if self._repeats < _MOST_REPEATS:
            self.called_t, self._repeats = now, self._repeats + 1
            yield Event("spit_again", now, now, rules=self._house_rules.named_in_calls)

    def _hidden(self, position: Position, now: float) -> dict[Spot, float]:
        """The places that may not be as they were last seen, and when that was."""
        tracks, hidden = self._tracks, dict[Spot, float]()
        for side, top in position.tops.items():
            visits = (visit for player in PLAYERS for visit in self._hands.visits(player, side, now - MEMORY_S, now))
            came_t = max((min(visit.end - 0.2, visit.start + 1.0) for visit in visits), default=now - MEMORY_S)
            seen_t = tracks.last_seen_t(top)
            if top == UNREAD or self._hands.blind_s(seen_t, now):
                hidden[side] = -math.inf
            elif seen_t < came_t:
                hidden[side] = seen_t
        for spot in (spot for spot in self._places() if not tracks.is_untouched(spot)):
            seen_t = shown.last if (shown := tracks.showing.get(spot)) else -math.inf
            hidden[spot] = -math.inf if self._hands.blind_s(seen_t, now) else seen_t
        return hidden

    def _is_stuck(self, best: Hypothesis, now: float, quiet_s: float) -> bool:
        position = best.position
        if position.to_spit and quiet_s < JOINS_SPIT_S:
            return False
        wait_s = self._patience.take_back_s
        for side in position.tops:
            top, came_t = position.pile(side)[-1], best.landed_t(side)
            if top.how == "illegal" and came_t and now - came_t < wait_s:
                return False
        if any(not any(position.row(player).faces()) for player in PLAYERS) or quiet_s < STILL_S:
            return False
        # A rule that has only just been noticed may be none, so a move that needs it only delays the call.
        is_as_counted = all(self._shows_as_counted(position, player) for player in PLAYERS)
        return is_as_counted and self._cannot_move(best, quiet_s, self._house_rules.firm)

    def _shows_as_counted(self, position: Position, player: Player) -> bool:
        """A hypothesis may dismiss a card that it has miscounted, but that card can still be a move."""
        shown = (self._tracks.showing.get((player, place)) for place in range(len(position.row(player).face_up)))
        rows = zip(shown, position.row(player).face_up, strict=True)
        detections = (track.detection for track, cards in rows if track and track.detection and not cards)
        # A sleeve can pass for a back.
        return all(detection.chances is None and detection.cover > 0.5 for detection in detections)

    def _cannot_move(self, hypothesis: Hypothesis, quiet_s: float, rules: Rules) -> bool:
        position = hypothesis.position
        if position.a.in_hand or position.b.in_hand:
            return False
        moves = [(position.row(player), move) for player in PLAYERS for move in position.moves(rules, player)]
        if not hypothesis.doubt:
            return not moves
        if quiet_s > _GAP_LEFT_S:
            # The card that such a move would bring up may be one of those in doubt. Time makes that likelier.
            doubted = hypothesis.doubt if quiet_s > _OVERLOOKED_S else min(hypothesis.doubt, 2)
            return all(
                move.kind in ("shift", "stack", "refill")
                and (row.spit_cards if rules.own_decks else min(row.depths_at(move.place))) <= doubted
                for row, move in moves
            )
        # In a deal that was joined, there may be a card that the counts do not know of.
        joined = any(pile and pile[0].player is None for pile in (position.left, position.right))
        rows = [[cards[-1].rank if cards else None for cards in position.row(player).face_up] for player in PLAYERS]
        could_fill = any(None in row or (rules.stack_ranks and len(set(row)) < len(row)) for row in rows)
        return not moves and not (joined and could_fill)

    def _misread_hiding_a_move(self, position: Position) -> float:
        """The cost of the likeliest."""
        fits, misread = self._house_rules.firm.fits, self._tracks.readings.misread
        tops = list(position.tops.values())
        cards = [cards[-1] for cards in position.a.face_up + position.b.face_up if cards]

        def playable(other: Card) -> bool:
            return any(fits(other, top) for top in tops)

        def takes_a_card(other: Card) -> bool:
            return any(fits(card, other) for card in cards)

        costs = [misread(card, playable) for card in cards] + [misread(top, takes_a_card) for top in tops]
        return min(costs)

    def _movers(self, best: Hypothesis) -> list[Player]:
        """Who surely has a move."""
        position, misread = best.position, self._tracks.readings.misread
        cards = [*position.a.faces(), *position.b.faces(), *position.tops.values()]
        if position.shows_unread() or any(misread(card, bool, len(DECK)) < _SURE_COST for card in cards):
            return []

        def can_move(hypothesis: Hypothesis, player: Player) -> bool:
            moves = hypothesis.position.moves(self._house_rules.firm, player)
            return any(move.kind in ("play", "turn") or not hypothesis.doubt for move in moves)

        return [p for p in PLAYERS if self._search.share(partial(can_move, player=p)) > odds.CALL_SHARE]
