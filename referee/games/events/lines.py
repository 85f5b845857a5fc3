"""Reading one line of a log. A log may have been edited or damaged, so every value is checked."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from operator import index
from typing import Any, TypeAlias, get_args

from referee.games.events.event import Event, EventType
from referee.games.events.marks import Deletion, Filing, Mark, Renaming
from referee.games.events.stocks import StockTop
from referee.rules import DECK, PLAYERS, SIDES, Card, Player

Line: TypeAlias = Event | StockTop | Mark

_EVENT_TYPES = frozenset(get_args(EventType))
_MARKS: dict[str, type[Mark]] = {mark.TYPE: mark for mark in (Renaming, Filing, Deletion)}
_CARDS = {str(card): card for card in DECK}
_LONGEST_S = 1e8
_MOST_CARDS = 200


def parse_line(record: Mapping[str, Any]) -> Line | None:
    """None for a type that this version does not know. Raises ValueError, TypeError or KeyError for a bad value."""
    kind = record["type"]
    if kind in _EVENT_TYPES:
        return Event(kind, **_checked(record, _EVENT_FIELDS))
    if kind == "stock":
        return StockTop(**_checked(record, _STOCK_FIELDS))
    if mark := _MARKS.get(kind):
        return mark(**_checked(record, {field.name: _MARK_FIELDS[field.name] for field in fields(mark)}))
    return None


def parse_names(players: Any) -> dict[Player, str]:
    return {player: _text(players[player]) for player in PLAYERS}


def _checked(record: Mapping[str, Any], checks: Mapping[str, Callable[[Any], Any]]) -> dict[str, Any]:
    return {name: checks[name](value) for name, value in record.items() if name in checks and value is not None}


def _seconds(value: Any) -> float:
    if not -_LONGEST_S < value < _LONGEST_S:
        raise ValueError
    return float(value)


def _count(value: Any) -> int:
    return range(_MOST_CARDS).index(value)


def _text(value: Any) -> str:
    """JSON can spell half of a surrogate pair, which nothing can print."""
    return str.encode(value, errors="replace").decode()


def _card(name: Any) -> Card:
    return _CARDS.get(name) or Card.parse(_text(name))


def _one_of(*choices: str) -> Callable[[Any], str]:
    return {choice: choice for choice in choices}.__getitem__


_SHARED: dict[str, Callable[[Any], Any]] = {
    "t": _seconds,
    "decided": _seconds,
    "player": _one_of(*PLAYERS),
    "card": _card,
    "place": _count,
}
_STOCK_FIELDS = _SHARED | {"shows": _one_of("hidden", "empty", "back", "face"), "size": _count, "last_seen": _seconds}
_EVENT_FIELDS = _SHARED | {
    "on": _card,
    "pile": _one_of(*SIDES),
    "reason": _text,
    "cards": lambda cards: {player: _count(cards[player]) for player in PLAYERS},
    "estimated": bool,
    "held": bool,
    "buried": bool,
    "overruled": _seconds,
    "text": _text,
    "call": _one_of(*_EVENT_TYPES),
    "players": parse_names,
    "rules": lambda names: tuple(map(_text, names)),
    "deck": _text,
}
_MARK_FIELDS = _SHARED | {"players": parse_names, "game": _text, "rank": index}
