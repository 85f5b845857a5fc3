"""Following a whole game: finding each deal, and carrying the card counts from one to the next."""

from collections import deque
from dataclasses import replace

from referee.events.event import Event
from referee.rules import PLAYERS, SIDES, Player, Rules, opponent, short_handed
from referee.tracking import outage
from referee.tracking.deal import DealTracker
from referee.tracking.elimination import eliminate
from referee.tracking.hands import HandHistory
from referee.tracking.observation import Observation
from referee.tracking.pile import ILLEGAL_STANDS_S, Laid, Pile
from referee.tracking.record import Record
from referee.tracking.renames import Renames
from referee.tracking.row import Row
from referee.tracking.share_out import ShareOut
from referee.tracking.snapshot import view_of
from referee.tracking.watches import Watches
from referee.view import GameView, Phase

_DEALT_S = 0.4
"""How long finished rows must lie untouched before the deal is called."""
_GATHERED_S = 1.0


class Tracker:
    """Feed it one observation at a time; it returns what happened."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.owned = dict.fromkeys(PLAYERS, rules.cards_each)
        """Each player's cards at the start of this deal, or of the next."""
        self.estimated = False
        self._rough = False
        self.held = False
        self.deal: DealTracker | None = None
        self.share_out: ShareOut | None = None
        self.now = 0.0
        self.renames = Renames()
        self._table = Watches(rules)
        self._hands = HandHistory()
        self._recent: deque[Observation] = deque(maxlen=90)
        self._announced = False
        self._gathered = self._rows_gone = True
        """The last deal's piles, and its rows, have left the table."""
        self._deals = 0
        self._regaining = False
        """The picture is back after a long outage, and it is not yet known whether the record still holds."""
        self._outrun: Record | None = None
        """The record of a deal that went on unseen, until it is joined again."""

    def update(self, seen: Observation) -> list[Event]:
        self._regaining |= self.deal is not None and seen.t - self.now > outage.LONG_S
        self.now = t = seen.t
        seen = self.renames.apply(seen)
        if self.deal and not self.share_out:
            seen = eliminate(seen, self.deal.record)
        self._hands.update(seen)
        self._recent.append(seen)
        self._table.update(seen)

        if self.deal:
            self.deal.record.now = t
            if self._regaining and not self._regain(self.deal.record):
                return []

        events = []
        if self.deal:
            if self.share_out:
                self.deal.follow_last_cards(seen, self.share_out.ending)
                self.share_out.update(seen)
            else:
                self._follow(self.deal, seen)
            events = self.drain()
        if self.deal is None or self.share_out:
            self._look_for_deal()
        return events + self.drain()

    def finish(self) -> list[Event]:
        """No more will be seen: record the cards that were still waiting to be judged."""
        if self.deal and not self.share_out:
            self.deal.landings.update(last_chance=True)
            self.deal.rulings.spits.log(last_chance=True)
        return self.drain()

    def drain(self) -> list[Event]:
        if self.deal is None:
            return []
        events, self.deal.record.events = self.deal.record.events, []
        return events

    def lose_sight(self) -> None:
        self._hands.blind_t = self.now + 1e-3

    def set_owned(self, counts: dict[Player, int]) -> None:
        """A person gives the counts for the deal that is about to start."""
        self.owned, self.estimated = counts, False
        if self.share_out and self.deal:
            self.share_out.counts, self.deal.record.estimated = counts, False
        elif self.deal:
            called_t, announced = self.deal.called_t, self._announced
            self._start(joined=False)
            self.deal.called_t, self._announced = called_t, announced

    @property
    def is_racing(self) -> bool:
        """Hands are racing, so every frame counts."""
        nearly_out = (
            self.deal is not None
            and not self.share_out
            and any(len(row.lifted) >= max(1, row.to_go) for row in self.deal.record.rows.values())
        )
        return nearly_out or self.phase == "slapping" or all(self._hands.is_out(player) for player in PLAYERS)

    def _regain(self, record: Record) -> bool:
        """Keep the record, or give it up and join the game afresh. False while it is too soon to tell."""
        went_on = False if self.share_out and self._table.middle_is_empty(0.0) else outage.play_went_on(record)
        self._regaining = went_on is None
        if went_on and self.share_out:
            self._gathered = True
        elif went_on and outage.has_just_ended(record):
            record.estimated = True
        elif went_on:
            self.estimated = self._rough = self._gathered = self._rows_gone = True
            self.deal, self._outrun = None, record
        return not self._regaining

    def _follow(self, deal: DealTracker, seen: Observation) -> None:
        record = deal.record
        ending = deal.update(seen)
        if not self._announced:
            self._announce(deal)
        if ending:
            self.share_out = ShareOut(record, ending, self._recent)
            self._gathered = self._rows_gone = False
        elif self._is_abandoned(record):
            self.estimated |= record.joined or bool(record.estimated and record.tops)
            self._rough = self.estimated
            self.deal = None

    def _announce(self, deal: DealTracker) -> None:
        record = deal.record
        begun = bool(record.tops)
        if begun or (
            self._rows_are_dealt() and self.now - self._hands.busy_t > _DEALT_S and self._table.lain_s() > _DEALT_S
        ):
            self._announced = True
            self._deals += 1
            deal.called_t = None if self.held or begun else self.now
            t = min((event.t for event in record.events), default=self.now)
            event = Event("deal", t, self.now, cards=dict(self.owned), estimated=self.estimated or None)
            record.events.insert(0, replace(event, reason="begun" if begun else None, held=self.held or None))

    def _is_abandoned(self, record: Record) -> bool:
        """The cards were gathered, or are being dealt afresh, with no end to the deal."""
        if not self._table.middle_is_empty(_GATHERED_S if record.tops else 0.0):
            return False
        if not self._announced:
            return not record.settled or any(
                run and run.shows == "back" and run.clear_looks > 2 for run in self._table.row_runs()
            )
        lifted = sum(len(row.lifted) for row in record.rows.values())
        return record.being_swept or (
            bool(record.tops) and (lifted > 1 or self._rows_are_dealt() or not any(record.row_cards()))
        )

    def _look_for_deal(self) -> None:
        if self._table.middle_is_empty(0.2):
            self._gathered = True
            self._carry_counts()
            self._rows_gone |= self.deal is None or self._rows_have_gone(self.deal.record)
            if self._rows_gone and self._rows_are_dealt():
                self._start(joined=False)
        elif self._gathered and self._table.is_under_way():
            self._carry_counts()
            self._start(joined=True)
        elif self.deal is None and not self._deals and self._table.both_piles_show_faces():  # a deal has just ended
            self.estimated = self._rough = True

    def _carry_counts(self) -> None:
        if not (self.share_out and self.deal):
            return
        if self.share_out.over:
            self.owned, self.estimated = dict.fromkeys(PLAYERS, self.rules.cards_each), False
        else:
            self.owned = self.share_out.counts or self.share_out.guess()
            record, guessed = self.deal.record, self.share_out.counts is None
            self.estimated, self._rough = record.estimated or guessed, record.joined or record.rough or guessed

    def _rows_are_dealt(self) -> bool:
        return self._table.rows_are_dealt(self.owned, self.estimated)

    def _rows_have_gone(self, record: Record) -> bool:
        """The piles of a blocked deal are taken before its rows are, which must not pass for the next deal's."""
        places = [place for row in record.rows.values() for place in row.places if place.face_up]
        changed = sum(bool((run := p.watch.showing(self.now)) and run.card != p.face_up[-1].card) for p in places)
        return changed >= len(places) / 2 - 1

    def _start(self, joined: bool) -> None:
        now, rules = self.now, self.rules
        known = not joined and not self.estimated
        rows = {p: Row(rules, p, None if joined else self.owned[p], self._table.rows[p]) for p in PLAYERS}
        record = Record(
            rules,
            rows,
            {side: Pile(side, self._table.piles[side], now) for side in SIDES},
            self._hands,
            now,
            not known,
            joined,
            rough=self.estimated and self._rough,
            changed_t=now,
        )
        for row in rows.values():
            if record.rough and not joined and self.owned[row.player] < rules.row_cards:
                row.allow_for_more()
            for index, place in enumerate(row.places):
                if (run := place.watch.showing(now, 1.0)) and run.card:
                    row.turn_up(run.card, index, run.confidence, now)
        if joined:
            self._join(record)
        else:
            short = None if record.rough else short_handed(rules, self.owned)
            record.to_spit.update([opponent(short)] if short else PLAYERS)
        self.deal, self.share_out, self._announced = DealTracker(record), None, joined
        self._outrun, self._regaining = None, False

    def _join(self, record: Record) -> None:
        if self._outrun:
            outage.resume_rows(self._outrun, record)
        in_piles = 2 * self.rules.cards_each - sum(row.held for row in record.rows.values())
        for pile in record.piles.values():
            if (run := pile.watch.showing(self.now, 1.0)) and run.card:
                pile.laid.append(Laid(run.card, run.since, "found", run.confidence, run=run))
                pile.unseen = max(0, in_piles // 2 - 1)
        record.caught_up_t = self.now + ILLEGAL_STANDS_S + 1
        record.emit("resync", self.now, reason="joined", estimated=True)

    @property
    def phase(self) -> Phase:
        if self.share_out:
            return (
                "over"
                if self.share_out.over
                else "slapping"
                if self.share_out.awaits_slap and not self._gathered
                else "between_deals"
            )
        if self.deal is None or not self._announced:
            return "between_deals" if self._deals else "searching"
        record = self.deal.record
        return "ready" if not record.tops else "stalled" if record.to_spit else "playing"

    def view(self) -> GameView:
        if self.deal is None:
            return GameView(self.phase, cards=dict(self.owned), estimated=self.estimated, held=self.held)
        game = view_of(self.deal.record, self.phase, self.held)
        if self.share_out:
            game = replace(game, cards=dict(self.share_out.counts or game.cards), winner=self.share_out.winner)
        return game
