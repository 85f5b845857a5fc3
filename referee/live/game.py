"""The live loop."""

import math
import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import TypeAlias

from referee.decks.store import load_reader
from referee.engine import Referee
from referee.errors import RefereeError
from referee.events.calls import READY, SPIT, Call, call_for, urgent_phrases
from referee.events.event import Event
from referee.events.lines import Line
from referee.events.log import EventLog
from referee.events.switches import Switchboard
from referee.live.feed import Feed
from referee.live.listener import Listener, Relay
from referee.live.pace import KEEPING_UP, TOO_BUSY, Pace
from referee.live.status import Setup, Status
from referee.live.watch import BLIND_S, LOST
from referee.record.rows import RowLogger
from referee.source import Frame, Source, Video, open_source
from referee.voice import Voice

Request: TypeAlias = Callable[[Referee], list[Event]]

SEEING_AGAIN = "I can see the table again."
_STATUS_EVERY_S = 0.1
_IDLE_S = 0.05


class LiveGame:
    """`run` makes its caller the engine's thread. Every other method may be called from any thread."""

    def __init__(self, setup: Setup, source: Source, voice: Voice, log: EventLog | None = None) -> None:
        self._setup, self._source, self._voice, self._log = setup, source, voice, log
        voice.prepare(setup.voice, _phrases_for(setup))
        self._referee = _referee_for(setup)
        self._setups = [(-math.inf, setup)]
        self._feed: Feed | None = None
        self._relays: list[Relay] = []
        self._requests: queue.SimpleQueue[tuple[Request, Future[list[Event]]]] = queue.SimpleQueue()
        self._switchboard = Switchboard()
        self._rows = RowLogger()
        self.lines: list[Line] = []
        """All that has been logged so far, whether or not there is a log."""
        self._t = 0.0
        self._blind_since: float | None = None
        self._pace = Pace()
        self._ran_to_the_end = False
        self._told_of_pace: str | None = None
        self._held_up_at, self._jumps = -math.inf, 0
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
    def ran_to_the_end(self) -> bool:
        """The source is a recording, and has run out."""
        return self._ran_to_the_end

    def submit(self, request: Request) -> Future[list[Event]]:
        """Run `request` between two frames, and log and say the events that it returns."""
        future: Future[list[Event]] = Future()
        self._requests.put((request, future))
        if self._ended:
            self._refuse_requests()
        return future

    def configure(self, setup: Setup) -> Future[list[Event]]:
        """A new camera, rule, deck or table area starts a new game; new names or a new voice do not."""
        return self.submit(lambda _: self._configure(setup))

    def new_game(self) -> Future[list[Event]]:
        return self.submit(lambda _: self._new_game())

    def keep_rule(self, name: str) -> Future[list[Event]]:
        """Add a house rule that the referee has noticed to those in force. The deal goes on."""
        return self.submit(lambda _: self._keep_rule(name))

    def pause(self, paused: bool) -> Future[list[Event]]:
        """A camera goes on unjudged; a recording waits."""
        return self.submit(lambda _: self._pause(paused))

    def mute(self, muted: bool) -> None:
        self._voice.mute(muted)

    def test_sound(self) -> None:
        # Not the count-in itself, which players would act on.
        self._voice.test(Call(("Testing.", f"At a stall I say {READY} {SPIT}"), urgent=False))

    def stop(self) -> None:
        self._stopping = True

    def run(self) -> None:
        """Referee until the source ends or `stop` is called. Call it on the main thread, where macOS opens cameras."""
        self._feed = Feed(self._source, 0.0, self._relay_frame)
        try:
            while not (self._stopping or self._feed.ended):
                self._serve_requests()
                self._step(self._feed)
            self._pace.waiting(self._feed.passed_over_t, self._feed.blind_s)
            self._watch_pace()
            if self._feed.ended:
                self._ran_to_the_end = True
                self._emit(self._referee.finish())
                if isinstance(self._source, Video) and self.found_table:
                    for text in self._source.notices:
                        self._notice(text)
        finally:
            if missed_s := self._missed_s():
                self._notice(f"I missed {missed_s:.0f} seconds of the game.", "missed")
            self._ended = True
            self._refuse_requests()
            self._feed.close()
            self._publish()
            for relay in self._relays:
                relay.close()

    def _step(self, feed: Feed) -> None:
        began_at = time.monotonic()
        feed.source.tend()
        frame = feed.take(_IDLE_S)
        self._watch_sight(feed)
        if frame is None:
            self._pace.waiting(feed.passed_over_t, feed.blind_s)
        elif not (self._paused and feed.live):
            self._judge(frame, feed)
        self._watch_pace()
        if time.monotonic() - self._published_at >= _STATUS_EVERY_S:
            self._publish()
        if time.monotonic() - began_at > BLIND_S / 2:
            self._held_up_at = time.monotonic()

    def _judge(self, frame: Frame, feed: Feed) -> None:
        in_play = _is_in_play(self._status)
        if self._pace.judged(frame.t, feed.passed_over_t, in_play, feed.live) or self._jumps != feed.jumps:
            self._referee.lose_sight()
        self._t, self._jumps = frame.t, feed.jumps
        self._referee.wait_at_most(feed.slack_s)
        self._emit(self._referee.update(frame))
        for stock in self._rows.see(frame.t, self._referee.game, self._referee.camera):
            self._write(stock)

    def _watch_pace(self) -> None:
        if (trouble := self._pace.trouble) != self._told_of_pace:
            self._told_of_pace = trouble
            self._notice(trouble or KEEPING_UP, "too_few_frames" if trouble else "keeping_up")

    def _missed_s(self) -> float:
        return self._pace.missed_s if self._pace.missed_s > BLIND_S else 0.0  # less is a hiccup

    def _trouble(self, feed: Feed) -> str | None:
        """A computer that holds up this thread holds up the one that reads the camera too."""
        held_up = time.monotonic() - self._held_up_at < 2 * BLIND_S
        return None if feed.trouble == LOST and held_up and self._blind_since is None else feed.trouble

    def _watch_sight(self, feed: Feed) -> None:
        trouble = self._trouble(feed)
        if trouble and self._blind_since is None:
            self._blind_since = feed.newest_s
            self._referee.lose_sight()
            self._notice(trouble)
        elif not trouble and self._blind_since is not None and feed.newest_s > self._blind_since:
            self._blind_since = None
            self._notice(SEEING_AGAIN)

    def _notice(self, text: str, reason: str | None = None) -> None:
        t = self._feed.newest_s if self._feed else self._t
        self._emit([Event("notice", t, t, reason=reason, text=text)])

    def _emit(self, events: list[Event]) -> None:
        if not events:
            return
        calls = [self._call_for(event) for event in events]
        if any(event.reason in ("overrule", "reinstate") for event in events):
            self._voice.hush()  # what followed from the call may still be waiting to be said
        self._voice.say(*filter(None, calls))
        self._publish()
        for event, call in zip(events, calls, strict=True):
            self._write(event)  # first, so that a call once shown is in the log
            for relay in self._relays:
                relay.event(event, call)

    def _call_for(self, event: Event) -> Call | None:
        is_on = self._switchboard.lets_through(event, self._setup.calls_off)
        return call_for(event, self._setup.names) if is_on else None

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
        for relay in self._relays:
            relay.frame(frame, is_paused)

    def _serve_requests(self) -> None:
        while not self._requests.empty():
            request, future = self._requests.get()
            if not future.set_running_or_notify_cancel():
                continue
            try:
                events = request(self._referee)
            except Exception as error:
                future.set_exception(error)
            else:
                self._emit(events)
                self._publish()
                future.set_result(events)

    def _refuse_requests(self) -> None:
        try:
            while True:
                _, future = self._requests.get_nowait()
                if future.set_running_or_notify_cancel():
                    future.set_exception(RefereeError("The game has stopped."))
        except queue.Empty:
            return

    def _pause(self, paused: bool) -> list[Event]:
        assert self._feed
        self._paused = self._feed.paused = paused
        if paused and self._feed.live:
            self._referee.lose_sight()
            self._pace.restart()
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
            self._pace.restart()
        restarted = referee is not self._referee and self.found_table
        self._setup, self._referee = new, referee
        self._setups.append((self._t, new))
        self._voice.prepare(new.voice, _phrases_for(new))
        events = [Event("correction", self._t, self._t, reason="new_game")] if restarted else []
        if (change := new.as_event(self._t)) != old.as_event(self._t):
            events.append(change)
        return events

    def _publish(self) -> None:
        feed, camera = self._feed, self._referee.camera()
        trouble = (self._trouble(feed) or self._pace.trouble) if feed else None
        # Advice about the table would rest on too few frames, or on an old one.
        advice = () if trouble else (*camera.advice, *self._pace.advice)
        self._published_at = time.monotonic()
        self._status = Status(
            t=self._t,
            game=self._referee.game(),
            camera=replace(camera, advice=advice),
            setup=self._setup,
            source_name=self._source.name,
            fps=feed.fps if feed else 0.0,
            dropped=feed.dropped if feed else 0,
            missed_s=self._missed_s(),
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
    referee = Referee(setup.rules_in_force, load_reader(setup.deck), setup.area)
    referee.speak_aloud()
    return referee


def _phrases_for(setup: Setup) -> list[str]:
    """A computer that is too busy would be slow to render the words that say so."""
    return [TOO_BUSY, *urgent_phrases(setup.names)]
