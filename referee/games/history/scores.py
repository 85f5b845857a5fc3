"""Games added up. A name is the same player in any case and in either seat. Spit and Speed are scored apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeAlias

from referee.app.settings import name_key
from referee.games.history.past import Result
from referee.rules import PLAYERS, Player

RECENT_GAMES = 5
_Figure: TypeAlias = Callable[[Result, Player], float | None]


@dataclass(frozen=True)
class HeadToHead:
    kind: str
    names: tuple[str, str]
    """The one with more wins first."""
    wins: tuple[int, int]
    draws: int
    unfinished: int


@dataclass(frozen=True)
class Trend:
    label: str
    unit: str
    values: list[float]
    """One for each game that has this figure, the oldest first."""
    averages: list[float]
    """Of each game and the four before it."""


@dataclass(frozen=True)
class Career:
    name: str
    kind: str
    record: str
    """Their wins, in words."""
    trends: list[Trend]


def _won(game: Result, player: Player) -> float | None:
    return 100.0 * (game.winner == player) if game.finished else None


def _faults(game: Result, player: Player) -> float | None:
    figures = game.statistics[player]
    return None if figures.illegal_plays is None else figures.illegal_plays + (figures.fouls or 0)


_IN_BOTH: tuple[tuple[str, str, _Figure], ...] = (
    ("Games won", "%", _won),
    ("Plays per minute", "", lambda game, player: game.statistics[player].plays_per_minute),
    ("Reaction time", " s", lambda game, player: game.statistics[player].reaction_s),
)
_TRENDS = {
    "Spit": (*_IN_BOTH, ("Illegal plays and fouls", "", _faults)),
    "Speed": (*_IN_BOTH, ("Illegal plays", "", _faults)),
}


def head_to_head(games: Sequence[Result]) -> list[HeadToHead]:
    """The pair who have played most comes first."""
    spelling = _spellings(games)
    pairs: defaultdict[tuple[str, ...], list[Result]] = defaultdict(list)
    for game in games:
        pairs[game.kind, *sorted(map(name_key, game.names.values()))].append(game)
    scores = []
    for (kind, *pair), played in sorted(pairs.items(), key=lambda item: -len(item[1])):
        wins = Counter(name_key(game.names[game.winner]) for game in played if game.winner)
        first, second = sorted(pair, key=lambda name: -wins[name])
        unfinished = sum(not game.finished for game in played)
        draws = len(played) - unfinished - wins.total()
        names = spelling[first], spelling[second]
        scores.append(HeadToHead(kind, names, (wins[first], wins[second]), draws, unfinished))
    return scores


def careers(games: Sequence[Result]) -> list[Career]:
    """The player who has played most comes first."""
    spelling = _spellings(games)
    seats: defaultdict[tuple[str, str], list[tuple[Result, Player]]] = defaultdict(list)
    for game in games:
        for player in PLAYERS:
            seats[name_key(game.names[player]), game.kind].append((game, player))
    return [
        Career(spelling[name], kind, _record(played), [_trend(*trend, played) for trend in _TRENDS[kind]])
        for (name, kind), played in sorted(seats.items(), key=lambda item: -len(item[1]))
    ]


def _record(played: Sequence[tuple[Result, Player]]) -> str:
    """An unfinished game is not lost, here or in the share of games won."""
    finished = sum(game.finished for game, _ in played)
    wins, unfinished = sum(game.winner == player for game, player in played), len(played) - finished
    if not finished:
        return f"played {unfinished} unfinished game{'s' * (unfinished != 1)}"
    record = f"won {wins} of {finished} finished game{'s' * (finished != 1)}"
    return f"{record}, with {unfinished} unfinished" if unfinished else record


def _trend(label: str, unit: str, figure: _Figure, played: Sequence[tuple[Result, Player]]) -> Trend:
    values = [round(value, 2) for seat in played if (value := figure(*seat)) is not None]
    averages = [round(fmean(values[max(0, end - RECENT_GAMES) : end]), 2) for end in range(1, len(values) + 1)]
    return Trend(label, unit, values, averages)


def _spellings(games: Sequence[Result]) -> dict[str, str]:
    """The latest."""
    return {name_key(name): name for game in games for name in game.names.values()}
