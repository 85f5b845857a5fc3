"""The evening's score: the games of this sitting, and those of the hours before it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta

from referee.app.live import Listener
from referee.app.settings import name_key
from referee.games.events.calls import Call
from referee.games.events.event import Event
from referee.games.history.past import load_history
from referee.games.record.game import GameRecord
from referee.rules import Player

_LONGEST_EVENING = timedelta(hours=5)


class Evening(Listener):
    def __init__(
        self, began: datetime, games: Callable[[], Sequence[GameRecord]], say: Callable[[Mapping[str, int]], None]
    ) -> None:
        self._began, self._games, self._say = began, games, say
        self.wins: dict[str, int] = {}
        """By name, as of the latest win. Whoever has waited longest for a game comes first."""

    def on_event(self, event: Event, call: Call | None) -> None:
        if event.type == "game_end" or event.reason == "reinstate":
            self.wins = self._count()
        if event.type == "game_end":
            self._say(self.wins)

    def _count(self) -> dict[str, int]:
        results: list[tuple[Mapping[Player, str], Player | None]] = [
            (game.names, game.winner)
            for game in load_history().games
            if game.is_live and game.finished and self._began - _LONGEST_EVENING < game.date < self._began
        ]
        results += [(game.names, game.ending.player) for game in self._games() if game.ending]
        wins: dict[str, tuple[str, int]] = {}
        for names, winner in results:
            for player, name in names.items():
                _, before = wins.pop(name_key(name), (name, 0))
                wins[name_key(name)] = name, before + (player == winner)
        return dict(wins.values())
