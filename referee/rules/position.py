"""A deal as an onlooker knows it, as one immutable value. Each move gives a new one."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Self, TypeAlias

from referee.rules.cards import PLAYERS, SIDES, UNREAD, Card, Player, Side
from referee.rules.house import Rules
from referee.rules.moves import Move, StockPile, moves

How: TypeAlias = Literal["spit", "play", "illegal", "found"]
Depths: TypeAlias = tuple[int, ...]


class Held(NamedTuple):
    """A card in a hand, or under `stack-ranks` a stack."""

    cards: tuple[Card, ...]
    place: int | None
    """Where in the row it came from. None if it came from a spit pile."""


class Laid(NamedTuple):
    card: Card
    player: Player | None
    how: How


class Row(NamedTuple):
    """All of one player's cards."""

    face_up: tuple[tuple[Card, ...], ...]
    """At each place, with the top card last."""
    deals: tuple[Depths, ...]
    """How many cards lie face down at each place, for each way of dealing that still agrees with what was seen."""
    spit_cards: int
    in_hand: tuple[Held, ...] = ()

    @staticmethod
    def dealt(rules: Rules, cards: int) -> "Row":
        """With every card still face down."""
        places = len(rules.stock_sizes)
        if rules.own_decks:
            return Row(((),) * places, ((0,) * places,), cards)
        return Row(((),) * places, tuple(sorted(rules.possible_rows(cards))), max(0, cards - rules.row_cards))

    @staticmethod
    def unseen(cards: int) -> "Row":
        """A hand of cards in Speed, or a row that is out of view. All of its cards count as spit cards."""
        return Row((), ((),), cards)

    @property
    def is_seen(self) -> bool:
        return bool(self.face_up)

    @property
    def stock_cards(self) -> int:
        return sum(self.deals[0]) + sum(map(len, self.face_up)) + sum(len(held.cards) for held in self.in_hand)

    @property
    def cards(self) -> int:
        return self.stock_cards + self.spit_cards

    def faces(self) -> Iterator[Card]:
        for cards in self.face_up:
            yield from cards
        for held in self.in_hand:
            yield from held.cards

    def depths_at(self, place: int) -> set[int]:
        return {depths[place] for depths in self.deals}

    def lift(self, place: int, count: int = 1) -> Self:
        cards = self.face_up[place]
        face_up = _with(self.face_up, place, cards[:-count])
        return self._replace(face_up=face_up, in_hand=(*self.in_hand, Held(cards[-count:], place)))

    def let_go(self, held: Held) -> Self:
        index = self.in_hand.index(held)
        return self._replace(in_hand=self.in_hand[:index] + self.in_hand[index + 1 :])

    def put(self, cards: tuple[Card, ...], place: int) -> Self:
        return self._replace(face_up=_with(self.face_up, place, self.face_up[place] + cards))

    def with_face_down(self, place: int, some: bool) -> Self | None:
        """Only the deals that leave some cards face down there, or none. None if there is no such deal."""
        deals = tuple(depths for depths in self.deals if bool(depths[place]) == some)
        return self if deals == self.deals else self._replace(deals=deals) if deals else None

    def recount(self, place: int, face_down: int) -> Self:
        """The table shows that every deal was wrong about this place. The nearest are kept, and put right."""
        nearest = min(self.depths_at(place))
        return self._replace(
            deals=tuple(_with(each, place, face_down) for each in self.deals if each[place] == nearest)
        )

    def turn_up(self, place: int, card: Card) -> Self:
        deals = tuple(_with(depths, place, depths[place] - 1) for depths in self.deals)
        return self._replace(deals=deals).put((card,), place)

    def naming_top(self, place: int, card: Card) -> Self:
        return self._replace(face_up=_with(self.face_up, place, (*self.face_up[place][:-1], card)))

    def draw(self) -> Self:
        return self._replace(spit_cards=max(0, self.spit_cards - 1))

    def renamed(self, old: Card, new: Card) -> Self:
        def swap(cards: tuple[Card, ...]) -> tuple[Card, ...]:
            return tuple(new if card == old else card for card in cards)

        in_hand = tuple(Held(swap(held.cards), held.place) for held in self.in_hand)
        return self._replace(face_up=tuple(map(swap, self.face_up)), in_hand=in_hand)


class Position(NamedTuple):
    a: Row
    b: Row
    left: tuple[Laid, ...] = ()
    right: tuple[Laid, ...] = ()
    to_spit: tuple[Player, ...] = ()
    """Who has yet to spit, now that a deal has begun or the other player has spat."""

    def row(self, player: Player) -> Row:
        return self.a if player == "A" else self.b

    def pile(self, side: Side) -> tuple[Laid, ...]:
        return self.left if side == "left" else self.right

    def with_row(self, player: Player, row: Row) -> "Position":
        a, b, *rest = self
        return Position(row, b, *rest) if player == "A" else Position(a, row, *rest)  # type: ignore[arg-type]

    def with_pile(self, side: Side, pile: tuple[Laid, ...]) -> Self:
        return self._replace(left=pile) if side == "left" else self._replace(right=pile)

    def land(self, side: Side, laid: Laid) -> Self:
        return self.with_pile(side, (*self.pile(side), laid))

    def raised(self, side: Side, depth: int) -> Self:
        """The card that lies so far down a pile, counting the top as 1, comes to the top."""
        pile = list(self.pile(side))
        laid = pile.pop(-depth)
        return self.with_pile(side, (*pile, laid._replace(how="found")))

    def take_back(self, side: Side, player: Player) -> "Position":
        *under, top = self.pile(side)
        row = self.row(player)
        if row.is_seen:
            row = row._replace(in_hand=(*row.in_hand, Held((top.card,), None)))
        else:
            row = row._replace(spit_cards=row.spit_cards + 1)
        return self.with_pile(side, tuple(under)).with_row(player, row)

    def renamed(self, old: Card, new: Card) -> "Position":
        left, right = (
            tuple(laid._replace(card=new) if laid.card == old else laid for laid in self.pile(side)) for side in SIDES
        )
        return Position(self.a.renamed(old, new), self.b.renamed(old, new), left, right, self.to_spit)

    @property
    def tops(self) -> dict[Side, Card]:
        return {side: pile[-1].card for side in SIDES if (pile := self.pile(side))}

    @property
    def has_both_rows(self) -> bool:
        return self.a.is_seen and self.b.is_seen

    def has_shown(self, rules: Rules, card: Card, player: Player) -> bool:
        """Whether that card is known to be elsewhere, so that it cannot be among a player's face-down cards."""
        if not card.rank:
            return False
        owners = (player,) if rules.own_decks else (*PLAYERS, None)
        return any(laid.card == card and laid.player in owners for laid in self.left + self.right) or any(
            card in self.row(owner).faces() for owner in owners if owner
        )

    def moves(self, rules: Rules, player: Player) -> list[Move]:
        """What a player could do. Where the ways of dealing differ, what they could do under any of them."""
        row, tops = self.row(player), self.tops
        return [
            move
            for depths in row.deals
            for move in moves(rules, list(map(StockPile, row.face_up, depths)), tops, row.spit_cards)
        ]

    def is_stuck(self, rules: Rules) -> bool:
        return not any(self.row(player).in_hand or self.moves(rules, player) for player in PLAYERS)

    def has_cleared(self, rules: Rules, player: Player) -> bool:
        row = self.row(player)
        return not (row.stock_cards if row.is_seen and not rules.own_decks else row.cards)

    def shows_unread(self) -> bool:
        return UNREAD in (*self.a.faces(), *self.b.faces(), *self.tops.values())


def _with(items: tuple, index: int, item: object) -> tuple:  # type: ignore[type-arg]
    return (*items[:index], item, *items[index + 1 :])
