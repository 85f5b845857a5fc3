"""Watching the table between deals: it is cleared, and then dealt, begun without a call, or found under way."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from referee.rules import PLAYERS, SIDES, Card, Player, Position, Rules, short_handed
from referee.table.observation import Observation
from referee.tracking import dealing
from referee.tracking.card_tracks import CardTracks
from referee.tracking.hands import Hands
from referee.tracking.patience import STILL_S
from referee.tracking.share_out import MOST_SPOKEN_DOUBT, Counts
from referee.tracking.speed import SpeedTable

BEGUN_S = 4.0
"""A card in the middle this soon after it was bare is a first spit card."""
_TAKING_S = 8.0


class Start(NamedTuple):
    how: Literal["ready", "begun", "under_way"]
    t: float
    followed: Sequence[Player] = ()
    """In a deal that is under way, whose rows can be followed."""


class Starts:
    def __init__(self, hands: Hands, tracks: CardTracks, speed: SpeedTable) -> None:
        self._hands, self._tracks, self._speed = hands, tracks, speed
        self.last: Position | None = None
        """How the last deal stood when it ended or was lost."""
        self.last_t = -math.inf
        self.in_view: list[Player] = []
        """Whose rows are."""
        self._now = self._bare_t = self._gathered_t = -math.inf

    def update(self, seen: Observation) -> None:
        self._now, self.in_view = seen.t, [player for player in PLAYERS if seen.rows[player]]
        if all((track := self._tracks.showing.get(side)) and track.shows != "face" for side in SIDES):
            self._bare_t = seen.t

    def end_deal(self, position: Position) -> None:
        self.last, self.last_t = position, self._now

    @property
    def middle_is_bare(self) -> bool:
        """Or in Speed, face down."""
        return self._bare_t == self._now

    @property
    def piles_remain(self) -> bool:
        """Those of the last deal."""
        return self._bare_t < self.last_t

    @property
    def piles_are_being_taken(self) -> bool:
        return self.piles_remain and self._now - self.last_t < _TAKING_S

    def find(self, rules: Rules, counts: Callable[[], Counts], has_ended: bool) -> Start | None:
        """`has_ended` if the last deal was seen to, so that what is left of it cannot be joined."""
        now = self._now
        self._gathered_t = now if not self.piles_remain and self._old_rows_have_gone() else self._gathered_t
        if not self._gathered_t > self.last_t:
            return None if has_ended else self.under_way(rules)
        if self.middle_is_bare:
            return Start("ready", now) if self._is_ready(rules, counts) else None
        # When a deal is gone over again, the middle may have been bare only later.
        if 0 < now - self._bare_t < BEGUN_S and (faces := dealing.pile_faces(self._tracks, now)):
            first_t = min(track.since for track in faces)
            return Start("begun", first_t) if self._have_begun(rules, counts(), len(faces), first_t) else None
        return self.under_way(rules)

    def under_way(self, rules: Rules) -> Start | None:
        followed = dealing.rows_in_play(rules, self._tracks, self._now, self.in_view)
        return None if followed is None else Start("under_way", self._now, followed)

    def _is_ready(self, rules: Rules, counts: Callable[[], Counts]) -> bool:
        tracks, still_s = self._tracks, self._now - self._hands.moved_t
        if rules.speed:
            return self._speed.is_ready(tracks, self._hands)
        if still_s <= STILL_S or not dealing.may_be_dealt(rules, tracks):
            return False
        wait_s = dealing.wait_for_rows_s(rules, tracks, counts().owned)
        lain_t = max(track.since for spot, track in tracks.showing.items() if spot not in SIDES)
        return self._now - lain_t > wait_s and still_s > wait_s - 1

    def _have_begun(self, rules: Rules, counts: Counts, piles: int, first_t: float) -> bool:
        if rules.speed:
            return self._speed.side_piles > 0
        rows = [track for spot, track in self._tracks.showing.items() if spot not in SIDES and track.shows == "face"]
        if sum(track.since > first_t for track in rows) > piles:
            return False  # a card that lay there while the rows were dealt is no spit card
        may_be_short = counts.doubt > MOST_SPOKEN_DOUBT or short_handed(rules, counts.owned) is not None
        return dealing.have_begun(rules, self._tracks, self.in_view, piles, may_be_short)

    def _old_rows_have_gone(self) -> bool:
        """The piles of a blocked deal are taken before its rows are, which must not pass for the next deal's."""
        if self._bare_t == -math.inf or self.last is None:
            return self._bare_t > -math.inf
        tops: dict[object, Card] = {
            (player, place): cards[-1]
            for player in PLAYERS
            for place, cards in enumerate(self.last.row(player).face_up)
            if cards
        }
        still_there = sum(track.card == tops[spot] for spot, track in self._tracks.showing.items() if spot in tops)
        return still_there <= max(1, len(tops) / 2)
