"""What one frame shows of the table: `table` makes these, and they are all that `tracking` gets.

Positions are millimetres on the table, from its middle: x runs to player A's right and y towards player A.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol, TypeAlias

from referee.rules import Card, Player, Side

Point: TypeAlias = tuple[float, float]
Chances: TypeAlias = tuple[tuple[Card, float], ...]
"""What a face may be, likeliest first. Whatever chance is left is shared by all the other cards."""
_CHANGED_SHARE = 0.02


class _Read(Protocol):
    @property
    def chances(self) -> Chances | None: ...


class Named:
    """For whatever has `chances`: the likeliest card, and how likely it is."""

    __slots__ = ()

    @property
    def card(self: _Read) -> Card | None:
        return self.chances[0][0] if self.chances else None

    @property
    def confidence(self: _Read) -> float:
        return self.chances[0][1] if self.chances else 0.0


class _TableDetection(NamedTuple):
    at_mm: Point
    turn_deg: float
    """Its rotation on the table, from 0 to 180."""
    chances: Chances | None
    """None for a card that lies face down."""
    read_t: float
    """When it was read. A reading is passed on until the picture changes, and is no surer for that."""
    on_top: float = 1.0
    """The chance that this is a card, and that no other covers it."""
    cover: float = 0.0
    """The share of it that is under a hand or an arm."""
    arm_gap_mm: float = 200.0
    """From its edge to the nearest hand or arm."""
    fingers: float = 0.0
    """The share of it that the reader finds hidden by anything but a card. It sees thin fingers that `cover` misses."""
    covered: float = 0.0
    """The reader's chance that another card hides part of it."""
    size: float = 1.0
    """How long it looks, against a card that lies on the table. A lifted card looks larger."""
    under_a: float = 0.0
    """How much more of the table round it is under player A's arms than under B's, from -1 to 1."""


class TableDetection(_TableDetection, Named):
    """A card that seems to have no other on it. A hand may only be holding it there."""

    __slots__ = ()


class Place(NamedTuple):
    """A stock pile's place, or the region of a spit pile. With no cards and no bare table, it is hidden."""

    at_mm: Point
    cards: tuple[TableDetection, ...] = ()
    """An untidy spit pile may show several."""
    bare: bool = False
    cover: float = 0.0
    """The share of a card lying there that would be under a hand or an arm."""
    under: Player | None = None
    """Whose hand or arm that is; the upper one where there are two."""
    change: float = 0.0
    """If this spit pile has just come back into plain view, the share of it that does not look as it did."""

    @property
    def changed(self) -> bool:
        return self.change > _CHANGED_SHARE


class Hand(NamedTuple):
    player: Player
    tip_mm: Point
    """The fingertips."""


class Observation(NamedTuple):
    t: float
    rows: Mapping[Player, Sequence[Place]]
    """Every place in the layout, filled or not, from that player's own left. Empty if out of view, and in Speed."""
    piles: Mapping[Side, Place]
    hands: Sequence[Hand] = ()
    """The hands that are over the rows, between them, or just behind them."""
    strays: Sequence[TableDetection] = ()
    """The cards that are at no place, such as spit cards and cards in a hand."""

    @property
    def middle_y_mm(self) -> float:
        """How far across the table the spit piles lie."""
        return sum(pile.at_mm[1] for pile in self.piles.values()) / len(self.piles)


class Revision(NamedTuple):
    """The layout has changed. These are the deal's observations up to now, as the new one tells them."""

    observations: Sequence[Observation]


SecondLook: TypeAlias = Callable[[Side, float, float], Future[Sequence[TableDetection]]]
"""Refines a spit pile in the clearest frames between two recent times. Each detection's `read_t` is its frame's."""
