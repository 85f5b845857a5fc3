"""Noticing what is odd about the deck: that it cannot be read, or that a joker was left in."""

from referee.events.calls import JOKER_LEFT_IN, UNREADABLE_DECK
from referee.events.event import Event
from referee.rules import JOKER, SIDES, Position
from referee.tracking import odds
from referee.tracking.tracks import Track, Tracks

_CLEAR_VIEW_S = 1.0
_READ_WELL = 0.8
_LEAST_FACES, _LEAST_POOR, _POOR_SHARE = 8, 3, 0.2
"""A deck is unreadable when this many of its faces, and this share, are read poorly in plain view."""


class Legibility:
    def __init__(self) -> None:
        self.is_legible = True
        self._faces: dict[Track, None] = {}
        """The latest that have lain clear in the rows."""
        self._said: set[str] = set()

    def update(self, position: Position, tracks: Tracks, now: float) -> list[Event]:
        for spot, track in tracks.showing.items():
            is_clear = track.sight is not None and track.sight.cover < 0.05 and track.last - track.since > _CLEAR_VIEW_S
            if spot not in SIDES and track.chances and is_clear:
                self._faces[track] = None
        self._faces = dict.fromkeys(list(self._faces)[-40:])
        names = {track.card for track in self._faces}
        poor = names - {track.card for track in self._faces if track.confidence > _READ_WELL}
        self.is_legible = len(names) < _LEAST_FACES or len(poor) < max(_LEAST_POOR, _POOR_SHARE * len(names))
        joker = any(
            track.card == JOKER and track.confidence > _READ_WELL and track.weight > odds.AGAIN
            for track in tracks.showing.values()
        )
        texts = {UNREADABLE_DECK: not self.is_legible, JOKER_LEFT_IN: joker}
        due = [text for text, holds in texts.items() if holds and text not in self._said]
        self._said.update(due)
        return [Event("notice", now, now, text=text) for text in due]
