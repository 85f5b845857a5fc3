"""How long these players are given: to take a card back, and to spit unprompted before they are told to."""

import math

from referee.rules.race import ILLEGAL_STANDS_S
from referee.tracking.fouls import JOINS_SPIT_S

STILL_S = 0.35
"""How long the hands must keep still before "Spit!". Shorter risks a player who has begun to spit."""
_UNKNOWN_S, ANSWER_S, _LONGEST_S = 0.85, 1.2, 1.9
"""The same until the players have shown that they wait; the quickest answer to a call; and the most they are given."""


class Patience:
    """A hand that has left the picture may be fetching a spit card, which shows only once it is well on its way."""

    def __init__(self, call_s: float = 0.0) -> None:
        self.take_back_s = call_s + ILLEGAL_STANDS_S
        """How long an illegal card has to go back. Where players hear the call, that starts once it has been said."""
        self.called_t = self.stuck_t = -math.inf
        """When "Spit!" was last called, and when the table last came to rest with no move on it."""
        self._waited = 0
        self._unprompted_s = ANSWER_S
        """How long the players last took to spit by themselves."""
        self._spat_t = -math.inf

    @property
    def still_s(self) -> float:
        return STILL_S if self._waited >= 2 else self._unprompted_s if self._waited < 0 else _UNKNOWN_S

    def note_spit(self, t: float) -> None:
        """A spit card has landed, other than the first two of a deal."""
        if self._spat_t < max(self.called_t, t - JOINS_SPIT_S):
            waited = self._spat_t < self.called_t < t - ANSWER_S
            self._waited = self._waited + 1 if waited else -3
            if not waited and t - self.stuck_t < _LONGEST_S + ANSWER_S:
                self._unprompted_s = min(_LONGEST_S, max(self._unprompted_s, t - self.stuck_t))
        self._spat_t = t
