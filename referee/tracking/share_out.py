"""From the end of a deal to the new card counts."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from referee.games.events.event import Event
from referee.rules import DECK, PLAYERS, SIDES, Card, Player, Rules, Side, fewer, lone_pile_taker, opponent, other_side
from referee.table.observation import Observation
from referee.tracking.deal import Ending
from referee.tracking.hands import Hands
from referee.tracking.hypothesis import Hypothesis
from referee.tracking.ownership import Ownership
from referee.tracking.slap import SlapJudge, Takings

MOST_SPOKEN_DOUBT = 2
"""Counts that may be out by more are not said."""
_SHOWS, _OVERTURNS = 2, 3
"""How many cards of the new rows must say who took a pile: if that was not seen, and if it was seen otherwise."""
_IN_FLIGHT_S, _SLAP_WITHIN_S = 0.9, 4.0


class Counts(NamedTuple):
    """What each player owns, by how many cards that may be out, and which cards are known to be whose."""

    owned: dict[Player, int]
    doubt: int
    ownership: Ownership = Ownership()


class ShareOut:
    def __init__(
        self,
        rules: Rules,
        ending: Ending,
        hypothesis: Hypothesis,
        hands: Hands,
        deck: int,
        given: frozenset[Player],
        ownership: Ownership,
    ) -> None:
        """`deck` is how many cards the deal began with. `given` are the players whose counts a person has put right."""
        self._rules, self.ending, self.hypothesis, self._given = rules, ending, hypothesis, given
        self.counts: dict[Player, int] | None = None
        """What each player owns now, once it is known who takes what."""
        self._deck, self.doubt = deck, hypothesis.doubt
        self.over = self._is_fixed = False
        self.winner: Player | None = None
        self._judge = SlapJudge(hands, ending.t, hypothesis)
        self._takings = Takings()
        self._takers: Mapping[Side, Player] = {}
        self._sides = list(hypothesis.position.tops)
        self._is_taken_up = False
        self._ownership = ownership
        """As it stood when the deal began."""

    def begin(self, recent: Iterable[Observation], now: float) -> list[Event]:
        """`recent` holds the last few seconds: a slap can come before the last card has been judged."""
        ending, position = self.ending, self.hypothesis.position
        events = (
            [
                Event(
                    "deal_end",
                    ending.t,
                    now,
                    ending.cleared,
                    reason="two_piles" if self.awaits_slap and not self._rules.own_decks else None,
                )
            ]
            if ending.called and not self._rules.speed
            else []
        )
        left = {player: position.row(player).stock_cards for player in PLAYERS}
        if self._rules.own_decks or self._rules.speed:
            # Cards can lie unknown in a stack, so a close finish is for the players to count.
            unknown = self._rules.stack_ranks and self.doubt and abs(left["A"] - left["B"]) < 2
            events += self._end_game(
                ending.cleared or fewer(left), now, ending.called and (bool(ending.cleared) or not unknown)
            )
        elif len(self._sides) == 1 and ending.called and (taker := lone_pile_taker(ending.cleared, left)):
            events += self._share({self._sides[0]: taker}, now)
        return events + [event for seen in recent if seen.t >= ending.t for event in self.update(seen, now)]

    @property
    def awaits_slap(self) -> bool:
        return len(self._sides) == 2 and self._judge.slap is None and self.counts is None and not self.over

    def is_settling(self, seen: Observation) -> bool:
        """A card that was on its way when the deal ended may land or go back, until a hand comes down on a pile."""
        since_s = seen.t - self.ending.t
        if since_s > _IN_FLIGHT_S:
            covered = any(pile.cover > 0.5 or pile.bare for pile in seen.piles.values())
            self._is_taken_up |= covered or not self.awaits_slap or since_s > _SLAP_WITHIN_S
        return not self._is_taken_up

    def recount(self, hypothesis: Hypothesis) -> None:
        self.hypothesis = hypothesis
        self.doubt = self.doubt if self.counts else hypothesis.doubt

    def update(self, seen: Observation, now: float) -> list[Event]:
        if self.over or self._is_fixed:
            return []
        events = []
        self._takings.update(seen)
        if self.awaits_slap and self.ending.called and (slap := self._judge.update(seen)):
            events.append(Event("slap", slap.t, now, slap.player, pile=slap.pile))
            if slap.player:
                events += self._share({slap.pile: slap.player, other_side(slap.pile): opponent(slap.player)}, now)
        # Whatever was called, the cards are where the players take them.
        if len(self._sides) == 1:
            taker = self._takings.taker(self._sides[0])
            taken = {self._sides[0]: taker} if taker and not (self.ending.cleared and self._takers) else None
        else:
            taken = self._takings.takers(both_seen=bool(self._takers))
        return events + (self._share(taken, now) if taken and taken != self._takers else [])

    def overrule_slap(self, now: float) -> list[Event]:
        """The piles go the other way round."""
        self._is_fixed = bool(self._takers)
        self.over, self.winner = False, None
        return (
            self._share({side: opponent(player) for side, player in self._takers.items()}, now) if self._takers else []
        )

    def set_counts(self, counts: dict[Player, int], doubt: int) -> None:
        self.counts, self.doubt, self._is_fixed = counts, doubt, True
        self.over, self.winner = False, None

    def next_counts(self, tops: Mapping[Card, Player]) -> Counts:
        """For the next deal, whose rows show these cards. Those that were in a pile tell who took it."""
        position, takers = self.hypothesis.position, self._takers
        if self._is_fixed and self.counts:
            return Counts(self.counts, self.doubt)
        for_a = sum(
            (1 if tops[laid.card] == "A" else -1) * (1 if side == "left" else -1)
            for side in self._sides
            for laid in position.pile(side)
            if laid.card in tops
        )
        if abs(for_a) >= (_OVERTURNS if takers else _SHOWS):
            takers = {side: "A" if (side == "left") == (for_a > 0) else "B" for side in self._sides}
        if takers:
            return self._estimate(takers)
        # Whoever cleared usually gets the smaller.
        smaller, first = min(SIDES, key=lambda side: len(position.pile(side))), self.ending.cleared or "A"
        doubt = self.hypothesis.doubt + abs(len(position.left) - len(position.right))
        return Counts(self._count({smaller: first, other_side(smaller): opponent(first)}), doubt)

    def _estimate(self, takers: Mapping[Side, Player]) -> Counts:
        """By counting what was played, or where that has been lost by which cards each player has shown."""
        counts, doubt = self._count(takers), self.hypothesis.doubt
        ownership = self._ownership.after(self._rules, self.hypothesis.position, self.ending.cleared is None, takers)
        if ownership.doubt < doubt and not self._given and self._deck == len(DECK):
            return Counts(ownership.counts, ownership.doubt, ownership)
        return Counts(counts, doubt, ownership)

    def _count(self, takers: Mapping[Side, Player]) -> dict[Player, int]:
        position = self.hypothesis.position
        counts = {player: position.row(player).cards for player in PLAYERS}
        for side, player in takers.items():
            counts[player] += len(position.pile(side))
        if len(self._given) < 2 and (self._given or self.hypothesis.doubt):
            # Estimates need not add up, but the deck does. The smaller count has had less room to drift.
            trusted = next(iter(self._given), fewer(counts) or "A")
            if self.hypothesis.doubt or position.row(opponent(trusted)).spit_cards:
                counts[opponent(trusted)] = max(1, self._deck - counts[trusted])
        return counts

    def _share(self, takers: Mapping[Side, Player], now: float) -> list[Event]:
        position, out = self.hypothesis.position, self.ending.cleared
        self._takers = takers
        self.counts, self.doubt, _ = self._estimate(takers)
        if out and out not in takers.values():
            # Only a player with no spit cards lets the opponent spit alone.
            spitters = {laid.player for laid in position.left + position.right if laid.how == "spit"}
            if spitters == {opponent(out)} or (not self.counts[out] and not self.doubt):
                self.counts = {out: 0, opponent(out): sum(self.counts.values())}
                return self._end_game(out, now, self.ending.called)
        if self.doubt > MOST_SPOKEN_DOUBT or not all(self.counts.values()):
            self.counts = {player: max(1, count) for player, count in self.counts.items()}
            return []
        return [Event("counts", now, now, cards=self.counts, estimated=bool(self.doubt))]

    def _end_game(self, player: Player | None, now: float, called: bool) -> list[Event]:
        self.over, self.winner = True, player if called else None
        return [Event("game_end", self.ending.t, now, player)] if called else []
