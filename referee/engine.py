"""The referee: frames in, events out. `live` and `review` both run this."""

import math

from referee.events.event import Event
from referee.rules import Card, Player, Rules, Side
from referee.source import Frame
from referee.table.area import TableArea
from referee.table.preview import Preview
from referee.table.watcher import TableWatcher
from referee.tracking import corrections
from referee.tracking.tracker import Tracker
from referee.view import CameraView, GameView
from referee.vision.locator import Locator
from referee.vision.reader import Reader

_LOOKS_PER_S = 15
"""Enough to see every card of a quick run. Races and slaps get twice as many."""
_STANDARD = Rules()


class Referee:
    """Takes one frame at a time and never looks ahead. Use it from one thread."""

    def __init__(self, rules: Rules = _STANDARD, reader: Reader | None = None, area: TableArea | None = None) -> None:
        self._watcher = TableWatcher(Locator(), reader or Reader(), len(rules.stock_sizes), area)
        self._tracker = Tracker(rules)
        self._preview = Preview(self._watcher)
        self._tick = -math.inf
        self._moves = 0

    def update(self, frame: Frame) -> list[Event]:
        """What the referee learns from this frame: usually nothing."""
        self._preview.count_frame(frame.t)
        # Looks keep to a grid in time, so that the frame rate does not change which moments are seen.
        tick = math.floor(frame.t * 2 * _LOOKS_PER_S + 0.25)
        if tick == self._tick or (tick // 2 == self._tick // 2 and not self._tracker.is_racing):
            return []
        self._tick = tick
        seen = self._watcher.look(frame.image, frame.t)
        if seen is None:
            self._tracker.lose_sight()
            return []
        events = self._tracker.update(seen)
        if self._moves != self._watcher.moves:
            self._moves = self._watcher.moves
            events.insert(0, Event("resync", frame.t, frame.t, reason="camera_moved"))
        return events

    def finish(self) -> list[Event]:
        """The frames have ended. Returns the events that were waiting for more evidence."""
        return self._tracker.finish()

    def lose_sight(self) -> None:
        """Frames will be missing for a while: make no call that rests on what was seen before."""
        self._tracker.lose_sight()

    @property
    def found_table(self) -> bool:
        """Whether a Spit layout has been seen."""
        return self._watcher.observer is not None

    def game(self) -> GameView:
        return self._tracker.view()

    def camera(self) -> CameraView:
        return self._preview.view()

    def hold(self, held: bool) -> list[Event]:
        """Hold back the call that starts a deal, or release it."""
        return corrections.hold(self._tracker, held)

    def new_game(self) -> list[Event]:
        now = self._tracker.now
        self._tracker = Tracker(self._tracker.rules)
        return [Event("correction", now, now, reason="new_game")]

    def overrule(self, call: Event) -> list[Event]:
        return corrections.overrule(self._tracker, call)

    def correct_card(
        self, card: Card, *, pile: Side | None = None, player: Player | None = None, place: int | None = None
    ) -> list[Event]:
        """Name the top of a spit pile, or of a player's stock pile (counted from 0 at their left)."""
        return corrections.correct_card(self._tracker, card, pile, player, place)

    def correct_count(self, player: Player, cards: int) -> list[Event]:
        return corrections.correct_count(self._tracker, player, cards)
