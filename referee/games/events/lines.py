"""Reading one line of a log. A log may have been edited or damaged, so every value is checked."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Annotated, Any, Literal, TypeAlias, get_args

from pydantic import Field, PlainValidator, TypeAdapter
from typing_extensions import TypedDict

from referee.games.events.event import Event, EventType
from referee.games.events.marks import Deletion, Filing, Mark, Renaming
from referee.games.events.stocks import StockTop
from referee.rules import DECK, Card, Player, Side

Line: TypeAlias = Event | StockTop | Mark

_KINDS: dict[str, type[Line]] = {"stock": StockTop, **dict.fromkeys(get_args(EventType), Event)}
_KINDS |= {mark.TYPE: mark for mark in (Renaming, Filing, Deletion)}
_FIELDS = {kind: {field.name for field in fields(kind)} for kind in _KINDS.values()}
_CARDS = {str(card): card for card in DECK}

_Seconds = Annotated[float, Field(strict=True, gt=-1e8, lt=1e8)]
_Count = Annotated[int, Field(ge=0, lt=200)]
_Text = Annotated[str, PlainValidator(lambda text: str.encode(text, errors="replace").decode())]
"""JSON can spell half of a surrogate pair, which nothing can print."""
_Card = Annotated[Card, PlainValidator(lambda name: _CARDS.get(name) or Card.parse(str(name)))]


class _Names(TypedDict):
    A: _Text
    B: _Text


class _Counts(TypedDict):
    A: _Count
    B: _Count


class _Values(TypedDict, total=False):
    type: EventType
    t: _Seconds
    decided: _Seconds
    player: Player
    card: _Card
    on: _Card
    pile: Side
    place: _Count
    reason: _Text
    cards: _Counts
    estimated: bool
    held: bool
    buried: bool
    overruled: _Seconds
    text: _Text
    call: EventType
    players: _Names
    rules: tuple[_Text, ...]
    deck: _Text
    shows: Literal["hidden", "empty", "back", "face"]
    size: _Count
    last_seen: _Seconds
    game: _Text
    rank: int


_VALUES = TypeAdapter[Any](_Values)
parse_names: Callable[[Any], dict[Player, str]] = TypeAdapter[Any](_Names).validate_python


def parse_line(record: Mapping[str, Any]) -> Line | None:
    """None for a type that this version does not know. Raises ValueError, TypeError or KeyError for a bad value."""
    if (kind := _KINDS.get(record["type"])) is None:
        return None
    given = {name: value for name, value in record.items() if name in _FIELDS[kind] and value is not None}
    return kind(**_VALUES.validate_python(given))
