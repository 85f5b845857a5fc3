"""Cards, and the names of the players and piles."""

from typing import Literal, NamedTuple, TypeAlias

Player: TypeAlias = Literal["A", "B"]
Side: TypeAlias = Literal["left", "right"]
"""A spit pile, as player A sees it."""

PLAYERS: tuple[Player, Player] = ("A", "B")
SIDES: tuple[Side, Side] = ("left", "right")
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")


def opponent(player: Player) -> Player:
    return "B" if player == "A" else "A"


def other_side(side: Side) -> Side:
    return "right" if side == "left" else "left"


class Card(NamedTuple):
    rank: int
    """1 for an ace, up to 13 for a king. A joker has 0, and no suit."""
    suit: str

    @staticmethod
    def parse(name: str) -> "Card":
        """The card with a name such as `10H`, `qs` or `joker`."""
        if name.lower() == "joker":
            return JOKER
        rank, suit = name[:-1].upper(), name[-1:].upper()
        if rank not in RANKS or suit not in SUITS:
            raise ValueError(f"{name!r} is not a card: give a rank and a suit, such as 10H or QS")
        return Card(RANKS.index(rank) + 1, suit)

    @property
    def red(self) -> bool:
        return self.suit in ("D", "H")

    @property
    def index(self) -> int:  # type: ignore[override]
        """Its place in `DECK`. The joker comes after them all."""
        return SUITS.index(self.suit) * len(RANKS) + self.rank - 1 if self.rank else len(DECK)

    def __repr__(self) -> str:
        return RANKS[self.rank - 1] + self.suit if self.rank else self.suit or "joker"


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(1, len(RANKS) + 1))
JOKER = Card(0, "")
UNREAD = Card(0, "?")
"""A face that nobody made out. Like a joker, it fits anything."""
