"""One deal with every card known, face down or not. It records moves; `moves` and `Rules` judge them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from referee.rules.cards import PLAYERS, SIDES, Card, Player, Side
from referee.rules.house import Rules
from referee.rules.moves import Move, StockPile, moves


@dataclass
class Seat:
    """One player's cards. In every list the last card is on top."""

    face_down: list[list[Card]]
    face_up: list[list[Card]]
    spit_cards: list[Card]

    @staticmethod
    def dealt(cards: Sequence[Card], sizes: Sequence[int]) -> "Seat":
        left = list(cards)
        piles = [[left.pop() for _ in range(size)] for size in sizes]
        return Seat([pile[:-1] for pile in piles], [pile[-1:] for pile in piles], left)

    @property
    def row(self) -> list[StockPile]:
        return [StockPile(tuple(up), len(down)) for up, down in zip(self.face_up, self.face_down, strict=True)]

    @property
    def stock_cards(self) -> list[Card]:
        return [card for pile in self.face_down + self.face_up for card in pile]


@dataclass
class Deal:
    rules: Rules
    seats: Mapping[Player, Seat]
    piles: dict[Side, list[Card]] = field(default_factory=lambda: {side: [] for side in SIDES})

    @property
    def tops(self) -> dict[Side, Card]:
        return {side: pile[-1] for side, pile in self.piles.items() if pile}

    def moves(self, player: Player) -> list[Move]:
        seat = self.seats[player]
        return list(moves(self.rules, seat.row, self.tops, len(seat.spit_cards)))

    def make(self, player: Player, move: Move) -> None:
        seat = self.seats[player]
        face_up = seat.face_up[move.place]
        if move.pile is not None:
            self.piles[move.pile].append(face_up.pop())
        elif move.target is not None:
            seat.face_up[move.target] += face_up
            face_up.clear()
        else:
            face_up.append((seat.spit_cards if move.kind == "refill" else seat.face_down[move.place]).pop())

    def spit(self, player: Player, side: Side) -> None:
        self.piles[side].append(self.seats[player].spit_cards.pop())

    def take_back(self, player: Player, side: Side, place: int) -> None:
        self.seats[player].face_up[place].append(self.piles[side].pop())

    @property
    def cleared(self) -> Player | None:
        """The player who has emptied their row, and under `own-decks` the deck that refills it."""
        for player, seat in self.seats.items():
            if not seat.stock_cards and not (self.rules.own_decks and seat.spit_cards):
                return player
        return None

    @property
    def stuck(self) -> bool:
        return self.cleared is None and not any(self.moves(player) for player in PLAYERS)

    @property
    def stalled(self) -> bool:
        return self.stuck and any(seat.spit_cards for seat in self.seats.values())

    @property
    def blocked(self) -> bool:
        return self.stuck and not self.stalled
