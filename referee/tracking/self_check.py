"""Holding the account against the table: while they disagree nobody is accused, and if that lasts it is said."""

import math
from collections import deque
from collections.abc import Iterable

from referee.events.calls import NO_ROWS_IN_VIEW, ONE_ROW_IN_VIEW, PILE_NOT_UNDERSTOOD, ROW_NOT_UNDERSTOOD
from referee.events.event import Event
from referee.observation import Observation, Point
from referee.rules import PLAYERS, UNREAD, Card, Player, Position, Rules
from referee.tracking.account import Act
from referee.tracking.track import SURE
from referee.tracking.tracks import Tracks

_STRAYS, _STRAYS_WITHIN_S = 2, 8.0
"""So many cards that come to rest in the middle, on no pile, mean that there is a pile there."""
_LAIN_S, _MIDDLE_MM = 0.5, 70.0
_LAST_CARDS, _DOUBTFUL, _HOPELESS = 6, 3, 5
"""Of a player's last cards, so many were never seen in their row: first it is doubted, and then it is given up."""
_LASTING_S = 6.0


class SelfCheck:
    def __init__(self) -> None:
        self._said: set[str] = set()
        self.start_again()

    def start_again(self) -> None:
        """With a new deal, or a new layout."""
        self._strays: dict[Card, tuple[Point, float]] = {}
        """Where each face that is on no pile lies, and since when."""
        self._landed: dict[Card, float] = {}
        self._unsourced: dict[Player, deque[bool]] = {player: deque(maxlen=_LAST_CARDS) for player in PLAYERS}
        self._astray_since: float | None = None

    def see(self, seen: Observation) -> None:
        middle_y = seen.middle_y_mm
        lying = {
            sight.card: sight.at_mm
            for sight in seen.strays
            if sight.card
            and sight.confidence > SURE
            and sight.arm_gap_mm
            and abs(sight.at_mm[1] - middle_y) < _MIDDLE_MM
        }
        self._strays = {card: self._strays.get(card, (at_mm, seen.t)) for card, at_mm in lying.items()}
        for card, (_, since) in self._strays.items():
            if seen.t - since > _LAIN_S:
                self._landed.setdefault(card, seen.t)
        is_astray = sum(seen.t - t < _STRAYS_WITHIN_S for t in self._landed.values()) >= _STRAYS
        self._astray_since = (self._astray_since or seen.t) if is_astray else None

    def note(self, acts: Iterable[Act], tracks: Tracks, position: Position) -> None:
        """A spit card comes from no row. But if the rival's does not follow, it too may be a play from nowhere."""
        for act in acts:
            is_play = act.type in ("play", "illegal_play") or act.reason == "early_spit"
            if is_play and act.card != UNREAD and position.row(act.player).is_seen:
                self._unsourced[act.player].append(tracks.in_row(act.card, math.inf) is None)

    @property
    def agrees(self) -> bool:
        return self._astray_since is None and all(sum(each) < _DOUBTFUL for each in self._unsourced.values())

    def give_up(self) -> list[Player]:
        """The players whose rows are no longer to be followed."""
        hopeless = [player for player, each in self._unsourced.items() if sum(each) >= _HOPELESS]
        for player in hopeless:
            self._unsourced[player].clear()
        return hopeless

    def notices(self, seen: Observation, position: Position, rules: Rules) -> list[Event]:
        """Each is said once in a game."""
        unseen = [player for player in PLAYERS if not (rules.speed or position.row(player).is_seen)]
        out_of_view = [player for player in unseen if not seen.rows[player]]
        due = {
            NO_ROWS_IN_VIEW if len(out_of_view) == 2 else ONE_ROW_IN_VIEW: "row_out_of_view" * bool(out_of_view),
            ROW_NOT_UNDERSTOOD: "table_not_understood" * (unseen != out_of_view),
            PILE_NOT_UNDERSTOOD: "table_not_understood" * (seen.t - (self._astray_since or seen.t) > _LASTING_S),
        }
        new = {text: reason for text, reason in due.items() if reason and text not in self._said}
        self._said.update(new)
        return [Event("notice", seen.t, seen.t, reason=reason, text=text) for text, reason in new.items()]
