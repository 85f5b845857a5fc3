"""The referee: frames in, events out. `live` and `review` both run this."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from referee.common.area import TableArea
from referee.common.view import CameraView, GameView, Mark
from referee.games.events.calls import TAKE_BACK_CALL_S
from referee.games.events.event import Event
from referee.rules import Card, Player, Rules, Side
from referee.sources import Frame
from referee.table.calibrator import Calibrator
from referee.table.glance import Glance
from referee.table.obstacles import Obstacle
from referee.table.outage import Outage
from referee.table.pace import TICKS_A_LOOK, LookRate, is_due
from referee.table.prefetch import Aim, Prefetched, prefetch
from referee.table.preview import Preview
from referee.tracking import corrections
from referee.tracking.patience import Patience
from referee.tracking.tracker import Tracker
from referee.vision.locator import Locator
from referee.vision.reader import Reader

_IDLE_S = 10.0
"""A table on which nothing has moved for this long is watched as in a lull."""
_STANDARD = Rules()


class Referee:
    """Takes one frame at a time and never looks ahead. Use it from one thread."""

    def __init__(
        self,
        rules: Rules = _STANDARD,
        reader: Reader | None = None,
        area: TableArea | None = None,
        locator: Locator | None = None,
    ) -> None:
        self._locator, self._reader = locator or Locator(), reader or Reader()
        self._calibrator = Calibrator(self._locator, self._reader, len(rules.stock_sizes), area)
        self._tracker = Tracker(rules, self._calibrator.second_look)
        self._preview = Preview(self._calibrator)
        self._outage = Outage()
        self._looked_t = -1.0
        self.is_short_of_time = False
        """Set it while the computer cannot keep up: the referee looks less, and keeps its looks for the piles."""
        self._moves = 0
        self._has_begun = False
        """Cards that only lie like a game give no event at all."""
        self._obstacle: Obstacle | None = None

    def update(self, frame: Frame) -> list[Event]:
        """What the referee learns from this frame: usually nothing."""
        return self._update(frame, None)

    def watch(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, list[Event]]]:
        """Each frame of a recording, with just what `update` would give for it. Sooner, as it uses a second core."""
        for frame, ready in prefetch(frames, self._locator, self._aim, self._last_look):
            yield frame, self._update(frame, ready)

    @property
    def pace(self) -> LookRate:
        observer, pace = self._calibrator.observer, self._tracker.pace
        if pace != "race" and observer and self._looked_t - observer.stirred_t > _IDLE_S:
            return "idle"
        if pace == "lull" or not self.is_short_of_time:
            return pace
        return "rows" if self._tracker.are_piles_left_alone else "play"

    def _aim(self) -> Aim:
        observer = self._calibrator.observer
        return Aim(observer.canvas if observer else None, self._calibrator.seating.mirrored, TICKS_A_LOOK[self.pace])

    def _last_look(self) -> tuple[float, Glance | None]:
        observer = self._calibrator.observer
        return self._looked_t, observer.glance if observer else None

    def _update(self, frame: Frame, ready: Prefetched | None) -> list[Event]:
        self._preview.count_frame(frame.t)
        if not is_due(frame.t, self._looked_t, TICKS_A_LOOK[self.pace]):
            return []
        self._looked_t = frame.t
        tracker = self._tracker
        is_playing = tracker.phase in ("playing", "stalled")
        seen = self._calibrator.look(frame.image, frame.t, tracker.is_in_play, ready, minds_haze=is_playing)
        observer = self._calibrator.observer
        events = self._notices(frame.t) + self._outage.follow(observer.haze if observer else None, frame.t)
        if not self._has_begun and self._calibrator.began_mid_game:
            tracker.lose_count()
        if seen is None:
            return events
        events += tracker.take_in(seen)
        if self._moves != self._calibrator.moves:
            self._moves = self._calibrator.moves
            if self._has_begun:
                events.insert(0, Event("resync", frame.t, frame.t, reason="camera_moved"))
        self._has_begun |= any(event.type != "notice" for event in events)
        return events

    def _notices(self, t: float) -> list[Event]:
        """Say once why a table that is in the picture is not being refereed."""
        obstacle = self._calibrator.reviser.obstacle
        is_new, self._obstacle = obstacle != self._obstacle, obstacle
        return [Event("notice", t, t, reason=obstacle.reason, text=obstacle.text)] if obstacle and is_new else []

    def finish(self) -> list[Event]:
        """The frames have ended. Returns the events that were waiting for more evidence."""
        return self._tracker.finish()

    def speak_aloud(self) -> None:
        """The players hear the calls, so give them time to listen before an illegal card is taken to stand."""
        self._tracker.patience = Patience(TAKE_BACK_CALL_S)

    def wait_at_most(self, seconds: float) -> None:
        """Frames will not wait longer. A refinement that is not done by then is taken in with a later frame."""
        self._calibrator.refinements.wait_at_most(seconds)

    def lose_sight(self) -> None:
        """Frames will be missing for a while: make no call that rests on what was seen before."""
        self._tracker.lose_sight()

    @property
    def found_table(self) -> bool:
        """Whether a game's layout has been seen."""
        return self._calibrator.reviser.has_found_game or self._has_begun

    @property
    def missed_s(self) -> float:
        """How much of the game went unjudged because the picture was blurred or zoomed."""
        return self._outage.missed_s

    def game(self) -> GameView:
        return self._tracker.view()

    def camera(self) -> CameraView:
        places = self._obstacle.places if self._obstacle else None
        suggested = self._tracker.rules.with_places(places).names if places is not None else None
        return replace(self._preview.view(), suggested_rules=suggested, deck=self._reader.deck_in_use)

    def marks(self) -> tuple[Mark, ...]:
        """The part of `camera()` that is quick to give."""
        return self._preview.marks()

    def hold(self, held: bool) -> list[Event]:
        """Hold back the call that starts a deal, or release it."""
        return corrections.hold(self._tracker, held)

    def new_game(self) -> list[Event]:
        last = self._tracker
        self._tracker = Tracker(last.rules, self._calibrator.second_look, last.house_rules)
        self._tracker.patience = last.patience
        self.hold(last.held)
        return [Event("correction", last.now, last.now, reason="new_game")]

    def overrule(self, call: Event) -> list[Event]:
        return corrections.overrule(self._tracker, call)

    def reinstate(self, call: Event) -> list[Event]:
        return corrections.reinstate(self._tracker, call)

    def correct_card(
        self,
        card: Card,
        *,
        pile: Side | None = None,
        player: Player | None = None,
        place: int | None = None,
        was: Card | None = None,
    ) -> list[Event]:
        """Name the top of a spit pile, or of a player's stock pile (counted from 0 at their left).

        `was` is the card that was shown there when the player chose it, in case another has landed since.
        """
        return corrections.correct_card(self._tracker, card, pile, player, place, was)

    def correct_count(self, player: Player, cards: int) -> list[Event]:
        return corrections.correct_count(self._tracker, player, cards)

    def give_counts(self, counts: Mapping[Player, int]) -> list[Event]:
        return corrections.give_counts(self._tracker, counts)
