"""What a player can do, judged from what anyone at the table can see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from referee.rules.cards import Card, Side
from referee.rules.house import Rules


@dataclass(frozen=True, slots=True)
class StockPile:
    """One place in a row. Only `stack-ranks` puts more than one card face up; the last is on top."""

    face_up: tuple[Card, ...] = ()
    face_down: int = 0

    def __len__(self) -> int:
        return len(self.face_up) + self.face_down


@dataclass(frozen=True, slots=True)
class Move:
    """`play` goes to `pile`; `shift` and `stack` go to the place `target`; `turn` and `refill` stay at `place`."""

    kind: Literal["play", "turn", "shift", "stack", "refill"]
    place: int
    pile: Side | None = None
    target: int | None = None


def moves(rules: Rules, row: Sequence[StockPile], tops: Mapping[Side, Card], spit_cards: int) -> Iterator[Move]:
    """The moves that prevent a stall. Moving cards about to no purpose is not among them."""
    can_refill = rules.own_decks and spit_cards > 0
    gap_is_useful = can_refill or any(stock.face_down for stock in row)
    for place, stock in enumerate(row):
        if not stock.face_up:
            if stock.face_down:
                yield Move("turn", place)
            elif can_refill:
                yield Move("refill", place)
            continue
        card = stock.face_up[-1]
        yield from (Move("play", place, pile=side) for side, top in tops.items() if rules.fits(card, top))
        for target, other in enumerate(row):
            same_rank = target != place and bool(other.face_up) and other.face_up[-1].rank == card.rank
            if not other and stock.face_down:
                yield Move("shift", place, target=target)
            elif rules.stack_ranks and same_rank and gap_is_useful:
                yield Move("stack", place, target=target)
