"""Following one deal from the first spit card to its end."""

from dataclasses import dataclass

from referee.rules import PLAYERS, Player, opponent
from referee.tracking.arrivals import Arrivals
from referee.tracking.landings import Landings
from referee.tracking.observation import Observation
from referee.tracking.pile import ILLEGAL_STANDS_S, Pile
from referee.tracking.record import Record
from referee.tracking.rulings import Rulings
from referee.tracking.steady import SURE
from referee.tracking.upkeep import follow_rows

_STALL_S = 0.4
"""How long the table must be stuck, in plain view, before "Spit!". Shorter risks a card that is about to be moved."""
_STALL_HOVERING_S = 1.3
"""The same for players whose hands hang over their rows."""
_IN_FLIGHT_S = 0.9
"""How long the end of a deal waits to see whether the opponent's card got there first."""
_RACED_S = 3.5
"""The same, where a card of the opponent's has gone missing and may lie under the last one."""
_SPIT_AGAIN_S = 5.0
_REFILL_S = 3.3
"""With own decks, a player may leave their row bare this long before refilling it."""
_NEARLY_OUT = 3
_OVERLOOKED_S = 8.0
_HIDDEN_S = 4.0


@dataclass(frozen=True)
class Ending:
    t: float
    cleared: Player | None
    """None when the deal is blocked."""
    called: bool = True
    """False when the last card was illegal, or the piles are already being taken: it is too late to say so."""


class DealTracker:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.rulings = Rulings(record)
        self._arrivals = Arrivals(record, self.rulings)
        self.landings = Landings(record, self.rulings)
        self.called_t: float | None = None
        """When "Spit!" was last called, while nobody has answered it."""
        self._stuck_since: float | None = None
        self._hinted_t = self._blind_told_t = self._overruled_t = -1.0
        self._in_sight_t = self._rows_changed_t = self._stalled_t = record.now
        self._turned = 0

    def update(self, seen: Observation) -> Ending | None:
        record = self.record
        follow_rows(record, self.rulings, seen)
        self._arrivals.update()
        self.landings.update()
        self.rulings.update()
        turned = sum(place.turned for row in record.rows.values() for place in row.places)
        if turned > self._turned and record.tops and self.rulings.spits.spat_t is None and self._has_new_move():
            record.to_spit.clear()
        if turned != self._turned or not record.settled:
            self._turned, self._rows_changed_t = turned, seen.t
        if not record.tops:
            self._call_again()
            return None
        if self._overruled_t > record.changed_t:  # an overruled call is not made again until a card has moved
            return None
        return self._cleared() or self._watch_for_stall()

    def follow_last_cards(self, seen: Observation, ending: Ending) -> None:
        """A card that was in the air when the deal ended still lands, and counts in its pile. Nothing is called."""
        record = self.record
        if ending.cleared is None or seen.t - ending.t > _IN_FLIGHT_S:
            return
        told = len(record.events)
        follow_rows(record, self.rulings, seen)
        self._arrivals.update()
        self.landings.update(last_chance=True)
        record.events[told:] = [event for event in record.events[told:] if event.type in ("play", "resync")]

    def _has_new_move(self) -> bool:
        """A card turned up after "Spit!" was called, so the stall is void."""
        return self.called_t is not None and self._stalled_t > self.record.changed_t

    def withdraw_stall(self) -> None:
        """The players say that there is a move."""
        self.record.to_spit.clear()
        self._overruled_t = self.record.now

    def play_on(self, cleared: Player | None) -> None:
        """The players say that the deal has not ended."""
        self.record.estimated = True
        self._overruled_t = self.record.now
        if cleared:
            self.record.rows[cleared].stock_left = 1

    def _cleared(self) -> Ending | None:
        record = self.record
        if record.being_swept or any(pile.landings for pile in record.piles.values()):
            return None
        endings = []
        for player, row in record.rows.items():
            left = row.to_go
            if any(row.cards()) or (record.rules.own_decks and left and not record.estimated):
                continue
            played = [
                laid for pile in record.piles.values() for laid in pile.laid if laid.source and laid.player == player
            ]
            last = max(played, key=lambda laid: laid.t, default=None)
            if last is None or not self._row_is_bare(
                player, counted_out=not (left or record.count_doubt or row.unseen_plays), last_t=last.t
            ):
                continue
            if not record.settled and record.now - last.t < _IN_FLIGHT_S:
                continue
            rivals = record.rows[opponent(player)].lifted
            if not last.certain and record.now - last.t < _RACED_S and any(k.seen_t < last.t for k in rivals):
                continue
            if last.kind != "play" and any(pile.awaits_take_back(record.now) for pile in record.piles.values()):
                continue
            record.estimated |= left > 0
            row.stock_left = 0
            endings.append(Ending(last.t, player, called=last.kind == "play"))
        return min(endings, key=lambda ending: ending.t, default=None)

    def _row_is_bare(self, player: Player, counted_out: bool, last_t: float) -> bool:
        record, row = self.record, self.record.rows[player]
        if counted_out:  # the arm that played the last card may still hide some of the row
            return all(p.watch.run is None or p.watch.run.shows == "empty" for p in row.places) and not row.unturned()
        runs = [place.watch.steady for place in row.places]
        bare = all(run and run.shows == "empty" for run in runs) and row.looks_empty(record.now)
        if any(
            run.last > last_t + 0.3 and run.clear_looks > 2
            for place in row.places
            for run in place.backs
            if run.shows == "back"
        ):
            return False  # a card was left, and has been gathered up
        wait_s = 0.5 if not record.rules.own_decks else _REFILL_S if record.estimated else _REFILL_S / 2
        return bare and wait_s < record.now - last_t < 4.0

    def _watch_for_stall(self) -> Ending | None:
        record, now = self.record, self.record.now
        piles = record.piles.values()
        in_sight = all(row.in_sight(now) for row in record.rows.values()) and all(pile.shows_top(now) for pile in piles)
        if in_sight:
            self._in_sight_t = now
        else:
            self._tell_what_is_hidden()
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
                self._hint()
            return None
        self._stuck_since = now if self._stuck_since is None else self._stuck_since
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
        nearly_out = record.count_doubt and all(row.spit_cards <= _NEARLY_OUT for row in record.rows.values())
        if self.called_t is None or not nearly_out or self.rulings.spits.spat_t is not None:
            self._call_again()
        elif not record.rules.own_decks and any(self._is_taken(pile) for pile in record.piles.values()):
            return Ending(self._stalled_t, None, called=False)
        elif record.settled and record.now - max(self.called_t, record.hands.busy_t) > _SPIT_AGAIN_S:
            for row in record.rows.values():
                row.run_out()
            return Ending(self._stalled_t, None)
        return None

    def _is_taken(self, pile: Pile) -> bool:
        run = pile.watch.showing(self.record.now)
        return bool(pile.top and run and run.shows == "empty" and run.clear_looks > 3)

    def _call_again(self) -> None:
        record = self.record
        if self.called_t is None or self.rulings.spits.spat_t is not None:
            return
        if record.now - self.called_t > _SPIT_AGAIN_S and record.now - record.hands.busy_t > 0.5 and record.settled:
            self.called_t = record.now
            record.emit("spit_again", record.now)

    def _hint(self) -> None:
        record = self.record
        quiet_since = max(record.changed_t, self._rows_changed_t, record.hands.busy_t)
        if (
            record.now - quiet_since > _OVERLOOKED_S
            and self._hinted_t < quiet_since
            and (movers := record.movers(True))
        ):
            self._hinted_t = record.now
            record.emit("overlooked", quiet_since, player=movers[0] if len(movers) == 1 else None)

    def _tell_what_is_hidden(self) -> None:
        """Once for each blind spell, and only when play has stopped: the players may be waiting for a call."""
        record, now = self.record, self.record.now
        if (
            self._blind_told_t > self._in_sight_t
            or now - max(record.changed_t, self._rows_changed_t if record.settled else 0.0, self._in_sight_t)
            < _HIDDEN_S
        ):
            return
        for side, pile in record.piles.items():
            if pile.top and now - pile.top_seen_t > _HIDDEN_S:
                self._blind_told_t = now
                record.emit("hidden", pile.top_seen_t, pile=side)
                return
        for player, row in record.rows.items():
            for index, place in enumerate(row.places):
                if not place.watch.showing(now, _HIDDEN_S):
                    self._blind_told_t = now
                    record.emit("hidden", self._in_sight_t, player=player, place=index)
                    return
