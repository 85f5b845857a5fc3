"""Telling players who seem to be waiting for a call why none comes."""

from referee.tracking.record import Record

_OVERLOOKED_S = 8.0
_HIDDEN_S = 4.0


class Hints:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._hinted_t = self._blind_told_t = -1.0
        self.in_sight_t = self.rows_changed_t = record.now

    def tell_of_a_move(self) -> None:
        record = self._record
        quiet_since = max(record.changed_t, self.rows_changed_t, record.hands.busy_t)
        if (
            record.now - quiet_since > _OVERLOOKED_S
            and self._hinted_t < quiet_since
            and (movers := record.movers(True))
        ):
            self._hinted_t = record.now
            record.emit("overlooked", quiet_since, player=movers[0] if len(movers) == 1 else None)

    def tell_what_is_hidden(self) -> None:
        """Once for each blind spell, and only when play has stopped: the players may be waiting for a call."""
        record, now = self._record, self._record.now
        self.in_sight_t = max(self.in_sight_t, record.hands.outage_t)
        if (
            self._blind_told_t > self.in_sight_t
            or now - max(record.changed_t, self.rows_changed_t if record.settled else 0.0, self.in_sight_t) < _HIDDEN_S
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
                    record.emit("hidden", self.in_sight_t, player=player, place=index)
                    return
