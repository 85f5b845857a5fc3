"""What is Speed's own: when its table is ready, when it is reshuffled, and when a player has no cards left."""

import math

from referee.rules import PLAYERS, SIDES, Player
from referee.table.observation import Observation, Point
from referee.tracking.card_tracks import CardTracks
from referee.tracking.hands import Hands
from referee.tracking.hypothesis import Hypothesis

_READY_S, _UNSURE_S = 1.2, 2.0
"""How long the table must lie still before the start is called, and how long if a player's cards are not in view."""
_OWN_SIDE_MM = 60.0
_MOVED_MM, _IN_HAND_MM = 25.0, 10.0
_OUT_OF_VIEW_S, _RESHUFFLE_S = 12.0, 30.0
_GONE_S, _LAIN_S = 1.5, 2.5
"""A hand of cards that has not shown for this long is gone, and so is a pile."""
_REACHED_OVER = 0.5


class SpeedTable:
    def __init__(self) -> None:
        self._owned_t, self._held_t = (dict.fromkeys(PLAYERS, -math.inf) for _ in range(2))
        """When each player last had a card on their side of the table, and one in their hand."""
        self._lost_s = dict.fromkeys(PLAYERS, 0.0)
        """The longest that each hand of cards has lately been out of sight."""
        self._side_piles_t = dict.fromkeys(SIDES, -math.inf)
        self._lying: dict[Point, float] = {}
        """Where other cards have lately shown, and when."""
        self._now = self._busy_t = -math.inf
        self._ran_out_t = -math.inf
        """When a side pile was last gone. They run out together, and a card in a hand may pass for the other."""
        self._gathered: tuple[float, Hypothesis] | None = None

    def forget(self) -> None:
        """Earlier looks are about to be given again."""
        self._lying = {}

    def update(self, seen: Observation) -> None:
        t = self._now = seen.t
        self._lying = {at_mm: then for at_mm, then in self._lying.items() if t - then < _LAIN_S}
        if any(pile.cover > _REACHED_OVER for pile in seen.piles.values()):
            self._busy_t = t
        for card in seen.strays:
            x, y = card.at_mm
            if (before := next((at for at in self._lying if math.dist(at, card.at_mm) < _MOVED_MM), None)) is None:
                self._busy_t = t
            self._lying[before or card.at_mm] = t
            if abs(y - seen.middle_y_mm) > _OWN_SIDE_MM:
                player: Player = "A" if y > seen.middle_y_mm else "B"
                self._owned_t[player] = t
                if card.chances or card.arm_gap_mm < _IN_HAND_MM:
                    gap_s = min(_OUT_OF_VIEW_S, t - self._held_t[player])
                    self._lost_s[player] = max(gap_s, self._lost_s[player] * math.exp(-abs(gap_s) / _RESHUFFLE_S))
                    self._held_t[player] = t
            elif card.chances is None:
                self._side_piles_t["left" if x < seen.piles["left"].at_mm[0] else "right"] = t
        self._ran_out_t = self._ran_out_t if self.side_piles == len(SIDES) else t

    def note_gathering(self, hypothesis: Hypothesis) -> None:
        """The middle piles have been taken up. If the side piles had run out, that is to make new ones."""
        self._gathered = (self._now, hypothesis) if self._now - self._ran_out_t < _RESHUFFLE_S / 2 else None

    @property
    def before_reshuffle(self) -> Hypothesis | None:
        """How the game stood, if it is only waiting for new side piles."""
        return self._gathered[1] if self._gathered and self._now - self._gathered[0] < _RESHUFFLE_S else None

    def end_reshuffle(self) -> bool:
        """Say whether there was one."""
        was_one, self._gathered = self.before_reshuffle is not None, None
        return was_one

    def has_empty_hand(self, player: Player, doubt: int) -> bool:
        """With counts that may be out by `doubt`, cards that were in view must be gone for longer than ever before."""
        unseen_s = self._now - self._held_t[player]
        if not doubt:
            return unseen_s > _GONE_S
        return self._lost_s[player] + _GONE_S * min(2, doubt) < unseen_s < _OUT_OF_VIEW_S

    @property
    def side_piles(self) -> int:
        """How many are left."""
        return sum(self._now - t < _LAIN_S for t in self._side_piles_t.values())

    def is_ready(self, tracks: CardTracks, hands: Hands) -> bool:
        """Both middle cards lie face down between side piles, and nobody is still dealing."""
        middle = [track for side in SIDES if (track := tracks.showing.get(side)) and track.shows == "back"]
        if len(middle) < 2 or self.side_piles < 2:
            return False
        still_s = self._now - max(hands.moved_t, self._busy_t, *(track.since for track in middle))
        return still_s > (_READY_S if self._now - min(self._owned_t.values()) < _GONE_S else _UNSURE_S)
