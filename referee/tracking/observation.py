"""What one frame shows of the table: the tracker's only input.

Positions are millimetres on the table, from its middle: x runs to player A's right and y towards player A.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from referee.rules import Card, Player, Side

Point: TypeAlias = tuple[float, float]
Shows: TypeAlias = Literal["hidden", "empty", "back", "face"]


@dataclass(frozen=True, slots=True)
class Sight:
    """What is uppermost at one place. It may be a card that a hand is only holding there."""

    shows: Shows
    """`hidden` is anything that cannot be made out: an arm, a mug, a blur."""
    at_mm: Point = (0.0, 0.0)
    """The middle of the card that shows, or else of the place."""
    card: Card | None = None
    """The best reading of a face."""
    confidence: float = 0.0
    """The chance that `card` is right."""
    turn_deg: float = 0.0
    """The card's rotation on the table, from 0 to 180."""
    cover: float = 0.0
    """The share of that card, or of the place, that is under a hand or an arm."""
    under: Player | None = None
    """Whose hand or arm that is; the upper one where there are two."""
    runners_up: tuple[tuple[Card, float], ...] = ()
    """Other readings of a doubtful face, with their chances."""


@dataclass(frozen=True, slots=True)
class Hand:
    player: Player
    tip_mm: Point
    """The fingertips."""


@dataclass(frozen=True, slots=True)
class Observation:
    t: float
    rows: Mapping[Player, Sequence[Sight]]
    """Every place in the layout, filled or not, from that player's own left."""
    piles: Mapping[Side, Sight]
    hands: Sequence[Hand] = ()
    """The hands that are over the rows, between them, or just behind them."""
    loose: Sequence[Sight] = ()
    """Face-up cards at no place: being carried, or dropped."""
