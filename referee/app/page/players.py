"""Who is playing: the names that are offered, and those that are chosen."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from referee.app.settings import name_key, player_names
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.history.past import load_history
from referee.rules import PLAYERS, Player

_MOST_OFFERED = 12


class Players(BaseModel):
    names: dict[Player, str]
    """An empty name is the default."""

    def checked(self) -> Mapping[Player, str]:
        return player_names(*(self.names.get(player, "").strip() or DEFAULT_NAMES[player] for player in PLAYERS))


def as_typed(names: Mapping[Player, str]) -> dict[Player, str]:
    return {player: "" if name in DEFAULT_NAMES.values() else name for player, name in names.items()}


def past_players(pairs: Iterable[Mapping[Player, str]]) -> list[str]:
    """Those who have played most lately, given the latest game first."""
    latest: dict[str, str] = {}
    for name in (name for pair in pairs for name in as_typed(pair).values() if name):
        latest.setdefault(name_key(name), name)
    return sorted(list(latest.values())[:_MOST_OFFERED], key=name_key)


def players_json(names: Mapping[Player, str]) -> dict[str, object]:
    pairs = (names, *(game.names for game in reversed(load_history().games)))
    return {"names": as_typed(names), "past": past_players(pairs)}
