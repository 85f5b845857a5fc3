"""A snapshot of the game as the referee believes it, for pages and reports to draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from referee.common.area import TableArea
from referee.rules import Card, Player, Side

Shows: TypeAlias = Literal["hidden", "empty", "back", "face"]
Phase: TypeAlias = Literal["searching", "ready", "playing", "stalled", "slapping", "between_deals", "over"]

Places: TypeAlias = tuple[tuple[tuple[float, float], ...], ...]
"""The middle of each pile in each row, or in Speed's one line, as fractions of the picture's width and height."""


@dataclass(frozen=True)
class PlaceView:
    shows: Shows
    card: Card | None = None
    size: int | None = None
    """The cards in this pile, where that is known."""


@dataclass(frozen=True)
class GameView:
    phase: Phase = "searching"
    rows: Mapping[Player, tuple[PlaceView, ...]] = field(default_factory=dict)
    """From each player's own left. Empty until a deal is found. A row that is not followed has no places."""
    piles: Mapping[Side, PlaceView] = field(default_factory=dict)
    cards: Mapping[Player, int] = field(default_factory=dict)
    """What each player holds now: their row and their spit cards."""
    spit_cards: Mapping[Player, int] = field(default_factory=dict)
    estimated: bool = False
    """True when the counts rest on a guess."""
    held: bool = False
    winner: Player | None = None
    noticed_rules: tuple[str, ...] = ()
    """House rules that nobody chose, but that the players go by, and so the referee does too."""


@dataclass(frozen=True)
class Mark:
    """A card seen in the picture."""

    corners: tuple[tuple[float, float], ...]
    """As fractions of the picture's width and height."""
    label: str
    """The card's name, `back`, or `?` for a face that could not be read."""


@dataclass(frozen=True)
class CameraView:
    marks: tuple[Mark, ...] = ()
    area: TableArea | None = None
    """None until the rows are found."""
    advice: tuple[str, ...] = ()
    """What to fix in the set-up, in plain words."""
    suggested_rules: tuple[str, ...] | None = None
    """Where the table does not match the rules: all the house rules that would fit it. Empty means standard."""
    places: Places | None = None
    """None unless both rows are in view now, or in Speed both piles."""
    deck: str | None = None
    """The taught deck whose cards are on the table."""
