"""What a mistake's file says. docs/contributing.md describes it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from referee.app.display.clips import has_clip
from referee.games.events.event import Event
from referee.games.events.lines import parse_line
from referee.rules import Player

Missed: TypeAlias = Literal["play", "illegal_play", "foul", "stall", "deal_end", "slap"]
Seconds: TypeAlias = Annotated[float, Field(allow_inf_nan=False)]

LAST_SECONDS = 10.0
SAME_MOMENT_S = 1.0
NOT_RULINGS = ("notice", "correction", "resync")
LONGEST_WORDS = 2000
_AFTER_S = 6.0
"""The referee may need this long to make up its mind."""
_LEAST_BEFORE_S, _MOST_BEFORE_S = 20.0, 180.0
_BEFORE_DEAL_S = 3.0


class Claim(BaseModel):
    """What the player says. With neither `wrong_call` nor `missed`, something else in the span was wrong."""

    model_config = ConfigDict(extra="forbid")

    said: Annotated[str, Field(max_length=LONGEST_WORDS)] = ""
    from_t: Seconds
    to_t: Seconds
    wrong_call: dict[str, Any] | None = None
    """The event, as it is in the log."""
    missed: Missed | None = None
    player: Player | None = None

    @property
    def call(self) -> Event | None:
        """`wrong_call`, if it is a ruling."""
        with suppress(ValueError, TypeError, KeyError):
            if isinstance(call := parse_line(self.wrong_call or {}), Event) and call.type not in NOT_RULINGS:
                return call
        return None

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.to_t < self.from_t:
            raise ValueError("to_t is before from_t")
        if self.wrong_call is None:
            return self
        if self.missed:
            raise ValueError("give wrong_call or missed, not both")
        if not (call := self.call):
            raise ValueError("wrong_call is not one of the referee's rulings, as the log has it")
        if not self.from_t - SAME_MOMENT_S <= call.t <= self.to_t + SAME_MOMENT_S:
            raise ValueError("the t of wrong_call is not between from_t and to_t")
        return self

    @staticmethod
    def about(call: Event, said: str) -> "Claim":
        return Claim(said=said, from_t=call.t, to_t=max(call.t, call.decided), wrong_call=call.to_json())

    @staticmethod
    def at(t: float, events: Sequence[Event], said: str) -> "Claim":
        """About the call in the second that a clock shows as `t`, or else about the seconds round it."""
        if call := next((event for event in events if has_clip(event) and int(event.t) == int(t)), None):
            return Claim.about(call, said)
        return Claim(said=said, from_t=t - LAST_SECONDS / 2, to_t=t + LAST_SECONDS / 2)

    def span_s(self, events: Sequence[Event]) -> tuple[float, float]:
        """From just before the deal, since the referee judges by all that it has seen of one."""
        deals = [event.t for event in events if event.type == "deal" and event.t <= self.from_t]
        start_t = max(deals) - _BEFORE_DEAL_S if deals else self.from_t - _MOST_BEFORE_S
        return min(max(start_t, self.from_t - _MOST_BEFORE_S), self.from_t - _LEAST_BEFORE_S), self.to_t + _AFTER_S


class Mistake(BaseModel):
    format: Literal[1] = 1
    claim: Claim
    clip_start_t: Seconds
    """The log's time at the clip's first frame."""
    setup: str
    """The players, rules, deck and table, as a recording carries them."""
    versions: dict[str, str]
