"""The moves that an account can make, each with its price. They are the steps of every explanation."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from referee.rules import UNREAD, Card, Held, Laid, Player, Position, Row, Rules, Side, opponent
from referee.rules.race import lost_race
from referee.tracking.account import GUESSED, Account, Act, Bound
from referee.tracking.clues import Clue
from referee.tracking.costs import COSTS
from referee.tracking.hands import Hands, Visit
from referee.tracking.house_rules import HouseRules
from referee.tracking.odds import cost_of
from referee.tracking.tracks import Tracks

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
    def __init__(self, house_rules: HouseRules, hands: Hands, tracks: Tracks) -> None:
        self._house_rules, self.hands, self.tracks, self.readings = house_rules, hands, tracks, tracks.readings
        self.is_stuck = lru_cache(256)(Position.is_stuck)

    @property
    def rules(self) -> Rules:
        return self._house_rules.rules

    def lift(self, account: Account, player: Player, place: int, count: int = 1) -> Account:
        row = account.position.row(player)
        return account.plus(self.busy_cost(row), account.position.with_row(player, row.lift(place, count)))

    def busy_cost(self, row: Row) -> float:
        return COSTS.second_card * max(0, len(row.in_hand) - self.rules.both_hands)

    def face_down(self, account: Account, player: Player, place: int, some: bool) -> Account:
        """Learn that cards lie face down at a place, or that none do."""
        row = account.position.row(player)
        agreed = row.with_face_down(place, some)
        if agreed is row:
            return account
        if agreed:
            return account.plus(0.0, account.position.with_row(player, agreed))
        cards = 1 if some else min(row.depths_at(place))
        cost = COSTS.guessed_miscount if account.doubt >= GUESSED else COSTS.miscount + cards - 1
        return account.plus(cost, account.position.with_row(player, row.recount(place, int(some)))).doubted(cards)

    def turn_up(self, account: Account, player: Player, place: int, card: Card) -> Account:
        """Under `own-decks`, refill the place."""
        account = self.first_sight(account, player, card)
        if self.rules.own_decks:
            account = self.draw(account, player)
            row = account.position.row(player).put((card,), place)
        else:
            account = self.face_down(account, player, place, True)
            row = account.position.row(player).turn_up(place, card)
        return account.plus(0.0, account.position.with_row(player, row))

    def in_hand(self, account: Account, player: Player, skip: int | None = None) -> Iterator[tuple[Account, Held]]:
        """Every card that a player holds or could have picked up, now in their hand."""
        row = account.position.row(player)
        for held in row.in_hand:
            yield account, held
        for place, cards in enumerate(row.face_up):
            for count in {1, len(cards)} if cards and place != skip else ():
                yield account, Held(cards[-count:], place)

    def take(self, account: Account, player: Player, held: Held) -> Account:
        """Cards from `in_hand` leave the row and the hand."""
        row = account.position.row(player)
        if held not in row.in_hand:
            assert held.place is not None
            account = self.lift(account, player, held.place, len(held.cards))
            row = account.position.row(player)
        return account.plus(0.0, account.position.with_row(player, row.let_go(held)))

    def trip(self, account: Account, player: Player, side: Side, clue: Clue, seen: bool) -> Trip:
        """The hand that laid the card in a clue, or an unseen one before it. One trip brings one card."""
        spent = [act.t for act in account.story if act.player == player]

        def is_spent(visit: Visit) -> bool:
            return any(visit.start - 0.05 <= t <= visit.end + 0.05 for t in spent)

        start = max(clue.after, clue.t - 6.0)
        top_t = account.landed_t(side) if account.position.pile(side) else None
        # A hand that had left before the top came brought nothing that lies on it.
        visits = self.hands.visits(player, side, max(start, (top_t or -math.inf) - 0.1) - 0.1, clue.t + 0.1 * seen)
        visits = [visit for visit in visits if visit.end > visits[-1].end - _ONE_RUN_S]
        free = [visit for visit in visits if not is_spent(visit)]
        if (blind_s := self.hands.blind_s(start, clue.t)) > OUTAGE_S and not (seen and free):
            return Trip(0.0 if seen else -COSTS.unseen / 2, clue.t, start, int(blind_s > 3 * OUTAGE_S))
        if seen:
            whose = COSTS.whose_hand * cost_of(clue.of_a if player == "A" else -clue.of_a)
            landed_t = min(clue.t, max(clue.t - clue.lain_s, (top_t or -math.inf) + _SEEN_LATE_S))
            if not visits:
                return Trip(whose, landed_t, landed_t)
            visit = visits[-1] if visits[-1].end > clue.t - 0.1 else (free or visits)[-1]
            # A hand that only goes back to its fan may never seem to leave the piles.
            again = COSTS.same_trip if account.position.row(player).is_seen else COSTS.same_trip_from_fan
            return Trip(whose + again * (visit not in free), landed_t, visit.set_off_t)
        if not visits:
            return Trip(COSTS.unseen_hand, clue.t, clue.t)
        visit = (free or visits)[0]
        cost = _reach_cost(visit.nearest_mm) + COSTS.unseen_same_trip * (visit not in free)
        cost += COSTS.unseen_at_once * math.exp((start - clue.t) / _HIDES_A_PLAY_S)
        return Trip(cost, min(clue.t - 0.02, (visit.start + visit.end) / 2), visit.set_off_t)

    def play(self, account: Account, player: Player, card: Card, side: Side, trip: Trip) -> Account:
        """A card that has been taken from a row lands, whether or not it fits."""
        if account.position.to_spit and not self._spat_early(account):
            account = self._skip_spits(account)
        position, cost = account.position, trip.cost + self._haste(account, player, trip.t)
        pile = position.pile(side)
        cost += COSTS.fits_by_luck * (UNREAD in (card, pile[-1].card))
        reason: str | None = self.rules.fault(card, pile[-1].card)
        if reason:
            reason = "too_late" if self._lost_race(account, player, card, side, trip) else reason
            # Players who have just forgotten that colors alternate are likely to go on forgetting it.
            color = COSTS.wrong_color / (1 + sum(act.reason == "color" for act in account.story))
            cost += {"too_late": COSTS.too_late, "color": color, "rank": COSTS.illegal}[reason]
        position = position.land(side, Laid(card, player, "illegal" if reason else "play"))._replace(to_spit=())
        act = Act("illegal_play" if reason else "play", player, card, side, pile[-1].card, reason, trip.t)
        return account.plus(cost, position).told(act).doubted(trip.doubt)

    def _haste(self, account: Account, player: Player, t: float) -> float:
        """A hand needs time to fetch its next card."""
        last_t = next((act.t for act in reversed(account.story) if act.player == player), -math.inf)
        cost = COSTS.haste_with_both_hands if self.rules.both_hands else COSTS.haste
        return cost * math.exp(-(((t - last_t) / _FETCH_S) ** 2))

    def _lost_race(self, account: Account, player: Player, card: Card, side: Side, trip: Trip) -> bool:
        pile, came_t = account.position.pile(side), account.landed_t(side)
        if came_t is None:
            return False
        source = self.tracks.in_row(card, trip.t)
        had_set_off = min(trip.set_off_t, source.last if source else math.inf) < came_t + _SEEN_LATE_S
        return lost_race(self.rules, pile, card, player, trip.t - came_t, had_set_off)

    def spit(self, account: Account, player: Player, card: Card, side: Side, trip: Trip, stuck: bool) -> Account:
        account = account.doubted(trip.doubt * bool(account.position.pile(side)))
        position = account.position
        pile, rival = position.pile(side), opponent(player)
        rival_may = bool(position.row(rival).spit_cards)
        cost, reason = trip.cost + self._haste(account, player, trip.t), None
        to_spit = tuple(each for each in position.to_spit if each != player)
        if player in position.to_spit:
            cost += COSTS.misplace * bool(pile and pile[-1].how == "spit" and not self._is_own(pile, player))
        else:
            to_spit = (rival,) if rival_may and len(position.tops) > 1 else ()
            cost += COSTS.skipped_spit * bool(position.to_spit)
            cost += COSTS.misplace * (not pile and account.doubt < GUESSED)
            if not stuck:
                # The first card seen on a pile may have lain there unseen since before the deal was joined.
                cost, reason = cost + COSTS.early_spit, "early_spit" if rival_may and pile else None
        cost += COSTS.other_pile * bool(pile and rival_may and not self._is_own(pile, player))
        if self.rules.speed and any(laid.card == card for laid in position.left[:-1] + position.right[:-1]):
            account = account.renamed(card, UNREAD).plus(COSTS.reshuffled)
        account = self.first_sight(account, player, card)
        account = self.draw(account, player) if position.row(player).is_seen else account
        position = account.position.land(side, Laid(card, player, "spit"))._replace(to_spit=to_spit)
        return account.plus(cost, position).told(Act("spit", player, card, side, None, reason, trip.t))

    def take_back(self, account: Account, side: Side, start: float, end: float) -> Account | None:
        """The top of a pile goes back into the hand of whoever laid it, between two times."""
        pile = account.position.pile(side)
        if not pile or pile[-1].how not in ("play", "illegal") or not (player := pile[-1].player):
            return None
        landed_t = account.landed_t(side)
        start = max(start, end - 6.0, landed_t or start)
        visits = [v for v in self.hands.visits(player, side, start, end) if landed_t is None or v.start > landed_t]
        blind = self.hands.blind_s(start, end) > OUTAGE_S
        legal = pile[-1].how == "play"
        cost = COSTS.take_back_legal if legal else COSTS.take_back_illegal
        cost += COSTS.no_hand * (not visits and not blind)
        t = min(end, visits[-1].end) if visits else end
        act = Act("take_back", player, pile[-1].card, side, None, "took_back_legal" if legal and visits else None, t)
        return account.plus(cost, account.position.take_back(side, player)).told(act)

    def misread(self, account: Account, card: Card, really: Card, limit: Bound) -> Account | None:
        """What was taken for one card is another."""
        account = account.plus(self.readings.misread_as(card, really))
        if account.cost > limit.cost or (
            not self.rules.own_decks and account.position.has_shown(self.rules, really, "A")
        ):
            return None
        return account.renamed(card, really)

    def _skip_spits(self, account: Account) -> Account:
        """Play goes on without a player's spit card. If they were thought to have few left, they have none."""
        for player in account.position.to_spit:
            row = account.position.row(player)
            if row.is_seen and row.spit_cards <= _NEARLY_OUT:
                account = account.plus(0.0, account.position.with_row(player, row._replace(spit_cards=0))).doubted(
                    row.spit_cards
                )
            else:
                account = account.doubted()
        is_guess = account.doubt >= GUESSED and account.position.has_both_rows
        return account.plus(COSTS.guessed_miscount if is_guess else COSTS.skipped_spit)

    def first_sight(self, account: Account, player: Player, card: Card) -> Account:
        if not account.position.has_shown(self.rules, card, player):
            return account
        # The first was misread, or it was only held over a pile and is counted in it wrongly.
        return (account if self.rules.own_decks else account.renamed(card, UNREAD).doubted()).plus(COSTS.twin)

    def draw(self, account: Account, player: Player) -> Account:
        row = account.position.row(player)
        if not row.spit_cards:
            return account.plus(COSTS.guessed_miscount if account.doubt else COSTS.miscount).doubted()
        return account.plus(0.0, account.position.with_row(player, row.draw()))

    @staticmethod
    def _is_own(pile: tuple[Laid, ...], player: Player) -> bool:
        return next((laid.player == player for laid in reversed(pile) if laid.how == "spit"), True)

    @staticmethod
    def _spat_early(account: Account) -> bool:
        return any(act.reason == "early_spit" for act in account.story)


def _reach_cost(away_mm: float) -> float:
    return COSTS.short_reach * min(1.0, max(0.0, away_mm - _AT_PILE_MM) / (_OUT_OF_REACH_MM - _AT_PILE_MM))
