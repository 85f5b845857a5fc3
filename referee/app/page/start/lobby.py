"""Does what the start page asks for, one thing at a time, on the main thread."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from referee.app.live import Setup
from referee.app.live.checkup import Finding, check_up
from referee.app.page.attach import Page
from referee.app.page.set_up import name_to_remember
from referee.app.page.start.previews import Previews
from referee.app.page.start.table import TablePage
from referee.app.page.start.viewfinder import Viewfinder
from referee.app.settings import Settings, load_settings, save_settings
from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.sources import Source, list_cameras, open_source
from referee.sources.phone import Phone

_PHONE_WAITS_S = 120.0
"""With no tab showing its code for this long, nobody is coming."""
_NO_CAMERA = "This computer has no camera. Plug one in, or choose a phone when you play."


@dataclass(frozen=True)
class Games:
    """How to run a game. The first two return when it is over."""

    demo: Callable[[Page], None]
    live: Callable[[Setup, Source, Page, bool], None]
    setup: Callable[[Settings, str | None], Setup]


class Lobby:
    def __init__(self, games: Games) -> None:
        self.table, self.previews, self.viewfinder = TablePage(), Previews(), Viewfinder()
        self.phone: Phone | None = None
        self.phone_shown_at = 0.0
        self.findings: list[Finding] = []
        self.problem: str | None = None
        """Why the last thing that was asked for failed."""
        self._games = games
        self._jobs: queue.Queue[Callable[[], None]] = queue.Queue()
        self._asking = threading.Lock()
        self._quitting = self._phone_is_for_deck = False

    @property
    def is_busy(self) -> bool:
        return self._jobs.unfinished_tasks > 0

    def picture(self) -> Image | None:
        """What the camera that is on shows."""
        return game.picture if (game := self.table.game) else self.viewfinder.picture()

    def ask(self, job: Callable[[], None]) -> None:
        """From any thread. It ends the game that is on."""
        with self._asking:
            self.table.leave()
            self._jobs.put(job)

    def run(self) -> None:
        try:
            while not self._quitting:
                self._wait_for_phone()
                self.previews.tend()
                with suppress(queue.Empty):
                    self._do(self._jobs.get(timeout=0.1))
        finally:
            self.put_away()

    def _do(self, job: Callable[[], None]) -> None:
        with self._asking:
            self.problem = None
            if self._jobs.empty():
                self.table.expect_game()
        try:
            job()
        except RefereeError as error:
            self.problem = str(error)
        finally:
            self._jobs.task_done()

    def _wait_for_phone(self) -> None:
        if not self.phone or self.is_busy:
            return
        if self.phone.gate.has_pictures:
            self._jobs.put(self._play_with_phone)
        elif time.monotonic() - self.phone_shown_at > _PHONE_WAITS_S:
            self.put_away()

    # The jobs.

    def put_away(self) -> None:
        """Switch the cameras off, and stop listening for a phone."""
        self.previews.close()
        if phone := self.phone:
            self.phone = None
            phone.close()

    def quit(self) -> None:
        self._quitting = True

    def play_demo(self) -> None:
        self.put_away()
        self.table.is_demo = True
        self._games.demo(self.table.showing)

    def play(self, source: str, for_deck: bool) -> None:
        """From a camera's number or a stream's URL."""
        self.put_away()
        if for_deck:
            self.viewfinder.show(open_source(source), self.table.left)
            return
        settings = load_settings()
        if camera := name_to_remember(source, {str(each.index): each.name for each in list_cameras()}):
            save_settings(replace(settings, camera=camera))
        setup = self._games.setup(settings, source)
        self._play(setup, open_source(source), settings.record)

    def call_phone(self, address: str, for_deck: bool) -> None:
        self.put_away()
        self._phone_is_for_deck = for_deck
        self.phone, self.phone_shown_at = Phone(address), time.monotonic()
        self.phone.sees_table = lambda: for_deck or self.table.is_in_view()

    def check(self) -> None:
        self.put_away()
        self.findings = []
        try:
            settings = load_settings()
        except RefereeError as error:
            settings = Settings()
            self.findings.append(Finding("settings", False, str(error)))
        has_camera = bool(list_cameras())
        for finding in check_up(self._games.setup(settings, None)):
            if has_camera or finding.part != "frame rate":
                is_missing = finding.part == "camera" and not has_camera
                self.findings.append(replace(finding, text=_NO_CAMERA) if is_missing else finding)

    def _play_with_phone(self) -> None:
        if phone := self.phone:
            try:
                if self._phone_is_for_deck:
                    self.viewfinder.show(phone, self.table.left)
                else:
                    settings = load_settings()
                    self._play(self._games.setup(settings, phone.name), phone, settings.record)
            finally:
                self.put_away()

    def _play(self, setup: Setup, source: Source, record: bool) -> None:
        self.table.is_demo = False
        try:
            self._games.live(setup, source, self.table.showing, record)
        except RefereeError:
            source.close()  # the game may have failed before it took the camera over
            raise
