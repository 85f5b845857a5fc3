"""Ruling on each card that lands on a spit pile or leaves it. When unsure, the referee records and stays silent."""

from dataclasses import dataclass

from referee.rules import DECK, PLAYERS, Player, opponent
from referee.tracking.pile import ILLEGAL_STANDS_S, Laid, Pile
from referee.tracking.record import Record
from referee.tracking.steady import PLAUSIBLE, READABLE, SURE

_RACE_S = 1.0
_JOINS_SPIT_S = 2.0
"""An opponent who spits within this has agreed to it."""
_TWO_HANDS_S = 1.5
_LATE_CALL_S = 3.0
"""A call later than this would only puzzle the players."""


@dataclass(frozen=True)
class _LoneSpit:
    laid: Laid
    foul: bool


class Rulings:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._last_play: dict[Player, Laid] = {}
        self._lone_spit: _LoneSpit | None = None
        self._unlogged: list[tuple[Pile, Laid]] = []
        self._taken_back: tuple[Pile, Laid, float] | None = None
        self._two_hands_t = dict.fromkeys(PLAYERS, -1e9)
        self.spat_t: float | None = None
        """When the first card of the spit in progress landed."""

    def update(self) -> None:
        self.log_spits()
        self._confirm_taken_back()
        self._close_spit()

    def log_spits(self, last_chance: bool = False) -> None:
        """A doubtful spit card waits to be logged: a better look, or the card played on it, may settle its name."""
        for pile, laid in list(self._unlogged):
            if (
                last_chance
                or laid.confidence >= READABLE
                or laid is not pile.top
                or self._record.now - laid.t > _LATE_CALL_S
            ):
                self._unlogged.remove((pile, laid))
                self._record.emit("spit", laid.t, player=laid.player, card=laid.card, pile=pile.side)

    def _settle_doubtful_top(self, top: Laid, laid: Laid) -> None:
        """The rules may choose between doubtful readings, but never overrule a clear one."""
        rules = self._record.rules
        if top.confidence < READABLE <= laid.confidence and top.run and not rules.fits(laid.card, top.card):
            best = max((card for card in DECK if rules.fits(laid.card, card)), key=top.run.support)
            top.card = best if top.run.support(best) > 0.1 else top.card

    def _close_spit(self) -> None:
        record, lone = self._record, self._lone_spit
        if self.spat_t is None or record.now - self.spat_t < _JOINS_SPIT_S:
            return
        # Only piles in plain view show that the other card never came.
        in_view = all(pile.shows_top(record.now) for pile in record.piles.values())
        if not in_view and record.now - self.spat_t < 2 * _JOINS_SPIT_S:
            return
        if lone and lone.foul and in_view and lone.laid.confidence >= SURE:
            record.emit("foul", lone.laid.t, player=lone.laid.player, reason="early_spit")
        if (
            lone is None and record.estimated and not record.rules.own_decks
        ):  # whoever did not answer the call has none left
            for player in record.to_spit:
                record.rows[player].spit_cards = 0
        elif lone is None and record.now - self.spat_t < 2 * _JOINS_SPIT_S:
            return
        self._end_spit()

    def _end_spit(self) -> None:
        self._record.to_spit.clear()
        self._lone_spit = self.spat_t = None

    def spit(self, pile: Pile, laid: Laid, hand: Player | None) -> None:
        record = self._record
        due = record.to_spit
        regular = next((card.player for card in reversed(pile.laid) if card.kind == "spit"), None)
        player = hand if hand and (hand in due or not due) else min(due) if len(due) == 1 else regular
        player = player or ("A" if pile.side == "right" else "B")
        row, other = record.rows[player], record.rows[opponent(player)]
        if not row.spit_cards and not record.estimated:
            pile.laid.append(laid)
            record.estimated = True
            record.emit("resync", laid.t, reason="table", card=laid.card, pile=pile.side)
            return
        if not due:
            could_be_a_play = (
                pile.top is not None and record.rules.fits(laid.card, pile.top.card) and any(map(max, row.face_down()))
            )
            alone = (
                not could_be_a_play
                and laid.certain
                and hand is not None
                and not row.lifted
                and not row.maybe_turned(laid.t)
            )
            foul = alone and other.spit_cards > 0 and not record.estimated and bool(record.movers(certain=True))
            self._lone_spit = _LoneSpit(laid, foul)
            due.update(p for p in PLAYERS if record.rows[p].spit_cards)
        laid.certain |= self._lone_spit is None
        due.discard(player)
        self.spat_t = laid.t if self.spat_t is None else self.spat_t
        if not due and self._lone_spit and not self._lone_spit.foul:
            for each in record.rows.values():
                each.declare_stuck()
        if not due or (len(record.tops) == 1 and pile.top):  # a one-pile deal has one spitter
            self._end_spit()
        row.draw(laid.card)
        laid.kind, laid.player = "spit", player
        pile.laid.append(laid)
        record.changed_t = laid.t
        self._unlogged.append((pile, laid))
        self.log_spits()

    def play(self, pile: Pile, laid: Laid) -> None:
        record, source, top = self._record, laid.source, pile.top
        assert source is not None
        player = laid.player = source.player
        if laid.card == source.card and laid.confidence > PLAUSIBLE:  # two readings that agree, in row and pile
            laid.confidence = 1 - (1 - laid.confidence) * (1 - source.confidence)
        record.rows[player].rename(source, laid.card, laid.confidence)
        record.rows[player].play(source)
        if self.spat_t is None and top is not None:
            record.to_spit.clear()
        laid.certain &= not record.being_swept and record.now - laid.t < _LATE_CALL_S
        if top:
            self._settle_doubtful_top(top, laid)
        self.log_spits(last_chance=True)
        fault = record.rules.fault(laid.card, top.card) if top else None
        details = {"player": player, "card": laid.card, "on": top.card if top else None, "pile": pile.side}
        if top and not fault:
            laid.kind = "play"
            record.emit("play", laid.t, **details)
        elif top and laid.certain and laid.card != top.card and min(laid.confidence, top.confidence) >= SURE:
            laid.kind = "illegal"
            record.emit("illegal_play", laid.t, reason="too_late" if self._lost_race(pile, laid) else fault, **details)
        else:
            record.emit("resync", laid.t, reason="table", **details)
        pile.laid.append(laid)
        record.changed_t = laid.t
        previous, self._last_play[player] = self._last_play.get(player), laid
        if previous and "found" not in (previous.kind, laid.kind) and not record.being_swept:
            self._check_hands(player, previous, laid)

    def _lost_race(self, pile: Pile, laid: Laid) -> bool:
        top, under = pile.top, pile.under_top
        if not top or not under or top.player == laid.player or not self._record.rules.fits(laid.card, under.card):
            return False
        return laid.t - top.t < (ILLEGAL_STANDS_S if top.kind == "illegal" else _RACE_S)

    def _check_hands(self, player: Player, first: Laid, second: Laid) -> None:
        """One hand plays, and it moves one card at a time."""
        record, hands = self._record, self._record.hands
        first, second = sorted((first, second), key=lambda laid: laid.t)
        if not first.source or not second.source or first.source is second.source or second.t - first.t > _TWO_HANDS_S:
            return
        left_t = min(first.source.in_row_t, second.source.in_row_t)
        carriers = hands.carriers(player, left_t, first.t, second.t)
        if (
            carriers == 2
            and second.source.in_row_t < first.t + 0.25
            and second.t - self._two_hands_t[player] > _TWO_HANDS_S
        ):
            self._two_hands_t[player] = second.t
            record.emit("foul", second.t, player=player, reason="two_hands")
        elif carriers == 1 and second.source.in_row_t < first.t and min(first.confidence, second.confidence) >= SURE:
            record.emit("foul", second.t, player=player, reason="two_cards")

    def take_back(self, pile: Pile) -> None:
        record = self._record
        laid = pile.laid.pop()
        assert laid.source is not None
        visits = record.hands.visits(pile.side, pile.top_seen_t - 0.1, record.now, laid.player)
        t = visits[0].end if visits else pile.top_seen_t
        record.rows[laid.source.player].take_back(laid.source, record.now)
        record.changed_t = t
        if self._last_play.get(laid.source.player) is laid:
            del self._last_play[laid.source.player]
        if laid.kind == "found" and laid.run is None:  # it was only supposed to be there
            record.emit("resync", t, reason="table", player=laid.player, card=laid.card, pile=pile.side)
            return
        record.emit("take_back", t, player=laid.player, card=laid.card, pile=pile.side)
        if laid.kind == "play" and laid.certain and laid.clear_looks >= 2 and visits and not record.being_swept:
            self._taken_back = (pile, laid, t)

    def _confirm_taken_back(self) -> None:
        """Taking a card back is a foul only if it was legal, which the card that it uncovers must bear out."""
        if self._taken_back is None:
            return
        record, (pile, laid, t) = self._record, self._taken_back
        if (
            pile.top
            and pile.shows_top(record.now)
            and pile.top.t <= laid.t
            and record.rules.fits(laid.card, pile.top.card)
        ):
            record.emit("foul", t, player=laid.player, reason="took_back_legal")
        elif record.now - t < _LATE_CALL_S:
            return
        self._taken_back = None
