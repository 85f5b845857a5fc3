"""One thing that happened in a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeAlias

from referee.rules import Card, Player, Side

EventType: TypeAlias = Literal[
    "deal",
    "spit",
    "play",
    "illegal_play",  # reason: rank, color, too_late
    "take_back",
    "play_on",  # a card that was whistled stands, as it was left or played on
    "stall",
    "foul",  # reason: two_hands, two_cards, early_spit, took_back_legal
    "suspicion",  # a foul that the referee is not sure enough of to call
    "deal_end",  # reason: two_piles, when the players now slap
    "slap",
    "game_end",
    "counts",  # the piles are taken: what each player now owns
    "spit_again",  # nobody has spat, or a held deal is released
    "overlooked",  # the table is still though a move exists; player is null if both have one
    "hidden",  # a place that matters has been out of sight for seconds
    "resync",  # the record was set to what the table shows; reason: joined, table, camera_moved
    "correction",  # a person changed the record; reason: overrule, reinstate, card, count, new_game, setup
    "notice",  # trouble with the camera, the computer or the file, in `text`; docs/api.md has the reasons
]

_PLAYER_MAY_BE_NULL = ("deal_end", "slap", "game_end")


@dataclass(frozen=True, slots=True)
class Event:
    type: EventType
    t: float
    """When it happened, in seconds from the first frame."""
    decided: float
    """The time of the frame at which the referee knew."""
    player: Player | None = None
    card: Card | None = None
    on: Card | None = None
    pile: Side | None = None
    reason: str | None = None
    cards: Mapping[Player, int] | None = None
    estimated: bool | None = None
    """True when `cards` rests on a guess."""
    held: bool | None = None
    """True on a `deal` whose start a player is holding."""
    buried: bool | None = None
    """True on an `illegal_play` that had been played on before the referee was sure, so nothing is said."""
    place: int | None = None
    """A place in `player`'s row, from 0 at their left."""
    overruled: float | None = None
    """The `t` of the call that a correction overrules or reinstates."""
    text: str | None = None
    call: EventType | None = None
    """The type of that call."""
    players: Mapping[Player, str] | None = None
    """With `rules` and `deck`, the whole set-up after a change to it."""
    rules: Sequence[str] | None = None
    deck: str | None = None

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, Card):
                record[field.name] = str(value)
            elif isinstance(value, float):
                record[field.name] = round(value, 3)
            elif value is not None or (field.name == "player" and self.type in _PLAYER_MAY_BE_NULL):
                record[field.name] = value
        return record

    @staticmethod
    def from_json(record: Mapping[str, Any]) -> "Event":
        """Fields that this version does not know are left out."""
        known = {field.name: record[field.name] for field in fields(Event) if record.get(field.name) is not None}
        known |= {name: Card.parse(known[name]) for name in ("card", "on") if name in known}
        return Event(**known)
