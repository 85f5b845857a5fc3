"""Judging a whole video, for the command line and the page alike."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import cv2

from referee.app.display.clips import Clip
from referee.app.display.wording import clock
from referee.app.live import Setup
from referee.app.report.evidence import ClipCutter
from referee.common.view import CameraView, GameView
from referee.engine import Referee
from referee.games.events.calls import missed_notice
from referee.games.events.event import Event
from referee.games.events.lines import Line
from referee.games.events.log import EventLog
from referee.games.events.stocks import StockTop
from referee.games.record.header import date_of, file_date, header_for
from referee.games.record.rows import RowLogger
from referee.games.record.sitting import Sitting, sitting_of
from referee.games.record.unrefereed import nothing_refereed
from referee.learning.decks.models import load_models
from referee.sources import Frame
from referee.sources.ahead import Ahead
from referee.sources.video import Video

if TYPE_CHECKING:
    from referee.app.report.video import OverlayVideo

_JUDGED_AHEAD = 8


class _Judged(NamedTuple):
    frame: Frame
    events: list[Event]
    stocks: list[StockTop]
    views: tuple[GameView, CameraView] | None


class Review:
    """One pass over a video. Afterwards it holds the log's lines, the games, and their clips until it is closed."""

    def __init__(self, path: Path, video: Video, setup: Setup, *, with_clips: bool = True) -> None:
        cv2.setNumThreads(1)  # the pictures are small, and decoding and the models already fill the cores
        self._path, self._video, self._setup = path, video, setup
        models = load_models(setup.deck, setup.model)
        self._referee = Referee(setup.rules, models.reader, setup.area, models.locator)
        self._cutter = ClipCutter() if with_clips else None
        filmed = video.filmed or file_date(path, video.name)
        self.header = header_for("review", video.name, setup.names, setup.rules, setup.deck, filmed)
        self.lines: list[Line] = []
        self.t = 0.0
        """How far it has come."""
        self._logged = 0

    def judge(
        self,
        on_event: Callable[[Event], None] = lambda _: None,
        on_second: Callable[[float], None] = lambda _: None,
        log: EventLog | None = None,
        film: "OverlayVideo | None" = None,
    ) -> None:
        """Raises RefereeError if nothing in the video could be refereed. To stop early, raise from `on_second`."""
        referee = self._referee

        def record(events: list[Event], stocks: Sequence[StockTop] = ()) -> None:
            self.lines += [*events, *stocks]
            if self._cutter:
                self._cutter.keep(events)
            if film:
                film.say(events)
            if log:
                self._write(log)
            for event in events:
                on_event(event)

        judging = self._judged(with_views=film is not None)
        # Clips and the MP4 take as long as the judging, and so are made beside it.
        judged = Ahead(judging, _JUDGED_AHEAD) if film or self._cutter else judging
        with closing(judging), closing(judged):
            for frame, events, stocks, views in judged:
                if film and views:
                    film.add(frame, *views)
                if self._cutter:
                    self._cutter.add(frame)
                record(events, stocks)
                if int(frame.t) != int(self.t):
                    on_second(frame.t)
                self.t = frame.t
        record(referee.finish())
        cut_short = self._video.cut_short
        name = f"{self._path}, which is cut short at {clock(self.t)}" if cut_short else str(self._path)
        events = [line for line in self.lines if isinstance(line, Event) and line.type != "correction"]
        if failure := nothing_refereed(name, events, referee.camera()):
            raise failure
        record([Event("notice", self.t, self.t, text=text) for text in self._video.notices])
        if referee.missed_s:
            record([missed_notice(referee.missed_s, self.t)])
        if self._cutter:
            self._cutter.cut()

    def _judged(self, with_views: bool) -> Generator[_Judged, None, None]:
        referee, rows, later_names = self._referee, RowLogger(), dict(self._setup.later_names)
        for number, (frame, events) in enumerate(referee.watch(self._video)):
            if names := later_names.get(number):
                events = [replace(self._setup, names=names).as_event(frame.t), *events]
            views = (referee.game(), referee.camera()) if with_views else None
            yield _Judged(frame, events, rows.see(frame.t, referee.game, referee.marks), views)

    @property
    def deck(self) -> str | None:
        """The taught deck that was last on the table."""
        return self._referee.camera().deck

    @property
    def missed_s(self) -> float:
        return self._referee.missed_s

    def sitting(self) -> Sitting:
        return sitting_of(self.header, enumerate(self.lines, 2), date_of(self.header, self._path))

    def clip_of(self, event: Event) -> Clip | None:
        return self._cutter.clip_of(event) if self._cutter else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._cutter:
            self._cutter.close()

    def _write(self, log: EventLog) -> None:
        """Notices and rows alone must not replace an earlier log."""
        if self._logged or any(
            isinstance(line, Event) and line.type not in ("notice", "correction") for line in self.lines
        ):
            for line in self.lines[self._logged :]:
                log.write(line)
                self._logged += 1
