"""Ruling on each card that is played or taken back. When unsure, the referee records and stays silent."""

from referee.rules import DECK, Player
from referee.tracking.handling import Handling
from referee.tracking.pile import ILLEGAL_STANDS_S, Laid, Pile
from referee.tracking.record import LATE_CALL_S, Record
from referee.tracking.spits import Spits
from referee.tracking.steady import PLAUSIBLE, READABLE, SURE

_RACE_S = 1.0
_LATE_ACCUSATION_S = 2.2


class Rulings:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._last_play: dict[Player, Laid] = {}
        self._taken_back: tuple[Pile, Laid, float] | None = None
        self._handling = Handling(record)
        self.spits = Spits(record)

    def update(self) -> None:
        self.spits.update()
        self._confirm_taken_back()

    def _settle_doubtful_top(self, top: Laid, laid: Laid) -> None:
        """The rules may choose between doubtful readings, but never overrule a clear one."""
        rules = self._record.rules
        if top.confidence < READABLE <= laid.confidence and top.run and not rules.fits(laid.card, top.card):
            best = max((card for card in DECK if rules.fits(laid.card, card)), key=top.run.support)
            top.card = best if top.run.support(best) > 0.1 else top.card

    def play(self, pile: Pile, laid: Laid) -> None:
        record, source, top = self._record, laid.source, pile.top
        assert source is not None
        player = laid.player = source.player
        if laid.card == source.card and laid.confidence > PLAUSIBLE:  # two readings that agree, in row and pile
            laid.confidence = 1 - (1 - laid.confidence) * (1 - source.confidence)
        confidence = max(laid.confidence, source.confidence * (laid.card == source.card))
        record.rows[player].rename(source, laid.card, confidence)
        record.rows[player].play(source)
        if self.spits.spat_t is None and top is not None:
            record.to_spit.clear()
        laid.certain &= not record.being_swept and record.now - laid.t < _LATE_ACCUSATION_S
        if top:
            self._settle_doubtful_top(top, laid)
        self.spits.log(last_chance=True)
        fault = record.rules.fault(laid.card, top.card) if top else None
        if top and fault and self._may_be_innocent(pile, top, laid):
            laid.certain = False
        pile.taken_back = None
        details = {"player": player, "card": laid.card, "on": top.card if top else None, "pile": pile.side}
        if top and not fault:
            laid.kind = "play"
            record.emit("play", laid.t, **details)
        elif (
            top
            and laid.certain
            and (laid.card != top.card or self._are_twins(top, laid))
            and min(laid.confidence, top.confidence) >= SURE
        ):
            laid.kind = "illegal"
            record.emit("illegal_play", laid.t, reason="too_late" if self._lost_race(pile, laid) else fault, **details)
        else:
            record.emit("resync", laid.t, reason="table", **details)
        pile.laid.append(laid)
        record.changed_t = laid.t
        previous, self._last_play[player] = self._last_play.get(player), laid
        if previous and "found" not in (previous.kind, laid.kind) and not record.being_swept:
            self._handling.check(player, previous, laid)

    def _are_twins(self, top: Laid, laid: Laid) -> bool:
        return self._record.rules.own_decks and top.player not in (None, laid.player)

    def _may_be_innocent(self, pile: Pile, top: Laid, laid: Laid) -> bool:
        """The card would fit one that may be lying on the pile unseen."""
        record, fits = self._record, self._record.rules.fits
        if pile.taken_back and pile.taken_back.kind == "play" and fits(laid.card, pile.taken_back.card):
            return True
        fetched = top.player != laid.player and record.hands.visits(pile.side, top.t + 0.5, laid.t, top.player)
        if fetched and laid.card in top.may_cover and laid.t - top.t < ILLEGAL_STANDS_S:
            return True  # the top was taken back, and this is the card under it
        missing = (known for row in record.rows.values() for known in row.lifted if not record.is_landing(known))
        return any(
            record.rules.bridges(known.card, top.card, laid.card)
            for known in missing
            if known.seen_t < laid.t and record.hands.visits(pile.side, known.seen_t - 0.1, laid.t, known.player)
        )

    def _lost_race(self, pile: Pile, laid: Laid) -> bool:
        top, under = pile.top, pile.under_top
        if not top or not under or top.player == laid.player or not self._record.rules.fits(laid.card, under.card):
            return False
        return laid.t - top.t < (ILLEGAL_STANDS_S if top.kind == "illegal" else _RACE_S)

    def retract(self, pile: Pile) -> None:
        """The top was never laid."""
        pile.laid[-1].kind, pile.laid[-1].run = "found", None
        self.take_back(pile)

    def take_back(self, pile: Pile) -> None:
        record = self._record
        laid = pile.taken_back = pile.laid.pop()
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
        elif record.now - t < LATE_CALL_S:
            return
        self._taken_back = None
