"""What is Speed's own: when its table is ready, and when a player has no cards left."""

import math

from referee.observation import Observation
from referee.rules import PLAYERS, SIDES, Player
from referee.tracking.hands import Hands
from referee.tracking.tracks import Tracks

_READY_S, _UNSURE_S = 0.8, 2.0
"""How long the table must lie still before the start is called, and how long if a player's cards are not in view."""
_OWN_SIDE_MM = 60.0
_SIDE_PILE_MM = 45.0
_GONE_S = 0.8
_REACHED_OVER = 0.5


class SpeedTable:
    def __init__(self) -> None:
        self._held_t = dict.fromkeys(PLAYERS, -math.inf)
        """When each player last had a card on their side of the table."""
        self._side_pile_t = self._busy_t = -math.inf
        self._now = -math.inf

    def update(self, seen: Observation) -> None:
        self._now, middle_y = seen.t, seen.middle_y_mm
        if any(pile.cover > _REACHED_OVER for pile in seen.piles.values()):
            self._busy_t = seen.t
        for card in seen.strays:
            if abs(across_mm := card.at_mm[1] - middle_y) > _OWN_SIDE_MM:
                self._held_t["A" if across_mm > 0 else "B"] = seen.t
            elif card.chances is None and any(math.dist(card.at_mm, at) < _SIDE_PILE_MM for at in seen.side_piles):
                self._side_pile_t = seen.t

    def shows_cards(self, player: Player) -> bool:
        return self._now - self._held_t[player] < _GONE_S

    @property
    def has_side_piles(self) -> bool:
        return self._now - self._side_pile_t < _GONE_S

    def is_ready(self, tracks: Tracks, hands: Hands) -> bool:
        """Both middle cards lie face down between side piles, and nobody is still dealing."""
        middle = [track for side in SIDES if (track := tracks.showing.get(side)) and track.shows == "back"]
        if len(middle) < 2 or not self.has_side_piles:
            return False
        still_s = self._now - max(hands.moved_t, self._busy_t, *(track.since for track in middle))
        return still_s > (_READY_S if all(map(self.shows_cards, PLAYERS)) else _UNSURE_S)
