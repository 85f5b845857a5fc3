"""The live loop."""

import math
import time
from concurrent.futures import Future
from dataclasses import replace

from referee.app.live.caller import Caller
from referee.app.live.feed import Feed
from referee.app.live.listener import Listener, Relay
from referee.app.live.load import Load
from referee.app.live.lookout import Lookout
from referee.app.live.old_deal import DEALT_FOR_OTHER_RULES, OldDeal
from referee.app.live.requests import Request, Requests
from referee.app.live.status import Setup, Status
from referee.app.live.watch import BLIND_S
from referee.app.voice import Voice
from referee.common.errors import RefereeError
from referee.common.memory import return_freed_memory
from referee.common.pixels import Image
from referee.common.view import GameView
from referee.engine import Referee
from referee.games.events.calls import call_for, missed_notice
from referee.games.events.event import Event
from referee.games.events.lines import Line
from referee.games.events.log import EventLog
from referee.games.record.rows import RowLogger
from referee.learning.decks.models import load_models
from referee.sources import Frame, Source, Video, open_source
from referee.table.pace import Thinning

_STATUS_EVERY_S = 0.1
_IDLE_S = 0.05
_TRIM_EVERY_S = 10.0


class LiveGame:
    """`run` makes its caller the engine's thread. Every other method may be called from any thread."""

    def __init__(
        self, setup: Setup, source: Source, voice: Voice, log: EventLog | None = None, *, skips_nothing: bool = False
    ) -> None:
        """With `skips_nothing`, a film slows down for a busy computer."""
        self._setup, self._source, self._voice, self._log = setup, source, voice, log
        self._skips_nothing = skips_nothing
        self.caller = Caller(voice, setup)
        self._referee = _referee_for(setup)
        self._setups = [(-math.inf, setup)]
        self._feed: Feed | None = None
        self._relays: list[Relay] = []
        self._requests, self._rows = Requests(), RowLogger()
        self._load, self._thinning, self._pace = Load(), Thinning(), self._referee.pace
        self._lookout = Lookout(self._notice, lambda: self._referee.lose_sight())
        self._old_deal: OldDeal | None = None
        self.lines: list[Line] = []
        """All that has been logged so far, whether or not there is a log."""
        self.picture: Image | None = None
        """What the camera shows now."""
        self.ran_to_the_end = False
        """The source is a recording, and has run out."""
        self._t, self._jumps, self._trimmed_at = 0.0, 0, time.monotonic()
        self._paused = self._stopping = self._ended = self._log_failing = False
        self._publish()

    def attach(self, listener: Listener) -> None:
        self._relays.append(Relay(listener))

    def status(self) -> Status:
        return self._status

    def setup_at(self, t: float) -> Setup:
        return next(setup for since_t, setup in reversed(self._setups) if since_t <= t)

    @property
    def found_table(self) -> bool:
        return self._referee.found_table

    @property
    def _missed_s(self) -> float:
        return self._lookout.missed_s + self._referee.missed_s

    def submit(self, request: Request) -> Future[list[Event]]:
        """Run `request` between two frames, and log and say the events that it returns."""
        return self._requests.submit(request)

    def configure(self, setup: Setup) -> Future[list[Event]]:
        """A new camera, rule, deck or table area starts a new game; new names or a new voice do not."""
        return self.submit(lambda _: self._configure(setup))

    def new_game(self) -> Future[list[Event]]:
        return self.submit(lambda _: self._new_game())

    def keep_rule(self, name: str) -> Future[list[Event]]:
        """Add a house rule that the referee has noticed to those in force. The deal goes on."""
        return self.submit(lambda _: self._keep_rule(name))

    def toggle_pause(self) -> Future[list[Event]]:
        """A camera goes on unjudged; a recording waits."""
        return self.submit(lambda _: self._toggle_pause())

    def toggle_hold(self) -> Future[list[Event]]:
        return self.submit(lambda _: self._toggle_hold())

    def toggle_mute(self) -> Future[list[Event]]:
        return self.submit(lambda _: self._toggle_mute())

    def stop(self) -> None:
        self._stopping = True

    def run(self) -> None:
        """Referee until the source ends or `stop` is called. Call it on the main thread, where macOS opens cameras."""
        self._feed = feed = Feed(self._source, 0.0, self._relay_frame, skips_nothing=self._skips_nothing)
        try:
            while not (self._stopping or feed.ended):
                self._requests.serve(self._serve)
                self._step(feed := self._feed)
            self._lookout.pace.waiting(feed.passed_over_t, feed.blind_s)
            self._lookout.watch_pace()
            if feed.ended:
                self.ran_to_the_end = True
                self._emit(self._referee.finish())
                if isinstance(self._source, Video) and self.found_table:
                    for text in self._source.notices:
                        self._notice(text)
        finally:
            if missed_s := self._missed_s:
                self._emit([missed_notice(missed_s, self._feed.newest_s)])
            self._ended = True
            self._requests.close()
            self._feed.close()
            self._publish()
            for relay in self._relays:
                relay.close()

    def _step(self, feed: Feed) -> None:
        began_at = time.monotonic()
        feed.source.tend()
        frame = feed.take(_IDLE_S)
        self._lookout.watch_camera(feed)
        if frame is None:
            self._lookout.pace.waiting(feed.passed_over_t, feed.blind_s)
        elif not (self._paused and feed.live):
            self._judge(frame, feed)
        self._lookout.watch_pace()
        if time.monotonic() - self._published_at >= _STATUS_EVERY_S:
            self._publish()
        if began_at - self._trimmed_at >= _TRIM_EVERY_S:
            self._trimmed_at = began_at
            return_freed_memory()
        self._lookout.end_step(began_at)

    def _judge(self, frame: Frame, feed: Feed) -> None:
        in_play = _is_in_play(self._status)
        if self._lookout.pace.judged(frame.t, feed.passed_over_t, in_play, feed.live) or self._jumps != feed.jumps:
            self._referee.lose_sight()
        self._t, self._jumps = frame.t, feed.jumps
        if not self._skips_nothing:
            self._referee.wait_at_most(feed.slack_s)
        began_at, events = time.monotonic(), self._referee.update(frame)
        self._load.count(began_at, time.monotonic())
        is_short = self._load.is_short_of_time and not self._skips_nothing
        self._referee.is_short_of_time = feed.is_short_of_time = is_short
        self._pace = "idle" if is_short else self._referee.pace  # the calls come before smooth replays
        if self._old_deal and not self._old_deal.has_gone(self._referee, events):
            return
        self._old_deal = None
        self._emit(events)
        for stock in self._rows.see(frame.t, self._referee.game, self._referee.marks):
            self._write(stock)

    def _notice(self, text: str, reason: str | None = None) -> None:
        t = self._feed.newest_s if self._feed else self._t
        self._emit([Event("notice", t, t, reason=reason, text=text)])

    def _emit(self, events: list[Event]) -> None:
        if not events:
            return
        calls = self.caller.call(events)
        self._publish()
        for event, call in zip(events, calls, strict=True):
            self._write(event)  # first, so that a call once shown is in the log
            for relay in self._relays:
                relay.event(event, call)

    def _write(self, line: Line) -> None:
        self.lines.append(line)
        try:
            if self._log:
                self._log.write(line)
            self._log_failing = False
        except RefereeError as error:
            if not self._log_failing:
                self._log_failing = True
                notice = Event("notice", self._t, self._t, text=f"{error} The game goes on.")
                for relay in self._relays:
                    relay.event(notice, call_for(notice))

    def _relay_frame(self, frame: Frame) -> None:
        is_paused = self._paused and self._feed is not None and self._feed.live
        if is_shown := self._thinning.keeps(frame.t, "play" if is_paused else self._pace):
            self.picture = frame.image
        for relay in self._relays:
            relay.frame(frame, is_paused, is_shown)

    def _serve(self, request: Request) -> list[Event]:
        self._emit(events := request(self._referee))
        self._publish()
        return events

    def _toggle_pause(self) -> list[Event]:
        assert self._feed
        self._paused = self._feed.paused = not self._paused
        if self._paused and self._feed.live:
            self._referee.lose_sight()
            self._lookout.pace.restart()
        return []

    def _toggle_hold(self) -> list[Event]:
        game = self._referee.game()
        if game.phase == "ready" and not game.held:
            self._voice.hush()  # the count-in may have begun
        return self._referee.hold(not game.held)

    def _toggle_mute(self) -> list[Event]:
        self._voice.mute(not self._voice.muted)
        return []

    def _new_game(self) -> list[Event]:
        if self._setup.kept_rules:  # this engine was not told of them, and would have to notice them again
            return self._configure(replace(self._setup, rules=self._setup.rules_in_force, kept_rules=()))
        return self._referee.new_game()

    def _keep_rule(self, name: str) -> list[Event]:
        if name in self._setup.rules_in_force.names:
            return []
        if name not in self._referee.game().noticed_rules:
            raise RefereeError("That rule has not come up in this game. Choose it in the set-up.")
        return self._configure(replace(self._setup, kept_rules=(*self._setup.kept_rules, name)))

    def _configure(self, new: Setup) -> list[Event]:
        assert self._feed
        old, referee = self._setup, self._referee
        new_source = new.source not in (old.source, self._source.name)
        if new_source or new.starts_a_new_game(old):
            referee = _referee_for(new)
            referee.hold(self._referee.game().held)
        if new_source:
            self._source = open_source(new.source)
            self._feed.close()
            self._feed = Feed(self._source, self._feed.newest_s + BLIND_S, self._relay_frame)
            self._feed.paused = self._paused
        if referee is not self._referee:
            self._lookout.pace.restart()
            old_deal = self._old_deal or OldDeal.followed_by(self._referee, old.rules_in_force)
            self._old_deal = None if new_source or not old_deal or old_deal.suits(new.rules) else old_deal
        restarted = referee is not self._referee and self.found_table
        self._setup, self._referee = new, referee
        self._setups.append((self._t, new))
        self.caller.configure(new)
        events = [Event("correction", self._t, self._t, reason="new_game")] if restarted else []
        if (change := new.as_event(self._t)) != old.as_event(self._t):
            events.append(change)
        if restarted and self._old_deal:
            events.append(Event("notice", self._t, self._t, reason="rule_mismatch", text=DEALT_FOR_OTHER_RULES))
        return events

    def _publish(self) -> None:
        feed, game, camera = self._feed, self._referee.game(), self._referee.camera()
        trouble = self._lookout.trouble(feed) if feed else None
        if self._old_deal:
            camera = replace(camera, advice=(), suggested_rules=self._old_deal.rules.names)
        # Advice about the table would rest on too few frames, or on an old one.
        advice = () if trouble else (*camera.advice, *self._lookout.pace.advice)
        self._published_at = time.monotonic()
        self._status = Status(
            t=self._t,
            game=GameView(held=game.held) if self._old_deal else game,
            camera=replace(camera, advice=advice),
            setup=self._setup,
            source_name=self._source.name,
            fps=feed.fps if feed else 0.0,
            dropped=feed.dropped if feed else 0,
            missed_s=self._missed_s,
            trouble=None if self._ended else trouble,
            sound_trouble=self._voice.trouble,
            paused=self._paused,
            muted=self._voice.muted,
            ended=self._ended,
        )


def _is_in_play(status: Status) -> bool:
    """From when both rows show: on too few frames the hands are never seen to rest, so the deal is never called."""
    faces = sum(mark.label != "back" for mark in status.camera.marks)
    is_dealt = status.camera.area is not None and faces > len(status.setup.rules.stock_sizes)
    return is_dealt or status.game.phase not in ("searching", "between_deals", "over")


def _referee_for(setup: Setup) -> Referee:
    models = load_models(setup.deck, setup.model)
    referee = Referee(setup.rules_in_force, models.reader, setup.area, models.locator)
    referee.speak_aloud()
    return referee
