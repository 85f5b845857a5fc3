"""The moves that a hypothesis can make, each with its price. They are the steps of every explanation."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from referee.rules import UNREAD, Card, Held, Laid, Player, Position, Row, Rules, Side, opponent
from referee.rules.race import lost_race
from referee.tracking.card_tracks import CardTracks
from referee.tracking.costs import COSTS
from referee.tracking.evidence import Evidence
from referee.tracking.hands import Hands, Visit
from referee.tracking.house_rules import HouseRules
from referee.tracking.hypothesis import GUESSED, Act, Bound, Hypothesis
from referee.tracking.odds import cost_of

OUTAGE_S = 0.4
_SEEN_LATE_S = 0.15
"""A card is seen to set off this much after it does."""
_NEARLY_OUT = 3
_ONE_RUN_S, _HIDES_A_PLAY_S, _FETCH_S = 1.5, 0.4, 0.3
_AT_PILE_MM, _OUT_OF_REACH_MM = 65.0, 140.0


class Trip(NamedTuple):
    """How a player's hand came to a pile, as far as that was seen."""

    cost: float
    t: float
    set_off_t: float
    doubt: int = 0
    """What happened with no picture at all is a guess."""


class Moves:
    def __init__(self, house_rules: HouseRules, hands: Hands, tracks: CardTracks) -> None:
        self._house_rules, self.hands, self.tracks, self.readings = house_rules, hands, tracks, tracks.readings
        self.is_stuck = lru_cache(256)(Position.is_stuck)

    @property
    def rules(self) -> Rules:
        return self._house_rules.rules

    def lift(self, hypothesis: Hypothesis, player: Player, place: int, count: int = 1) -> Hypothesis:
        row = hypothesis.position.row(player)
        return hypothesis.plus(self.busy_cost(row), hypothesis.position.with_row(player, row.lift(place, count)))

    def busy_cost(self, row: Row) -> float:
        return COSTS.second_card * max(0, len(row.in_hand) - self.rules.both_hands)

    def face_down(self, hypothesis: Hypothesis, player: Player, place: int, some: bool) -> Hypothesis:
        """Learn that cards lie face down at a place, or that none do."""
        row = hypothesis.position.row(player)
        agreed = row.with_face_down(place, some)
        if agreed is row:
            return hypothesis
        if agreed:
            return hypothesis.plus(0.0, hypothesis.position.with_row(player, agreed))
        cards = 1 if some else min(row.depths_at(place))
        cost = COSTS.guessed_miscount if hypothesis.doubt >= GUESSED else COSTS.miscount + cards - 1
        return hypothesis.plus(cost, hypothesis.position.with_row(player, row.recount(place, int(some)))).doubted(cards)

    def turn_up(self, hypothesis: Hypothesis, player: Player, place: int, card: Card) -> Hypothesis:
        """Under `own-decks`, refill the place."""
        hypothesis = self.first_sight(hypothesis, player, card)
        if self.rules.own_decks:
            hypothesis = self.draw(hypothesis, player)
            row = hypothesis.position.row(player).put((card,), place)
        else:
            hypothesis = self.face_down(hypothesis, player, place, True)
            row = hypothesis.position.row(player).turn_up(place, card)
        return hypothesis.plus(0.0, hypothesis.position.with_row(player, row))

    def in_hand(
        self, hypothesis: Hypothesis, player: Player, skip: int | None = None
    ) -> Iterator[tuple[Hypothesis, Held]]:
        """Every card that a player holds or could have picked up, now in their hand."""
        row = hypothesis.position.row(player)
        for held in row.in_hand:
            yield hypothesis, held
        for place, cards in enumerate(row.face_up):
            for count in {1, len(cards)} if cards and place != skip else ():
                yield hypothesis, Held(cards[-count:], place)

    def take(self, hypothesis: Hypothesis, player: Player, held: Held) -> Hypothesis:
        """Cards from `in_hand` leave the row and the hand."""
        row = hypothesis.position.row(player)
        if held not in row.in_hand:
            assert held.place is not None
            hypothesis = self.lift(hypothesis, player, held.place, len(held.cards))
            row = hypothesis.position.row(player)
        return hypothesis.plus(0.0, hypothesis.position.with_row(player, row.let_go(held)))

    def trip(self, hypothesis: Hypothesis, player: Player, side: Side, evidence: Evidence, seen: bool) -> Trip:
        """The hand that laid the card that is shown, or an unseen one before it. One trip brings one card."""
        spent = [act.t for act in hypothesis.story if act.player == player]

        def is_spent(visit: Visit) -> bool:
            return any(visit.start - 0.05 <= t <= visit.end + 0.05 for t in spent)

        start = max(evidence.after, evidence.t - 6.0)
        top_t = hypothesis.landed_t(side) if hypothesis.position.pile(side) else None
        # A hand that had left before the top came brought nothing that lies on it.
        visits = self.hands.visits(player, side, max(start, (top_t or -math.inf) - 0.1) - 0.1, evidence.t + 0.1 * seen)
        visits = [visit for visit in visits if visit.end > visits[-1].end - _ONE_RUN_S]
        free = [visit for visit in visits if not is_spent(visit)]
        if (blind_s := self.hands.blind_s(start, evidence.t)) > OUTAGE_S and not (seen and free):
            cost, t = (0.0, evidence.t) if seen else (-COSTS.unseen / 2, evidence.t - blind_s / 2)
            return Trip(cost, t, start, int(blind_s > 3 * OUTAGE_S))
        if seen:
            whose = COSTS.whose_hand * cost_of(evidence.of_a if player == "A" else -evidence.of_a)
            landed_t = min(evidence.t, max(evidence.t - evidence.lain_s, (top_t or -math.inf) + _SEEN_LATE_S))
            if not visits:
                return Trip(whose, landed_t, landed_t)
            visit = visits[-1] if visits[-1].end > evidence.t - 0.1 else (free or visits)[-1]
            # A hand that only goes back to its fan may never seem to leave the piles.
            again = COSTS.same_trip if hypothesis.position.row(player).is_seen else COSTS.same_trip_from_fan
            return Trip(whose + again * (visit not in free), landed_t, visit.set_off_t)
        if not visits:
            return Trip(COSTS.unseen_hand, evidence.t, evidence.t)
        visit = (free or visits)[0]
        cost = _reach_cost(visit.nearest_mm) + COSTS.unseen_same_trip * (visit not in free)
        cost += COSTS.unseen_at_once * math.exp((start - evidence.t) / _HIDES_A_PLAY_S)
        return Trip(cost, min(evidence.t - 0.02, (visit.start + visit.end) / 2), visit.set_off_t)

    def play(self, hypothesis: Hypothesis, player: Player, card: Card, side: Side, trip: Trip) -> Hypothesis:
        """A card that has been taken from a row lands, whether or not it fits."""
        if hypothesis.position.to_spit and not self._spat_early(hypothesis):
            hypothesis = self._skip_spits(hypothesis)
        position, cost = hypothesis.position, trip.cost + self._haste(hypothesis, player, card, trip.t)
        pile = position.pile(side)
        cost += COSTS.fits_by_luck * (UNREAD in (card, pile[-1].card))
        reason: str | None = self.rules.fault(card, pile[-1].card)
        if reason:
            reason = "too_late" if self._lost_race(hypothesis, player, card, side, trip) else reason
            cost += _fault_cost(hypothesis, reason)
        position = position.land(side, Laid(card, player, "illegal" if reason else "play"))._replace(to_spit=())
        act = Act("illegal_play" if reason else "play", player, card, side, pile[-1].card, reason, trip.t)
        return hypothesis.plus(cost, position).told(act).doubted(trip.doubt)

    def unplay(self, hypothesis: Hypothesis, act: Act) -> Hypothesis:
        """As things stood before the top of a pile was played, but for its having left the row."""
        position = hypothesis.position.with_pile(act.pile, hypothesis.position.pile(act.pile)[:-1])
        before = hypothesis._replace(story=tuple(other for other in hypothesis.story if other is not act))
        return before.plus(-_fault_cost(before, act.reason) if act.reason else 0.0, position)

    def _haste(self, hypothesis: Hypothesis, player: Player, card: Card, t: float) -> float:
        """A hand needs time to fetch its next card, unless it took both from the row together."""
        laid = (act for act in reversed(hypothesis.story) if act.player == player and act.type != "take_back")
        last = next(laid, None)
        if last is None or t - last.t > 3 * _FETCH_S:
            return 0.0
        sources = (self.tracks.in_row(each, t) for each in (last.card, card))
        if all(source and source.last < last.t for source in sources):
            return 0.0
        cost = COSTS.haste_with_both_hands if self.rules.both_hands else COSTS.haste
        return cost * math.exp(-(((t - last.t) / _FETCH_S) ** 2))

    def _lost_race(self, hypothesis: Hypothesis, player: Player, card: Card, side: Side, trip: Trip) -> bool:
        pile, came_t = hypothesis.position.pile(side), hypothesis.landed_t(side)
        if came_t is None:
            return False
        source = self.tracks.in_row(card, trip.t)
        had_set_off = min(trip.set_off_t, source.last if source else math.inf) < came_t + _SEEN_LATE_S
        return lost_race(self.rules, pile, card, player, trip.t - came_t, had_set_off)

    def spit(
        self, hypothesis: Hypothesis, player: Player, card: Card, side: Side, trip: Trip, stuck: bool
    ) -> Hypothesis:
        hypothesis = hypothesis.doubted(trip.doubt * bool(hypothesis.position.pile(side)))
        position = hypothesis.position
        pile, rival = position.pile(side), opponent(player)
        rival_may = bool(position.row(rival).spit_cards)
        cost, reason = trip.cost + self._haste(hypothesis, player, card, trip.t), None
        to_spit = tuple(each for each in position.to_spit if each != player)
        if player in position.to_spit:
            cost += COSTS.misplace * bool(pile and pile[-1].how == "spit" and not self._is_own(pile, player))
        else:
            to_spit = (rival,) if rival_may and len(position.tops) > 1 else ()
            cost += COSTS.skipped_spit * bool(position.to_spit)
            cost += COSTS.misplace * (not pile and hypothesis.doubt < GUESSED)
            if not stuck:
                # The first card seen on a pile may have lain there unseen since before the deal was joined.
                cost, reason = cost + COSTS.early_spit, "early_spit" if rival_may and pile else None
        cost += COSTS.other_pile * bool(pile and rival_may and not self._is_own(pile, player))
        if self.rules.speed and any(laid.card == card for laid in position.left[:-1] + position.right[:-1]):
            hypothesis = hypothesis.renamed(card, UNREAD).plus(COSTS.reshuffled)
        hypothesis = self.first_sight(hypothesis, player, card)
        hypothesis = self.draw(hypothesis, player) if position.row(player).is_seen else hypothesis
        position = hypothesis.position.land(side, Laid(card, player, "spit"))._replace(to_spit=to_spit)
        return hypothesis.plus(cost, position).told(Act("spit", player, card, side, None, reason, trip.t))

    def take_back(self, hypothesis: Hypothesis, side: Side, start: float, end: float) -> Hypothesis | None:
        """The top of a pile goes back into the hand of whoever laid it, between two times."""
        pile = hypothesis.position.pile(side)
        if not pile or pile[-1].how not in ("play", "illegal") or not (player := pile[-1].player):
            return None
        landed_t = hypothesis.landed_t(side)
        start = max(start, end - 6.0, landed_t or start)
        visits = [v for v in self.hands.visits(player, side, start, end) if landed_t is None or v.start > landed_t]
        blind = self.hands.blind_s(start, end) > OUTAGE_S
        legal = pile[-1].how == "play"
        cost = COSTS.take_back_legal if legal else COSTS.take_back_illegal
        cost += COSTS.no_hand * (not visits and not blind)
        t = min(end, visits[-1].end) if visits else end
        act = Act("take_back", player, pile[-1].card, side, None, "took_back_legal" if legal and visits else None, t)
        return hypothesis.plus(cost, hypothesis.position.take_back(side, player)).told(act)

    def misread(self, hypothesis: Hypothesis, card: Card, really: Card, limit: Bound) -> Hypothesis | None:
        """What was taken for one card is another."""
        hypothesis = hypothesis.plus(self.readings.misread_as(card, really))
        if hypothesis.cost > limit.cost or (
            not self.rules.own_decks and hypothesis.position.has_shown(self.rules, really, "A")
        ):
            return None
        return hypothesis.renamed(card, really)

    def _skip_spits(self, hypothesis: Hypothesis) -> Hypothesis:
        """Play goes on without a player's spit card. If they were thought to have few left, they have none."""
        for player in hypothesis.position.to_spit:
            row = hypothesis.position.row(player)
            if row.is_seen and row.spit_cards <= _NEARLY_OUT:
                hypothesis = hypothesis.plus(
                    0.0, hypothesis.position.with_row(player, row._replace(spit_cards=0))
                ).doubted(row.spit_cards)
            else:
                hypothesis = hypothesis.doubted()
        is_guess = hypothesis.doubt >= GUESSED and hypothesis.position.has_both_rows
        return hypothesis.plus(COSTS.guessed_miscount if is_guess else COSTS.skipped_spit)

    def first_sight(self, hypothesis: Hypothesis, player: Player, card: Card) -> Hypothesis:
        if not hypothesis.position.has_shown(self.rules, card, player):
            return hypothesis
        # The first was misread, or it was only held over a pile and is counted in it wrongly.
        return (hypothesis if self.rules.own_decks else hypothesis.renamed(card, UNREAD).doubted()).plus(COSTS.twin)

    def draw(self, hypothesis: Hypothesis, player: Player) -> Hypothesis:
        row = hypothesis.position.row(player)
        if not row.spit_cards:
            return hypothesis.plus(COSTS.guessed_miscount if hypothesis.doubt else COSTS.miscount).doubted()
        return hypothesis.plus(0.0, hypothesis.position.with_row(player, row.draw()))

    @staticmethod
    def _is_own(pile: tuple[Laid, ...], player: Player) -> bool:
        return next((laid.player == player for laid in reversed(pile) if laid.how == "spit"), True)

    @staticmethod
    def _spat_early(hypothesis: Hypothesis) -> bool:
        return any(act.reason == "early_spit" for act in hypothesis.story)


def _fault_cost(hypothesis: Hypothesis, reason: str) -> float:
    # Players who have just forgotten that colors alternate are likely to go on forgetting it.
    color = COSTS.wrong_color / (1 + sum(act.reason == "color" for act in hypothesis.story))
    return {"too_late": COSTS.too_late, "color": color, "rank": COSTS.illegal}[reason]


def _reach_cost(away_mm: float) -> float:
    return COSTS.short_reach * min(1.0, max(0.0, away_mm - _AT_PILE_MM) / (_OUT_OF_REACH_MM - _AT_PILE_MM))
