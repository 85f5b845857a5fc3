"""Noticing what is odd about the deck: that it cannot be read, or that a joker was left in."""

from itertools import combinations

from referee.games.events.calls import JOKER_LEFT_IN, UNREADABLE_DECK
from referee.games.events.event import Event
from referee.rules import JOKER, RANKS, SIDES, Card, Rules
from referee.tracking.card_track import CardTrack
from referee.tracking.card_tracks import CardTracks

_CLEAR_VIEW_S = 0.8
_READ_WELL = 0.85
_LEAST_POOR, _POOR_SHARE = 3, 0.15
"""A deck is unreadable when this many of its faces, and this share, are read poorly in plain view."""


class Legibility:
    def __init__(self) -> None:
        self.is_legible = True
        self._read_well: dict[Card | None, bool] = {}
        self._twins: set[Card] = set()
        """Names that two cards of one deck have had at once, so one is misread however sure the reader is."""
        self._said: set[str] = set()

    def update(self, rules: Rules, tracks: CardTracks, now: float) -> list[Event]:
        clear = [track for track in tracks.showing.values() if track.last == now and _is_in_plain_view(track)]
        for track in clear:
            if track.spot not in SIDES:
                self._read_well[track.card] = self._read_well.get(track.card, False) or track.confidence > _READ_WELL
        sure = [track for track in clear if track.confidence > _READ_WELL]
        for one, other in combinations(() if rules.own_decks else sure, 2):
            if one.card and one.card == other.card != JOKER and not (one.spot in SIDES and other.spot in SIDES):
                self._twins.add(one.card)
        poor = sum(not well or card in self._twins for card, well in self._read_well.items())
        # Numbers are the same in every deck, but a letter that is misread once is misread on every suit.
        misreads_letters = any(RANKS[card.rank - 1].isalpha() for card in self._twins)
        self.is_legible = not misreads_letters and poor < max(_LEAST_POOR, _POOR_SHARE * len(self._read_well))
        texts = {UNREADABLE_DECK: not self.is_legible, JOKER_LEFT_IN: any(track.card == JOKER for track in sure)}
        due = [text for text, holds in texts.items() if holds and text not in self._said]
        self._said.update(due)
        return [Event("notice", now, now, text=text) for text in due]


def _is_in_plain_view(track: CardTrack) -> bool:
    return bool(track.chances) and track.is_clear and track.last - track.since > _CLEAR_VIEW_S
