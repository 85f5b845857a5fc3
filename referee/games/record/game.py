"""One game, as its log records it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from referee.games.events.event import Event
from referee.games.events.lines import Line
from referee.games.events.marks import Filing
from referee.games.events.standing import LANDINGS, Ledger
from referee.games.events.stocks import StockTop
from referee.rules import Player, Rules

_ROW_UNSEEN = ("row_out_of_view", "table_not_understood")
_NEED_BOTH_ROWS = ("stall", "overlooked", "deal_end")


@dataclass
class GameRecord:
    source: str
    names: Mapping[Player, str]
    rules: Rules
    deck: str | None
    log_date: datetime
    events: list[Event] = field(default_factory=list)
    """As they were logged, with every call and every correction."""
    ledger: Ledger = field(default_factory=Ledger)
    """What has become of each."""
    stocks: list[StockTop] = field(default_factory=list)
    lines: dict[int, Line] = field(default_factory=dict)
    """The lines of the log that no other game needs, by their numbers."""
    filing: Filing | None = None
    is_deleted: bool = False
    began_without_a_row: bool = False
    """A row was out of view in the game before. The referee says that only once."""

    def add(self, number: int, line: Event | StockTop) -> None:
        self.lines[number] = line
        if isinstance(line, StockTop):
            self.stocks.append(line)
        else:
            self.events.append(line)
            self.ledger.add(line)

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
    def deals(self) -> int:
        return sum(event.type == "deal" for event in self.events)

    @property
    def ending(self) -> Event | None:
        """The `game_end` that stands."""
        ends = (ruling.stands for ruling in reversed(self.ledger.rulings) if ruling.called.type == "game_end")
        return next(filter(None, ends), None)

    @property
    def first_deal_end(self) -> Event | None:
        """Just who won it, with no call to slap."""
        return next((replace(e, reason=None) for e in self.ledger.standing if e.type == "deal_end"), None)

    @property
    def has_begun(self) -> bool:
        return any(map(_is_play, self.events))

    @property
    def was_played(self) -> bool:
        """Rows that were laid out and cleared away again are no game."""
        return any(event.type in LANDINGS for event in self.events)

    @property
    def lacks_a_row(self) -> bool:
        """For some of the game at least, the referee could not follow both rows."""
        if any(map(says_a_row_is_unseen, self.events)):
            return True
        return self.began_without_a_row and not any(event.type in _NEED_BOTH_ROWS for event in self.events)

    @property
    def has_both_rows(self) -> bool:
        """Stalls, the ends of deals, slaps and counts are known only then."""
        return not (self.rules.speed or self.lacks_a_row)


def says_a_row_is_unseen(event: Event) -> bool:
    return event.type == "notice" and event.reason in _ROW_UNSEEN


def _is_play(event: Event) -> bool:
    return event.type not in ("notice", "correction") and event.reason != "camera_moved"
