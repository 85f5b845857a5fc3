"""Telling a card that has been laid on a pile from one that is held above it, by how it moves."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from referee.observation import Sight

PRESSED_S = 1.08
"""How long players usually keep their fingers on a card that they have laid."""
_STILL_MM = 1.5
"""A card that is laid moves less than this between looks. One that is held trembles."""
PRESSED_MM = 7.0
"""Under fingers, the outline of a card that is laid stays this near to where it lies."""
_HIDDEN_S = 0.3
"""A card that is out of sight for this long, and then shows where it was, had been laid there."""
_FLAT_HAND = 0.3
"""A hand that covers more of a card is not holding it by the edge, and may be squaring the pile up."""


class Look(NamedTuple):
    t: float
    sight: Sight


def is_still(looks: Sequence[Look]) -> bool:
    return all(math.dist(one.sight.at_mm, other.sight.at_mm) < _STILL_MM for one, other in pairwise(looks))


def touched_t(looks: Sequence[Look], let_go_t: float) -> float:
    """When a card touched the pile, from the looks at it until it was let go, or was last seen held."""
    is_down = [
        sight.cover > _FLAT_HAND
        or (
            math.dist(sight.at_mm, looks[-1].sight.at_mm) < PRESSED_MM
            and (
                t > let_go_t - PRESSED_S
                or is_still([each for each in looks[index : index + 3] if each.t < t + _HIDDEN_S])
            )
        )
        for index, (t, sight) in enumerate(looks)
    ]
    # One look can show it down by chance.
    firsts = (look.t for index, look in enumerate(looks) if is_down[index] and any(is_down[index + 1 : index + 3]))
    return next(firsts, let_go_t)
