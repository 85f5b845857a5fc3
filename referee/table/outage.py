"""Telling the players of a stretch in which the picture was not fit to judge by, and counting the time lost."""

from referee.games.events.event import Event
from referee.games.events.phrasebook import ENGLISH
from referee.table.clarity import Haze

_WORTH_A_WORD_S = 1.0


class Outage:
    def __init__(self) -> None:
        self.missed_s = 0.0
        self._since_t: float | None = None
        self._earlier_s, self._was_told = 0.0, False

    def follow(self, haze: Haze | None, t: float) -> list[Event]:
        if self._since_t is None:
            self._since_t = t if haze else None
            return []
        is_long, was_told = t - self._since_t > _WORTH_A_WORD_S, self._was_told
        self.missed_s = self._earlier_s + (t - self._since_t) * is_long
        self._was_told = haze is not None and is_long
        if haze is None:
            self._since_t, self._earlier_s = None, self.missed_s
            return [Event("notice", t, t, reason="clear", text=ENGLISH.wordings["camera_back"])] if was_told else []
        is_due = is_long and not was_told
        return [Event("notice", self._since_t, t, reason=haze, text=ENGLISH.wordings[haze])] if is_due else []
