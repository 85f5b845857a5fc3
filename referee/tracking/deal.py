"""Following one deal from the first spit card to its end."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from referee.games.events.event import Event
from referee.rules import PLAYERS, UNREAD, Player, Row, Side
from referee.table.observation import Observation, SecondLook
from referee.tracking import gate, odds
from referee.tracking.card_track import BLINK_S
from referee.tracking.card_tracks import CardTracks
from referee.tracking.evidence import Evidence, Spot
from referee.tracking.fouls import Fouls
from referee.tracking.gate_features import against_act, may_lie_on_another
from referee.tracking.hands import Hands, Visit
from referee.tracking.house_rules import HouseRules
from referee.tracking.hypothesis import GUESSED, Act, Hypothesis
from referee.tracking.moves import Moves
from referee.tracking.patience import STILL_S, Patience
from referee.tracking.plays import CALL_WITHIN_S, THINK_BACK_S, Plays
from referee.tracking.search import Change, Search
from referee.tracking.second_looks import SecondLooks
from referee.tracking.stalls import Stalls

_LOST_S = 1.0
"""How long the hypothesis that has given up must lead, before the deal is given up."""
_LONG_OUTAGE_S, _ONE_PLAY_CHANGES = 2.5, 2
"""If more places have changed after such a loss of picture, too much was missed to follow on."""
_REFILL_S = 3.3
"""With own decks, a player may leave their row bare this long before refilling it."""
_LATE_END_S = 5.0
_LAST_CARD_S = 2.0
"""In Speed, a player who was miscounted shows another card within this."""


class Ending(NamedTuple):
    t: float
    cleared: Player | None
    """None when the deal is blocked."""
    called: bool = True
    """False when the last card was illegal, or it is too late to say so."""


class DealTracker:
    def __init__(
        self,
        house_rules: HouseRules,
        start: Hypothesis,
        tracks: CardTracks,
        hands: Hands,
        patience: Patience,
        second_look: SecondLook | None,
        seen: Observation,
    ) -> None:
        self._house_rules, self._tracks, self._hands, self._seen = house_rules, tracks, hands, seen
        self._second_looks = SecondLooks(second_look, tracks)
        new_evidence, self._readings = tracks.recap(), tracks.readings
        self.search = Search(Moves(house_rules, hands, tracks), start, seen.t)
        self.search.update(new_evidence, seen.t)
        self.plays = Plays(self.search, tracks, hands, self._look_twice)
        self.stalls = Stalls(house_rules, self.search, tracks, hands, patience, self._refine_pile)
        self._patience = patience
        self._fouls = Fouls(house_rules, self.search, tracks, hands)
        self._lost_since: float | None = None
        self._before_outage: Hypothesis | None = None
        self._changed_unseen: set[Spot] = set()
        self._corrections: list[tuple[float, Change]] = []
        """Those that are yet to be made again, in a deal that is being gone over."""
        self.overruled_t = -1.0
        """The time of an ending that the players said was none."""

    def take_over(self, earlier: "DealTracker") -> None:
        """This follows the same deal again. What was logged, called or put right stays so."""
        self.plays.logged, self.overruled_t = earlier.plays.logged, earlier.overruled_t
        self.stalls.called_t = None if earlier.search.best.position.tops else earlier.stalls.called_t
        self._fouls.judged = earlier._fouls.judged
        self._readings.keep_corrections(earlier._readings)
        self._corrections = [*earlier.search.corrections, *earlier._corrections]

    def follow(self, seen: Observation, new_evidence: list[Evidence]) -> bool:
        """Say whether there was anything new."""
        if seen.t - self._seen.t > _LONG_OUTAGE_S:
            self._before_outage, self._changed_unseen = self.search.best, set()
            self._house_rules.lose_sight()
        if (before := self._before_outage) and self._hands.blind_s(seen.t - _LONG_OUTAGE_S, seen.t):
            firsts = (
                evidence
                for evidence in new_evidence
                if self._hands.blind_s(evidence.after, evidence.t) > _LONG_OUTAGE_S
            )
            self._changed_unseen |= {
                evidence.spot
                for evidence in firsts
                if evidence.weight >= odds.AGAIN and not self.search.agrees(before, evidence)
            }
        self._seen = seen
        while self._corrections and self._corrections[0][0] <= seen.t:
            self.search.settle(self._corrections.pop(0)[1])
        news = self._second_looks.have_come
        news |= self.search.update(new_evidence + self._second_looks.take_in(seen), seen.t)
        lost = self.search.hypotheses[0].lost_t is not None
        self._lost_since = (self._lost_since or seen.t) if lost else None
        return news

    @property
    def is_lost(self) -> bool:
        gave_up = self._lost_since is not None and self._seen.t - self._lost_since > _LOST_S
        return gave_up or len(self._changed_unseen) > _ONE_PLAY_CHANGES

    def calls(self, news: bool, is_sure: bool) -> list[Event]:
        """With a deck that cannot be read, or a table that is not understood, nothing is said that rests on a card."""
        now, has_rows = self._seen.t, self.search.best.position.has_both_rows
        if 0 < now - self._hands.moved_t - STILL_S / 2 < 0.1:
            self.search.update(self._tracks.look_at_rows(self._seen), now)
        events = list(self.plays.follow_up(now, self._patience.take_back_s))
        if news or self.plays.has_suspect:
            is_over = any(self._is_out(player, self.search.best) for player in PLAYERS)
            events += self.plays.update(now, may_accuse=is_sure and not is_over)
            for event in events:
                if event.type == "spit" and len(self.plays.logged) > 2:
                    self._patience.note_spit(event.t)
            events += self._fouls.update(now) if is_sure and has_rows else ()
            events += self._house_rules.update(events, self.search.best.position, now)
        return events + list(
            self.stalls.update(now) if (is_sure and has_rows) or not self.search.best.position.tops else ()
        )

    def ending(self) -> Ending | None:
        if self.stalls.is_blocked:
            return Ending(max(self.stalls.changed_t, self._hands.moved_t), None)
        likeliest, now = self.search.hypotheses[0], self._seen.t
        if not likeliest.position.has_both_rows:
            return None  # the player who cannot be seen may have gone out first
        shown = (self._tracks.showing.get(side) for side in likeliest.position.tops)
        is_taken = any(track and track.shows == "bare" and track.weight >= odds.MOST_IN_ROW for track in shown)
        endings = []
        for player in PLAYERS:
            if not (last := self._last_card(player, likeliest)) or last.t <= self.overruled_t:
                continue
            if last.type == "play" and self._is_surely_out(player, last):
                endings.append(Ending(last.t, player, now - last.t < _LATE_END_S and not is_taken))
            elif self.is_lost or is_taken:
                endings.append(Ending(last.t, player, called=False))
        return min(endings, default=None)

    def shows_play(self, has_side_piles: bool) -> bool:
        """A hand has been seen to lay a card as a player would. With no row, one card may fit by chance."""
        best = self.search.best
        is_proof = [
            (act.type == "play" or (act.type == "spit" and best.position.has_both_rows))
            and not act.reason
            and act.card != UNREAD
            and any(map(_came_from_row, self._hands.visits(act.player, act.pile, act.t - 0.3, act.t + 0.3)))
            and self.search.support(act, exactly=False) > odds.CALL_SHARE
            for act in best.story
        ]
        if best.position.a.is_seen or best.position.b.is_seen:
            return any(is_proof)
        return sum(is_proof[-4:]) >= (2 if has_side_piles else 3)

    def winner_of_speed(self, has_empty_hand: Callable[[Player, int], bool]) -> Ending | None:
        """The count must say so, and their hand must bear it out."""
        counted = self.search.counted
        outs = [(last, player) for player in PLAYERS if (last := self._last_card(player, counted))]
        if not outs:
            return None
        last, player = min(outs, key=lambda out: out[0].t)
        is_out = last.type == "play" and last.t > self.overruled_t and self._seen.t - last.t > _LAST_CARD_S
        is_sure = is_out and has_empty_hand(player, counted.doubt) and self._is_surely_out(player, last)
        return Ending(last.t, player) if is_sure else None

    def lose_row(self, player: Player) -> None:
        """Follow that player by the piles alone from now on."""

        def without_it(hypothesis: Hypothesis) -> Hypothesis:
            unseen = Row.unseen(max(1, hypothesis.position.row(player).cards))
            return hypothesis.plus(0.0, hypothesis.position.with_row(player, unseen)).doubted(GUESSED)

        self.search.settle(without_it, is_correction=False)

    def _is_surely_out(self, player: Player, last: Act) -> bool:
        now, search, is_out = self._seen.t, self.search, partial(self._is_out, player)
        if search.share(is_out, with_lost=True) < 0.5:
            return False
        search.think_twice(last.t - THINK_BACK_S, now)
        return gate.passes(
            Event("deal_end", last.t, now, player),
            **against_act(last, search.share(is_out, with_lost=True), search, self._tracks),
            may_lie_on_another=may_lie_on_another(last, search.best, self._hands) and now - last.t < CALL_WITHIN_S,
        )

    def _is_out(self, player: Player, hypothesis: Hypothesis) -> bool:
        last = self._last_card(player, hypothesis)
        return last is not None and last.type == "play"

    def _last_card(self, player: Player, hypothesis: Hypothesis) -> Act | None:
        """The card with which a player went out, if they have."""
        row, now = hypothesis.position.row(player), self._seen.t
        if row.in_hand or any(row.face_up):
            return None
        played = [act for act in hypothesis.story if act.player == player]
        if not played or played[-1].type not in ("play", "illegal_play"):
            return None
        # Of two cards that seem to land together, either may have been the last.
        together = (act for act in played if act.type == "illegal_play" and played[-1].t - act.t < BLINK_S)
        last = next(together, played[-1])
        counted_out = hypothesis.position.has_cleared(self._house_rules.rules, player)
        if not row.is_seen or (counted_out and not hypothesis.doubt):
            return last if counted_out else None
        shown = (self._tracks.showing.get((player, place)) for place in range(len(row.face_up)))
        looks_bare = all(track and track.shows == "bare" for track in shown)
        if self._house_rules.rules.own_decks:
            return last if looks_bare and row.spit_cards <= hypothesis.doubt + 1 and now - last.t > _REFILL_S else None
        return last if looks_bare and counted_out else None

    def _refine_pile(self, side: Side, new_evidence: Sequence[Evidence] = ()) -> None:
        now = self._seen.t
        self._second_looks.ask(side, now, now)
        self.search.update([*new_evidence, *self._second_looks.take_in(self._seen)], now)

    def _look_twice(self, act: Act) -> None:
        """Before accusing anyone, look again at the card, the pile as it was just before, and the rows."""
        beneath = [other.t for other in self.search.best.story if other.pile == act.pile and other.t < act.t]
        self._second_looks.ask(act.pile, max([act.t - 3.0, *beneath]), act.t - 0.05)
        self._refine_pile(act.pile, self._tracks.look_at_rows(self._seen))


def _came_from_row(visit: Visit) -> bool:
    """A patch of cloth that passes for a hand stays where it is."""
    return any(step.reach < 0.5 for step in visit.hand_track.between(visit.hand_track.since, visit.start))
