"""Why a table that is in the picture cannot be refereed: it is dealt for another rule, or a profile leaves it out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.area import TableArea
from referee.table.search import Table, find_table
from referee.vision.finder import Detection

_PLACES = {4: "four", 5: "five"}


class Obstacle(NamedTuple):
    reason: Literal["rule_mismatch", "profile_hides_table"]
    text: str
    places: int | None = None
    """The stock piles in each row, where that is what does not match."""

    def is_lifted_by(self, table: Table, places: int, is_still: bool) -> bool:
        """Five piles pass for four whenever a card is played or a hand is in the way, so four must lie full."""
        return table.full and is_still if (self.places or 0) > places else table.fresh


def find_obstacle(
    found: Sequence[Detection],
    everywhere: Sequence[Detection],
    places: int,
    area: TableArea | None,
    table: Table | None,
    is_still: bool,
) -> Obstacle | None:
    """`found` are the cards within the area, and `table` is what they make. `everywhere` includes those outside it."""
    is_fresh = table is not None and table.fresh
    if (
        area
        and not is_fresh
        and len(everywhere) > len(found)
        and (whole := find_table(everywhere, places))
        and whole.fresh
    ):
        named = f"The profile {area.profile}" if area.profile else "The profile"
        return Obstacle("profile_hides_table", f"{named} leaves out part of the table. Calibrate again, or use none.")
    for other in _PLACES.keys() - {places}:
        if other > places:
            # One long row alone may be four piles and a card that was put down beside them.
            is_dealt = (dealt := find_table(everywhere, other)) and dealt.faces == 2 * other
        else:  # Four piles may be some of five, or five that are not all dealt yet.
            is_dealt = is_still and not is_fresh and (dealt := find_table(everywhere, other)) and dealt.full
        if is_dealt:
            text = f"The table does not match the rules: each row has {_PLACES[other]} piles, not {_PLACES[places]}."
            return Obstacle("rule_mismatch", text, other)
    return None
