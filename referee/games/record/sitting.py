"""Turning a log into its games. The page, the report, the history and the summary all ask this."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from referee.common.errors import RefereeError
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.event import Event
from referee.games.events.lines import Line, parse_names
from referee.games.events.log import read_lines
from referee.games.events.marks import Deletion, Filing, Mark, Renaming
from referee.games.events.standing import LANDINGS
from referee.games.events.stocks import StockTop
from referee.games.record.game import GameRecord, says_a_row_is_unseen
from referee.games.record.header import date_of
from referee.games.record.rematch import follows_a_missed_win
from referee.rules import Rules

_SETUP_IN_WORDS = re.compile(r"A: (.*); B: (.*); rules: (.*?); deck: (.*)", re.DOTALL)
"""How earlier logs give a change of set-up."""


class Sitting:
    """Takes a log's lines in order. A game ends when it is won or drawn, seen or not, or on a call for a new one."""

    def __init__(self, header: Mapping[str, Any], date: datetime) -> None:
        self.header, self._date = header, date
        self.names = parse_names(header.get("players") or DEFAULT_NAMES)
        self.rules = Rules.named(header.get("rules") or ())
        """With `names` and `deck`, the set-up after the last line."""
        self.deck = str(header["deck"]) if header.get("deck") else None
        self.all_games = [self._new_game()]
        """With those that never began, and those that are deleted."""
        self._coming = self._new_game()  # the next game's rows are seen before its deal is called
        self._marks: list[tuple[int, Mark]] = []
        self._is_over = False
        self._set_up_t: float | None = None
        """When the set-up was changed, until it shows whether that was for this game or the next."""

    def add(self, number: int, line: Line) -> None:
        if isinstance(line, Mark):
            self._marks.append((number, line))
        elif isinstance(line, StockTop) or says_a_row_is_unseen(line):
            (self._coming if self._is_over else self.all_games[-1]).add(number, line)
        elif (line.type, line.reason) == ("correction", "setup"):
            self._change_set_up(line)
        elif (line.type, line.reason) == ("correction", "new_game"):
            self._next_game()
        else:
            self._follow(number, line)

    def games(self, *, with_deleted: bool = False) -> list[GameRecord]:
        """Ask once the lines have ended."""
        last = self.all_games[-1]
        another_deal = Event("deal", last.end_t, last.end_t)
        if self._set_up_t is not None and not follows_a_missed_win(last, another_deal):
            self._set_up(last)
        games = [game for game in self.all_games if game.has_begun]
        by_start = {round(game.start_t, 3): game for game in games}
        for number, mark in self._marks:
            if game := by_start.get(round(mark.t, 3)):
                game.lines[number] = mark
                game.names = mark.players if isinstance(mark, Renaming) else game.names
                game.filing = mark if isinstance(mark, Filing) else game.filing
                game.is_deleted |= isinstance(mark, Deletion)
        games = [game for game in games if game.was_played] or games[-1:]
        return [game for game in games if with_deleted or not game.is_deleted]

    def _follow(self, number: int, event: Event) -> None:
        is_rematch = event.type == "deal" and follows_a_missed_win(self.all_games[-1], event)
        if is_rematch or (self._is_over and (event.type in ("deal", "spit") or event.reason == "joined")):
            self._next_game()
        game = self.all_games[-1]
        if self._set_up_t is not None and event.type in (*LANDINGS, "game_end") and event.t >= self._set_up_t:
            self._set_up(game)
        game.add(number, event)
        if event.type in ("game_end", "correction"):
            self._is_over = game.ending is not None

    def _next_game(self) -> None:
        self._coming.began_without_a_row = self.all_games[-1].lacks_a_row
        self.all_games[-1].ledger.close()
        self.all_games.append(self._coming)
        self._set_up(self._coming)
        self._is_over, self._coming = False, self._new_game()

    def _change_set_up(self, change: Event) -> None:
        if change.players:
            self.names, self.rules, self.deck = dict(change.players), Rules.named(change.rules or ()), change.deck
        elif words := _SETUP_IN_WORDS.fullmatch(change.text or ""):
            self.names = {"A": words[1], "B": words[2]}
            self.rules = Rules.named(name for name in words[3].split(", ") if name != "standard")
            self.deck = None if words[4] == "standard" else words[4]
        if not self.all_games[-1].was_played:
            self._set_up(self.all_games[-1])
        elif not self._is_over:
            self._set_up_t = change.t

    def _set_up(self, game: GameRecord) -> None:
        game.names, game.rules, game.deck, self._set_up_t = self.names, self.rules, self.deck, None

    def _new_game(self) -> GameRecord:
        return GameRecord(str(self.header.get("source") or ""), self.names, self.rules, self.deck, self._date)


def sitting_of(header: Mapping[str, Any], lines: Iterable[tuple[int, Line]], date: datetime) -> Sitting:
    sitting = Sitting(header, date)
    for number, line in lines:
        sitting.add(number, line)
    return sitting


def read_sitting(path: Path) -> Sitting:
    header, lines = read_lines(path)
    try:
        return sitting_of(header, lines.items(), date_of(header, path))
    except (ValueError, TypeError, AttributeError, RefereeError) as error:
        why = error if isinstance(error, RefereeError) else "Its players or rules cannot be read."
        raise RefereeError(f"{path} is damaged, or from a later version. {why}") from None


def read_games(path: Path) -> list[GameRecord]:
    return read_sitting(path).games()
