"""A reviewed game: its events, and the table as it stood after each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from referee.events.event import Event
from referee.rules import Player, Rules
from referee.view import GameView


@dataclass
class GameRecord:
    video_name: str
    names: Mapping[Player, str]
    rules: Rules
    duration_s: float = 0.0
    events: list[Event] = field(default_factory=list)
    tables: list[GameView] = field(default_factory=list)

    def add(self, events: Iterable[Event], table: GameView) -> None:
        for event in events:
            self.events.append(event)
            self.tables.append(table)
