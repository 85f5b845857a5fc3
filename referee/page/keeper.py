"""What is left of a live game when it is over: its report, and its clips beside its log."""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from referee.display.clips import Clip, clip_name
from referee.errors import RefereeError
from referee.events.event import Event
from referee.events.log import EventLog
from referee.history.clips import save_clips
from referee.live import LiveGame
from referee.page.calls import CallBook, MadeCall
from referee.record.game import GameRecord, read_games, split_games
from referee.record.header import date_of


class Keeper:
    """Make it before the game runs. It works with or without a page."""

    def __init__(self, game: LiveGame, header: Mapping[str, Any], kept_log: EventLog | None = None) -> None:
        """`kept_log` is the game's log if that is in the user folder, and so in the history."""
        self._game, self.header, self._kept_log = game, header, kept_log
        self._saver = ThreadPoolExecutor(1, "clips")
        self._calls: dict[str, MadeCall] = {}
        self._unsaved: list[Event] = []
        self.book = CallBook(game.status, self._keep)
        game.attach(self.book)

    def games(self) -> list[GameRecord]:
        """Those in which a card was played, less any that the players have since deleted."""
        games = split_games(self.header, enumerate(self._game.lines[:]), date_of(self.header, Path()))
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
        """Not before a card is played: until then there is no game in the history to delete the pictures with."""
        if call:
            call.clip.result()
            self._unsaved.append(call.event)
        if self._kept_log and self.book.played:
            with suppress(OSError):  # a full disk costs the replay, not the game
                save_clips(self._kept_log.path, self._unsaved, self.clip_of)
            self._unsaved = []
