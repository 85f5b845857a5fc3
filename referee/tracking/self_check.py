"""Holding the hypothesis against the table: while they disagree nobody is accused, and if that lasts it is said."""

import math
from collections import deque
from typing import NamedTuple

from referee.games.events.calls import NO_ROWS_IN_VIEW, ONE_ROW_IN_VIEW, PILE_NOT_UNDERSTOOD, ROW_NOT_UNDERSTOOD
from referee.games.events.event import Event
from referee.rules import PLAYERS, Card, Player, Position, Rules, opponent
from referee.table.observation import Observation
from referee.tracking import odds
from referee.tracking.card_track import SURE
from referee.tracking.card_tracks import CardTracks
from referee.tracking.fouls import JOINS_SPIT_S
from referee.tracking.hypothesis import Hypothesis

_STRAYS, _STRAYS_WITHIN_S = 2, 8.0
"""So many cards that come to rest in the middle, on no pile, mean that there is a pile there."""
_LAIN_S, _MIDDLE_MM = 0.5, 70.0
_LAST_CARDS, _DOUBTFUL, _HOPELESS = 6, 3, 5
"""Of a player's last cards, so many were never seen in their row: first it is doubted, and then it is given up."""
_LASTING_S = 6.0


class _Source(NamedTuple):
    card: Card
    in_row: bool


class SelfCheck:
    def __init__(self) -> None:
        self._said: set[str] = set()
        self.start_again()

    def start_again(self) -> None:
        """With a new deal, or a new layout."""
        self._first_t = math.inf
        self._strays: dict[Card, float] = {}
        """Since when each face has lain in the middle, on no pile."""
        self._landed: dict[Card, float] = {}
        self._sources: dict[Player, deque[_Source]] = {player: deque(maxlen=_LAST_CARDS) for player in PLAYERS}
        self._bringers: dict[Card, Player] = {}
        """Whose hand last brought each card. The hypothesis may have that wrong."""
        self._astray_since: float | None = None

    def see(self, seen: Observation) -> None:
        middle_y, self._first_t = seen.middle_y_mm, min(self._first_t, seen.t)
        lying = {
            detection.card
            for detection in seen.strays
            if detection.card
            and detection.confidence > SURE
            and detection.arm_gap_mm
            and abs(detection.at_mm[1] - middle_y) < _MIDDLE_MM
        }
        self._strays = {card: self._strays.get(card, seen.t) for card in lying}
        for card, since in self._strays.items():
            if seen.t - since > _LAIN_S:
                self._landed.setdefault(card, seen.t)
        is_astray = sum(seen.t - t < _STRAYS_WITHIN_S for t in self._landed.values()) >= _STRAYS
        self._astray_since = (self._astray_since or seen.t) if is_astray else None

    def note_cards(self, tracks: CardTracks, hypothesis: Hypothesis) -> None:
        """Each card that has come to lie on a pile should have been in its player's row, or be a spit card."""
        position = hypothesis.position
        for track in (face for face in tracks.landings.faces if face.confidence > SURE):
            if not (track.card and track.belief.laid > odds.CALL_SHARE) or track.since < self._first_t:
                continue
            is_noted = track.card in self._bringers
            player = self._bringers[track.card] = PLAYERS[track.belief.of_a < 0]
            if is_noted:
                continue
            is_sourced, rival = tracks.in_row(track.card, math.inf) is not None, opponent(player)
            may_spit_alone = hypothesis.doubt or not position.row(rival).spit_cards
            is_spat = any(act.card == track.card and act.type == "spit" and not act.reason for act in hypothesis.story)
            if position.row(player).is_seen and (is_sourced or not (is_spat and may_spit_alone)):
                self._sources[player].append(_Source(track.card, is_sourced))
        paired = self._spat_in_pairs(hypothesis)
        for sources in self._sources.values():
            for source in [each for each in sources if not each.in_row and each.card in paired]:
                sources.remove(source)

    def _spat_in_pairs(self, hypothesis: Hypothesis) -> set[Card]:
        paired: set[Card] = set()
        first = None
        for act in (act for act in hypothesis.story if act.type == "spit" and act.card in self._bringers):
            if first and self._bringers[first.card] != self._bringers[act.card] and act.t - first.t < JOINS_SPIT_S:
                paired, first = paired | {first.card, act.card}, None
            else:
                first = act
        return paired

    @property
    def agrees(self) -> bool:
        return self._astray_since is None and all(self._from_nowhere(player) < _DOUBTFUL for player in PLAYERS)

    def give_up(self) -> list[Player]:
        """The players whose rows are no longer to be followed."""
        hopeless = [player for player in PLAYERS if self._from_nowhere(player) >= _HOPELESS]
        for player in hopeless:
            self._sources[player].clear()
        return hopeless

    def _from_nowhere(self, player: Player) -> int:
        return sum(not source.in_row for source in self._sources[player])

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
