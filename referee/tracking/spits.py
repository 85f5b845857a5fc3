"""Ruling on spit cards: whose each one is, who is still to spit, and who spat out of turn."""

from dataclasses import dataclass

from referee.rules import PLAYERS, SIDES, Player, opponent
from referee.tracking.pile import ILLEGAL_STANDS_S, Laid, Pile
from referee.tracking.record import LATE_CALL_S, NEARLY_OUT, Record
from referee.tracking.steady import READABLE, SURE

_JOINS_SPIT_S = 2.0
"""An opponent who spits within this has agreed to it."""
_AHEAD_S = 1.0
"""One player's spit card may land this long before the other's is seen."""


@dataclass(frozen=True)
class _LoneSpit:
    laid: Laid
    foul: bool


class Spits:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._lone_spit: _LoneSpit | None = None
        self._unlogged: list[tuple[Pile, Laid]] = []
        self.spat_t: float | None = None
        """When the first card of the spit in progress landed."""

    def update(self) -> None:
        self.log()
        self._close()

    def log(self, last_chance: bool = False) -> None:
        """A doubtful spit card waits to be logged: a better look, or the card played on it, may settle its name."""
        for pile, laid in list(self._unlogged):
            settled = laid.confidence >= READABLE or laid is not pile.top
            if last_chance or settled or self._record.now - laid.t > LATE_CALL_S:
                self._unlogged.remove((pile, laid))
                self._record.emit("spit", laid.t, player=laid.player, card=laid.card, pile=pile.side)

    def land(self, pile: Pile, laid: Laid, hand: Player | None) -> None:
        """A card that left no row is on a pile."""
        record, due = self._record, self._record.to_spit
        player = self._spitter(pile, laid, hand)
        row = record.rows[player]
        if not row.spit_cards and not record.count_doubt and not row.has_unseen_plays:
            pile.laid.append(laid)
            record.estimated = True
            record.emit("resync", laid.t, reason="table", card=laid.card, pile=pile.side)
            return
        if self._lone_spit and player not in due:  # nobody spits twice, so one of the two was the opponent's
            self._lone_spit = _LoneSpit(self._lone_spit.laid, foul=False)
        if not due:
            self._lone_spit = _LoneSpit(laid, hand is not None and self._is_early(pile, laid, player))
            due.update(p for p in PLAYERS if record.may_spit(p))
        laid.called = self._lone_spit is None
        laid.certain |= laid.called
        due.discard(player)
        self.spat_t = laid.t if self.spat_t is None else self.spat_t
        if not due and self._lone_spit and not self._lone_spit.foul:
            for each in record.rows.values():
                each.declare_stuck()
        if not due or (len(record.tops) == 1 and pile.top):  # a one-pile deal has one spitter
            self._end()
        row.draw(laid.card)
        laid.kind, laid.player = "spit", player
        pile.laid.append(laid)
        record.changed_t = laid.t
        self._unlogged.append((pile, laid))
        self.log()

    def _spitter(self, pile: Pile, laid: Laid, hand: Player | None) -> Player:
        """Players keep to their own piles, which settles it unless only the other's hand was there."""
        record, due = self._record, self._record.to_spit
        regular = next((card.player for card in reversed(pile.laid) if card.kind == "spit" and card.called), None)
        there = {visit.player for visit in record.hands.visits(pile.side, laid.t - 0.6, laid.t + 0.1)}
        if regular and (regular in due or not due) and (regular in there or (due and not there)):
            return regular
        if hand and (hand in due or not due or (hand == regular and there == {hand})):
            return hand
        return min(due) if len(due) == 1 else regular or ("A" if pile.side == "right" else "B")

    def _is_early(self, pile: Pile, laid: Laid, player: Player) -> bool:
        """The card cannot have come from the row, somebody could move, and the opponent could have spat too."""
        record = self._record
        row, other = record.rows[player], record.rows[opponent(player)]
        if not laid.certain or record.now - laid.t > _JOINS_SPIT_S or row.lifted or record.maybe_turned(player, laid.t):
            return False
        if laid.card in record.strays or (record.joined and pile.top is None):
            return False
        top = pile.top  # one that may have been illegal may have been taken back, to uncover this card
        if top and top.source and (top.kind != "play" or not top.certain) and laid.t - top.t < ILLEGAL_STANDS_S:
            return False
        if not record.rules.own_decks and any(each.find(laid.card) for each in record.piles.values()):
            return False
        fits = pile.top is not None and record.rules.fits(laid.card, pile.top.card)
        if fits and (record.rules.stack_ranks or any(map(max, row.face_down()))) and record.was_in_row(player, laid.t):
            return False
        return other.spit_cards > min(record.count_doubt, NEARLY_OUT) and bool(record.movers(certain=True))

    def _close(self) -> None:
        record, lone = self._record, self._lone_spit
        declined = lone is not None and lone.foul and self._opponent_played_on(lone.laid)
        if self.spat_t is None or (record.now - self.spat_t < _JOINS_SPIT_S and not declined):
            return
        overdue = record.now - self.spat_t >= 2 * _JOINS_SPIT_S
        # Only piles in plain view show that the other card never came.
        in_view = declined or all(pile.shows_top(record.now) for pile in record.piles.values())
        if not in_view and not overdue:
            return
        if lone:
            laid = lone.laid
            # An opponent's spit card that happens to fit can pass for a play.
            alone = all(abs(row.unseen_play_t - laid.t) > _JOINS_SPIT_S for row in record.rows.values())
            if lone.foul and alone and in_view and laid.confidence >= SURE and laid.run and laid.run.clear_looks > 2:
                record.emit("foul", laid.t, player=laid.player, reason="early_spit")
            else:
                record.estimated = True
        elif not self._account_for_the_missing(self.spat_t) and not overdue:
            return
        self._end()

    def _opponent_played_on(self, spat: Laid) -> bool:
        """Their next card was a play, so they were not about to spit."""
        tops = (pile.top for pile in self._record.piles.values() if pile.top)
        return any(top.kind == "play" and top.certain and top.player != spat.player and top.t > spat.t for top in tops)

    def _account_for_the_missing(self, spat_t: float) -> bool:
        """Settle why a player who was called to spit has shown no card. False if it may yet come."""
        record = self._record
        for player in sorted(record.to_spit):
            row = record.rows[player]
            came = [side for side in SIDES if record.hands.visits(side, spat_t - _AHEAD_S, spat_t + 0.6, player)]
            if record.rules.own_decks and came:  # it landed on its twin, or was covered unread
                record.piles[came[0]].unseen += bool(row.spit_cards)
                row.spit_cards = max(0, row.spit_cards - 1)
            elif row.spit_cards <= record.count_doubt and not came:
                row.run_out()
            elif not record.count_doubt:
                return False
        return True

    def _end(self) -> None:
        self._record.to_spit.clear()
        self._lone_spit = self.spat_t = None
