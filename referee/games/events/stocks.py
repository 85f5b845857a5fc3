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
    last_seen: float | None = None
    """When the card that lay there before was last seen there. A hand may have hidden it long before `t`."""

    def to_json(self) -> dict[str, Any]:
        known: dict[str, object] = {"card": self.card and str(self.card), "size": self.size}
        known["last_seen"] = self.last_seen and round(self.last_seen, 3)
        times = {"t": round(self.t, 3), "decided": round(self.decided, 3)}
        where = {"player": self.player, "place": self.place, "shows": self.shows}
        return {"type": "stock", **times, **where, **{key: value for key, value in known.items() if value is not None}}
