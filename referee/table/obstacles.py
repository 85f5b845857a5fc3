"""Why a table that is in the picture cannot be refereed: it is dealt for another rule, or a profile leaves it out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.area import TableArea
from referee.table.search import find_table
from referee.vision.finder import Detection

_PLACES = {4: "four", 5: "five"}


class Obstacle(NamedTuple):
    reason: Literal["rule_mismatch", "profile_hides_table"]
    text: str
    places: int | None = None
    """The stock piles in each row, where that is what does not match."""


def find_obstacle(
    found: Sequence[Detection],
    everywhere: Sequence[Detection],
    places: int,
    area: TableArea | None,
    is_fresh: bool,
    is_still: bool,
) -> Obstacle | None:
    """`found` are the cards within the area, which may show a fresh deal. `everywhere` includes those outside it."""
    if (
        area
        and not is_fresh
        and len(everywhere) > len(found)
        and (table := find_table(everywhere, places))
        and table.fresh
    ):
        named = f"The profile {area.profile}" if area.profile else "The profile"
        return Obstacle("profile_hides_table", f"{named} leaves out part of the table. Calibrate again, or use none.")
    for other in _PLACES.keys() - {places}:
        # Four piles may be some of five, or five that are not all dealt yet.
        if (other > places or (is_still and not is_fresh)) and (table := find_table(everywhere, other)) and table.full:
            text = f"The table does not match the rules: each row has {_PLACES[other]} piles, not {_PLACES[places]}."
            return Obstacle("rule_mismatch", text, other)
    return None
