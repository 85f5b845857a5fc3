"""Odds as their logs, and the search's few settings that are not fitted."""

import math
from typing import Final


def log_odds(chance: float) -> float:
    return max(-MOST_SURE, min(MOST_SURE, math.log((chance + 1e-9) / (1 + 1e-9 - chance))))


def cost_of(weight: float) -> float:
    """Of something whose odds have that log."""
    return min(MOST_SURE, math.log1p(math.exp(-weight)))


ON_PILE_MM: Final = 55.0
"""A card that is laid within this of a pile's middle is plainly on it."""
LOST: Final = 15.0
"""The cards were gathered, or so much was missed that the hypothesis is worthless."""
LOST_IN_OUTAGE: Final = 3.0
LOST_PER_EVIDENCE: Final = 1.0

# How readings go wrong.
MISREAD_POWER: Final = 1.5
"""The reader's doubts are raised to this. Over several looks it is wrong less often than it fears."""
OTHER_VIEW: Final = 1.0
"""What a second and a third sure reading add, from another place or pose."""
OTHER_COLOR: Final = 0.1
"""How much rarer it is to take red for black than to get a rank or a suit wrong. This is a share, not a cost."""
MOST_SURE: Final = 11.0

# What a detection of a card is worth: the cost of dismissing it, and how fast that grows.
IN_ROW_PER_S: Final = 32.0
MOST_IN_ROW: Final = 6.0
MOST_TOUCHED: Final = 3.0
"""In a row, under fingers that may be carrying it past."""
GLIMPSE: Final = 1.45
"""A detection that is worth less says nothing yet of what a place shows."""
AGAIN: Final = 3.0
"""Each further second of the same detection."""
REFINED: Final = 3.0
"""A card that only a second look found."""
NEWS: Final = 1.4
"""Evidence is revised when it has changed by this much. Each revision runs the search again from there."""

# When to speak.
CALL_SHARE: Final = 0.955
"""Of all the hypotheses' weight. Higher calls later and less, and lower accuses wrongly."""
BEAM: Final = 7.0, 8
"""How far behind the best a hypothesis may be, and how many are kept."""
WIDE_BEAM: Final = 10.0, 30
"""The same, before a call."""
