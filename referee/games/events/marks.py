"""The lines that the history adds to a log. Each is about the game that began at `t`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from referee.rules import Player


@dataclass(frozen=True)
class Mark:
    TYPE: ClassVar[str]
    t: float
    decided: float

    def to_json(self) -> dict[str, Any]:
        return {"type": self.TYPE, **asdict(self), "t": round(self.t, 3), "decided": round(self.decided, 3)}


@dataclass(frozen=True)
class Renaming(Mark):
    TYPE = "names"
    players: Mapping[Player, str]


@dataclass(frozen=True)
class Filing(Mark):
    """This is one result of the game whose id is `game`. The result of the highest `rank` counts."""

    TYPE = "result"
    game: str
    rank: int


@dataclass(frozen=True)
class Deletion(Mark):
    """The game no longer counts, and whatever is left of it is to be erased."""

    TYPE = "deleted"
