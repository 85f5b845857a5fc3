"""Splitting a log into its games."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.events.calls import DEFAULT_NAMES
from referee.events.event import Event
from referee.events.lines import Line, parse_names
from referee.events.log import read_lines
from referee.events.standing import LANDINGS, standing
from referee.events.stocks import Renaming, StockTop
from referee.record.header import date_of
from referee.record.rematch import follows_a_missed_win
from referee.rules import Player, Rules

_SETUP = re.compile(r"A: (.*); B: (.*); rules: (.*?); deck: .*", re.DOTALL)


@dataclass
class GameRecord:
    source: str
    names: Mapping[Player, str]
    rules: Rules
    log_date: datetime
    events: list[Event] = field(default_factory=list)
    """As they were logged, with every call and every correction."""
    stocks: list[StockTop] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)
    """The numbers of the log's lines that no other game needs."""

    @property
    def start_t(self) -> float:
        """It also tells this game from the others in its log."""
        return next((event.t for event in self.events if _is_play(event)), 0.0)

    @property
    def end_t(self) -> float:
        return max((event.decided for event in self.events if _is_play(event)), default=0.0)

    @property
    def date(self) -> datetime:
        return self.log_date + timedelta(seconds=int(self.start_t))

    @property
    def ending(self) -> Event | None:
        """The `game_end` that stands."""
        return next((event for event in reversed(standing(self.events)) if event.type == "game_end"), None)

    @property
    def was_played(self) -> bool:
        """Rows that were laid out and cleared away again are no game."""
        return any(event.type in LANDINGS for event in self.events)


def read_games(path: Path, *, with_rows: bool = True) -> list[GameRecord]:
    header, lines = read_lines(path, with_rows=with_rows)
    try:
        return split_games(header, lines.items(), date_of(header, path))
    except (KeyError, TypeError, AttributeError, RefereeError) as error:
        why = error if isinstance(error, RefereeError) else "Its players or rules cannot be read."
        raise RefereeError(f"{path} is damaged, or from a later version. {why}") from None


def split_games(header: Mapping[str, Any], lines: Iterable[tuple[int, Line]], date: datetime) -> list[GameRecord]:
    """A game ends when it is won or drawn, seen or not, or when the players ask for a new one."""
    names = parse_names(header.get("players") or DEFAULT_NAMES)
    rules = Rules.named(header.get("rules") or ())

    def new_game() -> GameRecord:
        return GameRecord(str(header.get("source") or ""), names, rules, date)

    games, renamings = [new_game()], []
    is_over = False
    coming = new_game()  # the next game's rows are seen before its deal is called
    for number, line in lines:
        if isinstance(line, Renaming):
            renamings.append((number, line))
            continue
        if isinstance(line, StockTop):
            game = coming if is_over else games[-1]
            game.stocks.append(line)
            game.lines.add(number)
            continue
        is_new_game = (line.type, line.reason) == ("correction", "new_game")
        is_over = is_over or (line.type == "deal" and follows_a_missed_win(games[-1].events, line, rules))
        if is_new_game or (is_over and (line.type in ("deal", "spit") or line.reason == "joined")):
            games.append(coming)
            coming.names, coming.rules = names, rules
            is_over, coming = False, new_game()
        game = games[-1]
        if (line.type, line.reason) == ("correction", "setup"):
            if setup := _SETUP.fullmatch(line.text or ""):
                names = {"A": setup[1], "B": setup[2]}
                rules = Rules.named(name for name in setup[3].split(", ") if name != "standard")
            if not is_over:
                game.names, game.rules = names, rules
        elif not is_new_game:
            game.events.append(line)
            game.lines.add(number)
            if line.type == "game_end" or (is_over and line.type == "correction"):
                is_over = game.ending is not None
    games = [game for game in games if any(map(_is_play, game.events))]
    by_start = {game.start_t: game for game in games} if renamings else {}
    for number, renaming in renamings:
        if renamed := by_start.get(renaming.t):
            renamed.names = renaming.players
            renamed.lines.add(number)
    return [game for game in games if game.was_played] or games[-1:]


def _is_play(event: Event) -> bool:
    return event.type not in ("notice", "correction") and event.reason != "camera_moved"
