"""What is left of a live game when it is over: its report, the evening's score, and its clips beside its log."""

import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from referee.app.display.clips import Clip, clip_name
from referee.app.live import LiveGame
from referee.app.page.calls import CallBook, MadeCall
from referee.app.page.evening import Evening
from referee.common.errors import RefereeError
from referee.common.storage import locked
from referee.games.events.event import Event
from referee.games.events.log import EventLog, logged_among
from referee.games.history.clips import save_clips
from referee.games.record.game import GameRecord
from referee.games.record.header import date_of
from referee.games.record.sitting import Sitting, read_games, sitting_of


class Keeper:
    """Make it before the game runs. It works with or without a page."""

    def __init__(
        self,
        game: LiveGame,
        header: Mapping[str, Any],
        kept_log: EventLog | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`kept_log` is the game's log if that is in the user folder, and so in the history."""
        self._game, self.header, self._kept_log, self._warn = game, header, kept_log, warn
        self.date = date_of(header, Path())
        self._saver = ThreadPoolExecutor(1, "clips")
        self._calls: dict[str, MadeCall] = {}
        self._unsaved: list[Event] = []
        self.book = CallBook(game.status, Sitting(header, self.date), self._keep)
        self.evening = Evening(self.date, self.games, game.caller.say_score)
        game.attach(self.book)
        game.attach(self.evening)

    def games(self) -> list[GameRecord]:
        """Those in which a card was played, less any that the players have since deleted."""
        games = sitting_of(self.header, enumerate(self._game.lines[:]), self.date).games()
        if (log := self._kept_log) and not log.is_behind:
            with suppress(RefereeError):
                games = read_games(log.path) if log.path.exists() else []
        return [game for game in games if game.was_played]

    def call_named(self, name: str) -> MadeCall | None:
        return self._calls.get(name)

    def clip_of(self, event: Event) -> Clip | None:
        call = self.call_named(clip_name(event))
        if not (call and call.clip.done() and (shelved := call.clip.result())):
            return None
        clip: Clip = json.loads(self.book.replays.read(*shelved).result())
        return clip

    def finish(self) -> None:
        """Wait for the last clips."""
        self.book.replays.cut()
        self._saver.submit(self._save).result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()
        self._saver.shutdown()
        self.book.replays.close()

    def _keep(self, call: MadeCall) -> None:
        self._calls[clip_name(call.event)] = call
        self._saver.submit(self._save, call)

    def _save(self, call: MadeCall | None = None) -> None:
        """A clip that finds no room is tried again with the next."""
        if call:
            call.clip.result()
            self._unsaved.append(call.event)
        trouble = self.book.replays.trouble
        # Not before a card is played: until then there is no game in the history to delete the pictures with.
        if self._kept_log and self._unsaved and self.book.played:
            try:
                self._save_beside(self._kept_log.path)
            except OSError as error:
                trouble = f"Some replays are not saved in the history: {error.strerror}. The game goes on."
        if trouble and trouble != self.book.trouble:
            self._warn(trouble)
        self.book.trouble = trouble

    def _save_beside(self, log: Path) -> None:
        """Only those of calls that are in the log, as their game may just have been deleted."""
        played = [game for game in self.book.sitting.all_games if game.was_played]
        ready = [event for event in self._unsaved if any(event in game.events for game in reversed(played))]
        with locked("history"):
            save_clips(log, logged := logged_among(ready, log), self.clip_of)
        self._unsaved = [event for event in self._unsaved if event not in logged]
