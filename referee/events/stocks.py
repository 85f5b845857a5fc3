"""The lines of a log that say what lay on top of the stock piles."""

from dataclasses import dataclass
from typing import Any, Literal

from referee.rules import Card, Player


@dataclass(frozen=True, slots=True)
class StockTop:
    """One place in a row, from `t` until the next such line for it."""

    t: float
    decided: float
    player: Player
    place: int
    shows: Literal["hidden", "empty", "back", "face"]
    card: Card | None = None
    size: int | None = None

    def to_json(self) -> dict[str, Any]:
        known = {"card": self.card and str(self.card), "size": self.size}
        times = {"t": round(self.t, 3), "decided": round(self.decided, 3)}
        where = {"player": self.player, "place": self.place, "shows": self.shows}
        return {"type": "stock", **times, **where, **{key: value for key, value in known.items() if value is not None}}
