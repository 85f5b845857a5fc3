"""Games added up. A name is the same player in any case, and in either seat."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from referee.history.past import PastGame
from referee.rules import PLAYERS, Player
from referee.storage import fold_name

RECENT_GAMES = 5


@dataclass(frozen=True)
class HeadToHead:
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
    games: int
    wins: int
    trends: list[Trend]


def _won(game: PastGame, player: Player) -> float | None:
    return 100.0 * (game.winner == player) if game.finished else None


_TRENDS: tuple[tuple[str, str, Callable[[PastGame, Player], float | None]], ...] = (
    ("Games won", "%", _won),
    ("Plays per minute", "", lambda game, player: game.statistics[player].plays_per_minute),
    ("Reaction time", " s", lambda game, player: game.statistics[player].reaction_s),
    ("Illegal plays and fouls", "", lambda game, p: game.statistics[p].illegal_plays + game.statistics[p].fouls),
)


def head_to_head(games: Sequence[PastGame]) -> list[HeadToHead]:
    """The pair who have played most comes first."""
    spelling = _spellings(games)
    pairs: defaultdict[tuple[str, str], list[PastGame]] = defaultdict(list)
    for game in games:
        first, second = sorted(map(fold_name, game.names.values()))
        pairs[first, second].append(game)
    scores = []
    for pair, played in sorted(pairs.items(), key=lambda item: -len(item[1])):
        wins = Counter(fold_name(game.names[game.winner]) for game in played if game.winner)
        first, second = sorted(pair, key=lambda name: -wins[name])
        unfinished = sum(not game.finished for game in played)
        draws = len(played) - unfinished - wins.total()
        scores.append(HeadToHead((spelling[first], spelling[second]), (wins[first], wins[second]), draws, unfinished))
    return scores


def careers(games: Sequence[PastGame]) -> list[Career]:
    """The player who has played most comes first."""
    spelling = _spellings(games)
    seats: defaultdict[str, list[tuple[PastGame, Player]]] = defaultdict(list)
    for game in games:
        for player in PLAYERS:
            seats[fold_name(game.names[player])].append((game, player))
    return [
        Career(
            spelling[name],
            len(played),
            sum(game.winner == player for game, player in played),
            [_trend(label, unit, [figure(*seat) for seat in played]) for label, unit, figure in _TRENDS],
        )
        for name, played in sorted(seats.items(), key=lambda item: -len(item[1]))
    ]


def _trend(label: str, unit: str, figures: Sequence[float | None]) -> Trend:
    values = [round(figure, 2) for figure in figures if figure is not None]
    averages = [round(fmean(values[max(0, end - RECENT_GAMES) : end]), 2) for end in range(1, len(values) + 1)]
    return Trend(label, unit, values, averages)


def _spellings(games: Sequence[PastGame]) -> dict[str, str]:
    """The latest."""
    return {fold_name(name): name for game in games for name in game.names.values()}
