"""Following one deal from the first spit card to its end."""

from referee.rules import PLAYERS, Player
from referee.tracking.arrivals import Arrivals
from referee.tracking.ending import IN_FLIGHT_S, Ending, cleared
from referee.tracking.hints import Hints
from referee.tracking.landings import Landings
from referee.tracking.observation import Observation
from referee.tracking.pile import ILLEGAL_STANDS_S
from referee.tracking.record import NEARLY_OUT, Record
from referee.tracking.rulings import Rulings
from referee.tracking.steady import SURE
from referee.tracking.upkeep import follow_rows

_STALL_S = 0.4
"""How long the table must be stuck, in plain view, before "Spit!". Shorter risks a card that is about to be moved."""
_STALL_HOVERING_S = 1.3
"""The same for players whose hands hang over their rows."""
_SPIT_AGAIN_S = 5.0


class DealTracker:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.rulings = Rulings(record)
        self._arrivals = Arrivals(record, self.rulings)
        self.landings = Landings(record, self.rulings)
        self.called_t: float | None = None
        """When "Spit!" was last called, while nobody has answered it."""
        self._stuck_since: float | None = None
        self._hints = Hints(record)
        self._overruled_t = self._stalled_t = -1.0
        self._turned = 0

    def update(self, seen: Observation) -> Ending | None:
        record = self.record
        follow_rows(record, self.rulings, seen)
        self._arrivals.update()
        self.landings.update()
        self.rulings.update()
        turned = sum(place.turned for row in record.rows.values() for place in row.places)
        if turned > self._turned and self.called_t is not None and self._stalled_t > record.changed_t:
            record.to_spit.clear()  # a card has turned up since "Spit!" was called, so the stall is void
        if turned != self._turned or not record.settled:
            self._turned, self._hints.rows_changed_t = turned, seen.t
        if not record.tops:
            self._call_again()
            return None
        if self._overruled_t > record.changed_t:  # an overruled call is not made again until a card has moved
            return None
        return cleared(record) or self._watch_for_stall()

    def follow_last_cards(self, seen: Observation, ending: Ending) -> None:
        """A card that was in the air when the deal ended still lands, and counts in its pile. Nothing is called."""
        record = self.record
        if ending.cleared is None or seen.t - ending.t > IN_FLIGHT_S:
            return
        told = len(record.events)
        follow_rows(record, self.rulings, seen)
        self._arrivals.update()
        self.landings.update(last_chance=True)
        record.events[told:] = [event for event in record.events[told:] if event.type in ("play", "resync")]

    def withdraw_stall(self) -> None:
        """The players say that there is a move."""
        self.record.to_spit.clear()
        self._overruled_t = self.record.now

    def play_on(self, out: Player | None) -> None:
        """The players say that the deal has not ended."""
        self.record.estimated = True
        self._overruled_t = self.record.now
        if out:
            self.record.rows[out].stock_left = 1

    def _watch_for_stall(self) -> Ending | None:
        record, now = self.record, self.record.now
        piles = record.piles.values()
        in_sight = all(row.in_sight(now) for row in record.rows.values()) and all(pile.shows_top(now) for pile in piles)
        if in_sight:
            self._hints.in_sight_t = now
        else:
            self._hints.tell_what_is_hidden()
        if record.to_spit:
            self._stuck_since = None
            return self._await_spit()
        self.called_t = None
        still = in_sight and record.settled and record.hands.busy_t < now
        is_out = any(not any(row.cards()) and not row.unturned() for row in record.rows.values())
        waiting = is_out or any(pile.awaits_take_back(now) for pile in piles)
        waiting |= now < record.caught_up_t and record.hands.busy_t > record.caught_up_t - 2 * ILLEGAL_STANDS_S
        if not still or waiting or record.movers(certain=False) or record.doubt_may_hide_a_move():
            self._stuck_since = None
            if still and all(pile.top.confidence >= SURE for pile in piles if pile.top):
                self._hints.tell_of_a_move()
            return None
        self._stuck_since = now if self._stuck_since is None else max(self._stuck_since, record.hands.outage_t)
        clear_s = now - max(self._stuck_since, record.hands.hover_t)
        if clear_s < _STALL_S and now - self._stuck_since < _STALL_HOVERING_S:
            return None
        record.to_spit.update(filter(record.may_spit, PLAYERS))
        if not record.to_spit:
            return Ending(min(self._stuck_since, record.last_move_t), None)
        in_doubt = all(row.spit_cards <= record.count_doubt for row in record.rows.values())
        self.called_t, self._stalled_t = now, self._stuck_since
        record.emit("stall", self._stuck_since, estimated=in_doubt or None)
        return None

    def _await_spit(self) -> Ending | None:
        """Players who were thought to have next to no spit cards, and make no move to spit, have none."""
        record = self.record
        nearly_out = record.count_doubt and all(row.spit_cards <= NEARLY_OUT for row in record.rows.values())
        if self.called_t is None or not nearly_out or self.rulings.spits.spat_t is not None:
            self._call_again()
        elif not record.rules.own_decks and any(pile.is_taken(record.now) for pile in record.piles.values()):
            return Ending(self._stalled_t, None, called=False)
        elif record.settled and record.now - max(self.called_t, record.hands.busy_t) > _SPIT_AGAIN_S:
            for row in record.rows.values():
                row.run_out()
            return Ending(max(self._stalled_t, record.last_move_t), None)
        return None

    def _call_again(self) -> None:
        record = self.record
        if self.called_t is None or self.rulings.spits.spat_t is not None:
            return
        if record.now - self.called_t > _SPIT_AGAIN_S and record.now - record.hands.busy_t > 0.5 and record.settled:
            self.called_t = record.now
            record.emit("spit_again", record.now)
