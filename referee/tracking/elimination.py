"""A deck has one of each card, which settles suits that the reader mixes up, as it does on ornate aces."""

from dataclasses import replace

from referee.rules import SUITS, Card
from referee.tracking.observation import Observation, Sight
from referee.tracking.record import Record
from referee.tracking.steady import PLAUSIBLE, SURE

_BEYOND_DOUBT = 0.97
"""A reading this clear stands, whatever the record says."""


def eliminate(seen: Observation, record: Record) -> Observation:
    """Rename each doubtful face whose card is known to be elsewhere as the other card of its rank and colour."""
    if record.rules.own_decks:
        return seen

    def settle(sight: Sight) -> Sight:
        card = sight.card
        if card is None or not PLAUSIBLE < sight.confidence < _BEYOND_DOUBT:
            return sight
        sibling = Card(card.rank, SUITS[-1 - SUITS.index(card.suit)])
        if not _is_elsewhere(card, sight, seen, record) or _is_elsewhere(sibling, sight, seen, record):
            return sight
        others = tuple(each for each in sight.runners_up if each[0] != sibling)
        confidence = min(sight.confidence + dict(sight.runners_up).get(sibling, 0.0), _BEYOND_DOUBT)
        return replace(sight, card=sibling, confidence=confidence, runners_up=others)

    rows = {player: [settle(sight) for sight in row] for player, row in seen.rows.items()}
    return replace(seen, rows=rows, piles={side: settle(sight) for side, sight in seen.piles.items()})


def _is_elsewhere(card: Card, sight: Sight, seen: Observation, record: Record) -> bool:
    """It is in plain view at another place, or too deep in a pile to have been taken back or uncovered."""
    places = (*seen.rows["A"], *seen.rows["B"], *seen.piles.values())
    if any(other is not sight and other.card == card and other.confidence >= _BEYOND_DOUBT for other in places):
        return True
    return any(
        laid.card == card and laid.confidence >= SURE for pile in record.piles.values() for laid in pile.laid[:-3]
    )
