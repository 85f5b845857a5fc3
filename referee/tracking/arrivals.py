"""Noticing that a spit pile has a new top: a card has landed, or one from lower down has been uncovered."""

from referee.rules import PLAYERS, Card, other_side
from referee.tracking.pile import Laid, Pile
from referee.tracking.record import Record
from referee.tracking.row import RowCard
from referee.tracking.rulings import Rulings
from referee.tracking.steady import READABLE, SURE, TOUCHED, Run, are_siblings, lie_alike

_DOUBTFUL_S = 0.5
"""How long a card must lie clear before a poor reading, or one that the record cannot explain, is taken."""
_BELIEVE_S = 1.5
"""How long the table must contradict the record before the record gives way."""


class Arrivals:
    def __init__(self, record: Record, rulings: Rulings) -> None:
        self._record, self._rulings = record, rulings

    def update(self) -> None:
        record = self._record
        for pile in record.piles.values():
            run = pile.update(record.now, self._twin_is_loose(pile))
            if run and run.card and run.looks >= 2:
                source = record.source_of(run.card, run.sight.under, run.since)
                if not self._is_released(pile, run, source):
                    continue
                if run.confidence < READABLE:
                    self._doubtful(pile, run, run.card)
                elif source:
                    self._from_a_row(pile, run, source)
                else:
                    self._from_no_row(pile, run, run.card)

    def _twin_is_loose(self, pile: Pile) -> bool:
        """With two decks, the same card as the top has left a row, and its owner has been here."""
        record = self._record
        if not record.rules.own_decks or pile.landings or (top := pile.top) is None:
            return False
        lifted = (known for row in record.rows.values() for known in row.lifted if known.card == top.card)
        return any(record.hands.visits(pile.side, max(top.t, k.in_row_t), record.now, k.player) for k in lifted)

    def _is_released(self, pile: Pile, run: Run, source: RowCard | None) -> bool:
        """A card held above a pile has not been played."""
        record, sight = self._record, run.sight
        if sight.card != run.card and sight.confidence >= READABLE:  # it has been lifted off the card below
            return False
        if sight.cover < TOUCHED:
            holders = [source.player] if source else PLAYERS
            return run.lasted_s > _BELIEVE_S or not any(
                record.hands.may_hold(who, sight.at_mm, run.since) for who in holders
            )
        if sight.confidence < READABLE or sight.card != run.card:
            return False
        if source is None:
            return run.looks >= 3 and not any(record.hands.near(player, sight.at_mm) for player in PLAYERS)
        if sight.under != source.player and not record.hands.near(source.player, sight.at_mm):
            return run.looks >= 3
        # The hand that plays a last card often stays there for the slap.
        is_last = record.rows[source.player].to_go == 1
        return (
            is_last and run.lasted_s > _BELIEVE_S and bool(pile.top and record.rules.fits(source.card, pile.top.card))
        )

    def _was_visited(self, pile: Pile, run: Run, by_t: float | None = None) -> bool:
        """A hand may have been at the pile since its top was last seen."""
        hands = self._record.hands
        return hands.blind_t > pile.top_seen_t or bool(hands.visits(pile.side, pile.top_seen_t - 0.1, by_t or run.last))

    def _from_a_row(self, pile: Pile, run: Run, source: RowCard) -> None:
        could_have_come = (
            self._was_visited(pile, run) and not pile.lies_as_top(run.sight) and not self._record.lies_in_row(source)
        )
        outlasts_the_row = run.lasted_s > _BELIEVE_S and run.confidence > source.confidence
        if source.lifted_t is not None or could_have_come or outlasts_the_row:
            if self._was_misnamed(pile, run, source):
                self._rulings.retract(pile)
            pile.land(
                run, source.card, source if source.lifted_t is not None and not self._record.rules.own_decks else None
            )

    def _was_misnamed(self, pile: Pile, run: Run, source: RowCard) -> bool:
        """The top has not moved, but now reads as the other card of its rank and colour, which has left a row too."""
        top, card = pile.top, source.card
        if not (top and top.source and source.lifted_t is not None and source.seen_t < top.t + 0.1):
            return False
        return are_siblings(top.card, card) and pile.lies_as_top(run.sight)

    def _from_no_row(self, pile: Pile, run: Run, card: Card) -> None:
        record, visited = self._record, self._was_visited(pile, run)
        if (again := pile.find(card)) and not self._lands_again(pile, again, run):
            self._uncovered(pile, run, again)
        elif pile.top and pile.lies_as_top(run.sight) and not visited:
            if run.lasted_s > _DOUBTFUL_S and run.confidence > min(pile.top.confidence, SURE):
                pile.top.card, pile.top.confidence = card, run.confidence
                record.emit("resync", run.since, reason="table", card=card, pile=pile.side)
        elif (elsewhere := record.piles[other_side(pile.side)].find(card)) and self._may_have_crossed(pile, elsewhere):
            self._crossed(pile, run, elsewhere)
        elif (visited and (run.looks >= 3 or record.to_spit)) or run.lasted_s > _DOUBTFUL_S:
            pile.land(run, card)

    def _doubtful(self, pile: Pile, run: Run, card: Card) -> None:
        """A face that cannot be read well is the card that went missing, or else in the end its best reading."""
        record = self._record
        if run.clear_looks < 3 or run.lasted_s < _DOUBTFUL_S / 2 or pile.lies_as_top(run.sight):
            return
        if not self._was_visited(pile, run):
            return
        under = pile.under_top
        if under and pile.top and pile.top.kind != "play" and under.lies_as(run.sight):
            self._uncovered(pile, run, under)
            return
        # It may have been read better while the fingers were still on it.
        read_before = (each for each in pile.glimpses.values() if lie_alike(each.sight, run.sight, slack=1.6))
        best = max(read_before, key=lambda each: each.best_confidence, default=run)
        card = best.card if best.card and best.best_confidence >= SURE else card
        missing = [
            known
            for row in record.rows.values()
            for known in row.lifted
            if known.seen_t < run.since and not record.is_landing(known)
            if record.hands.visits(pile.side, max(known.in_row_t, pile.top_seen_t - 0.1), run.since + 0.1, known.player)
        ]
        if missing:
            known = max(
                missing,
                key=lambda k: (
                    k.card == card,
                    run.support(k.card),
                    k.card.rank == card.rank,
                    k.card.suit == card.suit,
                    k.in_row_t,
                ),
            )
            pile.land(run, known.card, known)
        elif pile.top and pile.top.lies_as(run.sight, slack=1.6):
            return
        elif self._was_visited(pile, run, run.since + 0.1) and (
            (record.to_spit and run.lasted_s > _DOUBTFUL_S)
            or (run.lasted_s > _BELIEVE_S and not (record.source_of(card) or pile.find(card)))
        ):
            pile.land(run, card)

    def _lands_again(self, pile: Pile, again: Laid, run: Run) -> bool:
        """A card that the record has in the pile can land again if there are two decks, or the first was misread."""
        record = self._record
        if not record.rules.own_decks:
            return bool(record.to_spit) and again not in pile.laid[-2:] and self._was_visited(pile, run)
        lies_as_before = again.lies_as(run.sight)
        return bool(record.to_spit) or not (again is pile.under_top or lies_as_before)

    def _uncovered(self, pile: Pile, run: Run, again: Laid) -> None:
        """A card from lower in the pile is on top: the top was taken back, or the pile was knocked."""
        top = pile.top
        if pile.landings or top is None:
            return
        was_misfit = top.source is not None and top.kind != "play"
        if again is pile.under_top and was_misfit and self._was_visited(pile, run) and run.looks >= 3:
            self._rulings.take_back(pile)
        elif run.lasted_s > _BELIEVE_S:
            self._record.estimated |= top.confidence < READABLE
            self._believe(pile, run, again, pile)

    def _may_have_crossed(self, pile: Pile, laid: Laid) -> bool:
        record, other = self._record, self._record.piles[other_side(pile.side)]
        on_top = laid is other.top
        if record.rules.own_decks:
            return on_top and laid.kind == "illegal" and not record.to_spit and not other.shows_top(record.now)
        return on_top or not record.to_spit

    def _crossed(self, pile: Pile, run: Run, laid: Laid) -> None:
        """A card recorded on the other pile shows on this one."""
        record, other = self._record, self._record.piles[other_side(pile.side)]
        if laid is other.top and other.shows_top(record.now):
            return
        if laid is other.top and laid.source and run.looks >= 3 and not record.being_swept:
            self._rulings.take_back(other)
            pile.land(run, laid.card)
        elif run.lasted_s > _BELIEVE_S:
            record.estimated = True
            self._believe(pile, run, laid, other)

    def _believe(self, pile: Pile, run: Run, laid: Laid, recorded_in: Pile) -> None:
        recorded_in.laid.remove(laid)
        pile.laid.append(Laid(laid.card, run.since, "found", run.confidence))
        self._record.emit("resync", run.since, reason="table", card=laid.card, pile=pile.side)
