"""One hand plays, and it moves one card at a time."""

import math

from referee.rules import PLAYERS, Player
from referee.tracking.hands import OUT, REACH_MM
from referee.tracking.pile import Laid
from referee.tracking.record import Record
from referee.tracking.steady import SURE
from referee.tracking.trails import Trail

_TWO_HANDS_S = 0.9
"""Cards that land further apart than this were played by someone who changed hands, which is allowed."""
_ROUND_TRIP_S = 0.35
_RESTING_MM = 22.0


class Handling:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._two_hands_t = dict.fromkeys(PLAYERS, -math.inf)

    def check(self, player: Player, first: Laid, second: Laid) -> None:
        """Judge how two cards that a player laid one after the other were brought."""
        record = self._record
        first, second = sorted((first, second), key=lambda laid: laid.t)
        if not first.source or not second.source or first.source is second.source or second.t - first.t > _TWO_HANDS_S:
            return
        left_t = min(first.source.in_row_t, second.source.in_row_t)
        if record.hands.blind_t > left_t:
            return
        if self._by_two_hands(player, first, second, second.source.in_row_t):
            if second.t - self._two_hands_t[player] > 3 * _TWO_HANDS_S:
                self._two_hands_t[player] = second.t
                record.emit("foul", second.t, player=player, reason="two_hands")
        elif (
            second.source.in_row_t < first.t
            and second.run is not None
            and min(first.confidence, second.confidence) >= SURE
            and record.hands.made_one_trip(player, left_t, first.t, second.t)
        ):
            record.emit("foul", second.t, player=player, reason="two_cards")

    def _by_two_hands(self, player: Player, first: Laid, second: Laid, second_left_t: float) -> bool:
        trails = self._record.hands.trails[player]
        # A hand that passes close to a resting one can swap trails with it, and so seem to be two.
        start, end = min(first.t - 0.25, second_left_t - 0.3), second.t + 0.05
        if trails.rests(start, end, _RESTING_MM):
            return False
        # Two hands that overlap are seen as one, but one could not have gone back for the second card so soon.
        too_quick = second_left_t > first.t - 0.03 and second.t - first.t < _ROUND_TRIP_S
        if too_quick and first.run and second.run and self._record.hands.was_out(player, start, end, -0.7, hands=2):
            return True
        ones, others = self._carriers(player, first), self._carriers(player, second)
        if any(ones[trail] != others[trail] for trail in ones.keys() & others.keys()):
            return False  # one hand made two trips
        if not any(one is not other and one.shared_looks(other) >= 3 for one in ones for other in others):
            return False
        hands = self._record.hands
        both_out = hands.was_out(player, first.t - 0.05, first.t + 0.08, 0.55, hands=2)
        both_out |= hands.was_out(player, second.t + 0.03, second.t + 0.2, hands=2)
        return not (both_out and second.t - first.t > 0.4)  # or the other hand is out for something else

    def _carriers(self, player: Player, laid: Laid) -> dict[Trail, float]:
        """The hands that stopped at a card in the row and then came out as it landed, and when they came."""
        if laid.source is None or laid.source.run is None:
            return {}
        stay = laid.source.run.sight.at_mm, laid.source.in_row_t - 0.3, laid.t - 0.05
        came = self._record.hands.trails[player].came_out(OUT, laid.t)
        return {trail: t for trail, t in came.items() if trail.closeness_mm(*stay) < REACH_MM}
