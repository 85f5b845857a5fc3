"""The part of the picture where the game is played."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class TableArea:
    """A rectangle on the table that just holds both rows. This is what a calibration profile stores."""

    corners: tuple[tuple[float, float], ...]
    """As fractions of the picture's width and height: A's near left, A's near right, far right, far left."""
    size_mm: tuple[float, float] = (400.0, 360.0)
    """Along the rows, and across them."""
    profile: str = field(default="", compare=False)
    """The name that it was saved under."""
