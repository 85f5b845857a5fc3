"""From the end of a deal to the new card counts."""

from collections.abc import Iterable, Mapping

from referee.rules import PLAYERS, SIDES, Player, Side, fewer, lone_pile_taker, opponent, other_side, winner
from referee.tracking.ending import Ending
from referee.tracking.observation import Observation
from referee.tracking.record import Record
from referee.tracking.slap import SlapJudge


class ShareOut:
    def __init__(self, record: Record, ending: Ending, recent: Iterable[Observation]) -> None:
        """`recent` holds the last second or two: a slap can come before the last card has been judged."""
        self._record, self.ending = record, ending
        self.counts: dict[Player, int] | None = None
        """What each player owns now, once it is known who takes what."""
        self.over = self._overruled = False
        self.winner: Player | None = None
        self._judge = SlapJudge(ending.t, record.tops)
        self._takers: Mapping[Side, Player] = {}
        self._sides = [side for side, pile in record.piles.items() if len(pile)]
        names = [laid.card for pile in record.piles.values() for laid in pile.laid]
        record.estimated |= len(set(names)) < len(names) and not record.rules.own_decks
        if ending.called:
            record.emit("deal_end", ending.t, player=ending.cleared)
        if record.rules.own_decks:
            left = {player: len(list(row.cards())) for player, row in record.rows.items()}
            # Cards can lie unknown in a stack, so a close finish is for the players to count.
            unknown = record.rules.stack_ranks and any(row.has_unseen_plays for row in record.rows.values())
            too_close = unknown and abs(left["A"] - left["B"]) < 2
            self.over = not ending.cleared and too_close
            if not self.over:
                self._end_game(ending.cleared or fewer(left))
        elif len(self._sides) == 1 and ending.called and (taker := lone_pile_taker(ending.cleared, record.stock_left)):
            self._share({self._sides[0]: taker})
        for seen in recent:
            if seen.t >= ending.t:
                self.update(seen)

    @property
    def awaits_slap(self) -> bool:
        return len(self._sides) == 2 and self._judge.slap is None and self.counts is None and not self.over

    def update(self, seen: Observation) -> None:
        if self.over or self._overruled:
            return
        awaited = self.awaits_slap and self.ending.called and self._record.hands.outage_t < self.ending.t
        slap = self._judge.update(seen)
        if slap and awaited:
            self._record.emit("slap", slap.t, player=slap.player, pile=slap.pile)
            if slap.player:
                self._share({slap.pile: slap.player, other_side(slap.pile): opponent(slap.player)})
        # Whatever was called, the cards are where the players take them.
        if len(self._sides) == 1:
            taker = self._judge.taker(self._sides[0])
            taken = {self._sides[0]: taker} if taker and not (self.ending.cleared and self._takers) else None
        else:
            taken = self._judge.takers(both_seen=bool(self._takers))
        if taken and taken != self._takers:
            self._share(taken)

    def overrule_slap(self) -> None:
        """The piles go the other way round."""
        if self._takers and not self.over:
            self._share({side: opponent(player) for side, player in self._takers.items()})
            self._overruled = True

    def guess(self) -> dict[Player, int]:
        """The counts when nobody was seen to take a pile: whoever cleared usually gets the smaller."""
        record = self._record
        smaller = min(SIDES, key=lambda side: len(record.piles[side]))
        first = self.ending.cleared or "A"
        return self._count({smaller: first, other_side(smaller): opponent(first)})

    def _count(self, takers: Mapping[Side, Player]) -> dict[Player, int]:
        record = self._record
        counts = {player: record.rows[player].held for player in PLAYERS}
        for side, player in takers.items():
            counts[player] += len(record.piles[side])
        # Estimates need not add up, but the deck does. The smaller count has had less room to drift.
        least = fewer(counts) or "A"
        spat = any(laid.kind == "spit" and laid.player == least for pile in record.piles.values() for laid in pile.laid)
        if record.estimated and spat and not record.rows[least].seen_to_be_out:  # too unsure to name a winner
            counts[least] = max(1, counts[least])
        counts[opponent(least)] = 2 * record.rules.cards_each - counts[least]
        return counts

    def _share(self, takers: Mapping[Side, Player]) -> None:
        record = self._record
        self._takers, self.counts = takers, self._count(takers)
        if won := winner(self.counts):
            self._end_game(won)
        else:
            record.emit("counts", record.now, cards=self.counts, estimated=record.estimated)

    def _end_game(self, player: Player | None) -> None:
        self.over, self.winner = True, player
        if self.ending.called:
            self._record.emit("game_end", self.ending.t, player=player)
