"""The record of one player's cards during a deal."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from referee.rules import Card, Player, Rules, StockPile
from referee.tracking.depths import depths
from referee.tracking.steady import PLAUSIBLE, READABLE, SURE, PlaceWatch, Run

_TURN_AND_PLAY_S = 0.55


@dataclass(eq=False, slots=True)
class RowCard:
    """A face-up card that belongs to a row, lying in it or in the player's hand."""

    card: Card
    player: Player
    place: int
    confidence: float
    in_row_t: float
    """When it was last seen in the row."""
    seen_t: float
    """When it was last seen anywhere but on a spit pile."""
    lifted_t: float | None = None
    """When its place was first seen without it."""
    run: Run | None = None
    """How it was last seen lying."""


@dataclass
class Place:
    watch: PlaceWatch
    face_up: list[RowCard] = field(default_factory=list)
    turned: int = 0
    """How many of the cards dealt here have been face up."""
    backs: list[Run] = field(default_factory=list)
    """The latest two sightings of a face-down top since a face last lay here."""
    more: bool | None = None
    """Whether a face-down card was seen to remain; None if nothing has shown since the last was turned."""


class Row:
    def __init__(self, rules: Rules, player: Player, owned: int | None, watches: Sequence[PlaceWatch]) -> None:
        """`owned` is None for a deal joined part-way, whose pile sizes can only be learned as they show."""
        self.rules, self.player = rules, player
        self.places = [Place(watch) for watch in watches]
        self.lifted: list[RowCard] = []
        self.glimpses: dict[Card, tuple[int, Run]] = {}
        """Where and how cards that are not in the record were seen."""
        self._layouts = frozenset(rules.possible_rows(owned) if owned is not None else ())
        self.depths_unsure = owned is None
        """The places may hold fewer cards than the ways of dealing say."""
        self.turned_t = 0.0
        """When a card was last turned up."""
        self.overdrawn = False
        """More cards have come off the spit cards than were counted there."""
        self.unseen_play_t = -math.inf
        """When a card was last taken to have come from the row without being seen there. It may have been spat."""
        self.seen_to_be_out = False
        """The player has shown, by what they left undone, that they have no spit cards."""
        self._drawn: set[Card] = set()
        self.stock_left = min(owned, rules.row_cards) if owned is not None else rules.row_cards * 2 // 3
        self.spit_cards = (owned if owned is not None else rules.cards_each * 3 // 4) - self.stock_left

    @property
    def held(self) -> int:
        return self.stock_left + self.spit_cards

    @property
    def has_unseen_plays(self) -> bool:
        return self.unseen_play_t > -math.inf

    @property
    def to_go(self) -> int:
        """The cards to play before this player is out."""
        return self.held if self.rules.own_decks else self.stock_left

    def cards(self) -> Iterator[RowCard]:
        yield from self.lifted
        for place in self.places:
            yield from reversed(place.face_up)

    def find(self, card: Card | None) -> RowCard | None:
        return next((known for known in self.cards() if known.card == card and known.confidence >= READABLE), None)

    def rename(self, known: RowCard, card: Card, confidence: float) -> None:
        if known.card in self._drawn:
            self._drawn ^= {known.card} | ({card} - self._drawn)
        known.card, known.confidence = card, confidence

    def allow_for_more(self) -> None:
        """The player is thought to be short-handed, but only on a rough count."""
        self._layouts, self.depths_unsure = frozenset(self.rules.possible_rows(self.rules.row_cards)), True

    def resume(self, was: "Row") -> None:
        """This row was joined after an outage. What was known before it bounds how many cards are left."""
        before, showing = ({known.card for known in row.cards()} for row in (was, self))
        self._layouts, self.spit_cards = was._layouts, was.spit_cards
        if self.rules.own_decks:
            self._drawn |= was._drawn
            self.spit_cards = max(0, was.spit_cards - len(showing - before))
            return
        self.stock_left = max(len(showing), was.stock_left - len(before - showing))
        for place, old in zip(self.places, was.places, strict=True):
            new = sum(known.card not in before for known in place.face_up)
            counted_when_it_shows = not place.face_up and bool(old.face_up) and not place.watch.run
            place.turned = max(0, old.turned + new - counted_when_it_shows)

    def lift(self, place: Place, keep: int, t: float) -> None:
        while len(place.face_up) > keep:
            known = place.face_up.pop()
            known.lifted_t = t
            self.lifted.append(known)

    def put(self, known: RowCard, index: int, run: Run) -> None:
        """A card of this row is seen lying on top at `index`."""
        place = self.places[index]
        if known in place.face_up:
            self.lift(place, place.face_up.index(known) + 1, run.since)
            return
        moved = [known]
        if self.rules.stack_ranks:  # a stack moves as one, so the cards that left with this one are under it
            with_it = (k for k in self.lifted if k is not known and (k.lifted_t or 0) >= (known.lifted_t or 0))
            moved[:0] = [k for k in with_it if k.card.rank == known.card.rank and k.seen_t <= k.in_row_t][::-1]
            if known.lifted_t is None:
                moved = list(self.places[known.place].face_up)
        if place.face_up and place.face_up[-1].confidence < SURE:  # it was this card, poorly read
            self.forget(place.face_up[-1])
        if not (self.rules.stack_ranks and place.face_up and place.face_up[-1].card.rank == known.card.rank):
            self.lift(place, 0, run.since)
        for card in moved:
            self.remove(card)
            card.place, card.lifted_t, card.in_row_t = index, None, run.last
            place.face_up.append(card)

    def turn_up(self, card: Card, index: int, confidence: float, t: float) -> RowCard:
        """A card that was face down shows at `index`. Whatever lay face up there has gone."""
        place = self.places[index]
        self.lift(place, 0, t)
        if self.rules.own_decks:
            self.stock_left = sum(1 for _ in self.cards()) + 1
            self.draw(card, spent=place.turned > 0)
        place.turned, self.turned_t = place.turned + 1, t
        place.more, place.backs = None, []
        place.face_up.append(RowCard(card, self.player, index, confidence, t, t, run=place.watch.run))
        return place.face_up[-1]

    def draw(self, card: Card, spent: bool = True) -> None:
        """A card comes off the spit cards. One that refills a row may be seen twice, so those are counted by name."""
        if spent and not (self.rules.own_decks and card in self._drawn):
            self.seen_to_be_out = False
            self.overdrawn |= not self.spit_cards
            self.spit_cards = max(0, self.spit_cards - 1)
        self._drawn.add(card)

    def unstack(self, card: Card, confidence: float, t: float) -> RowCard:
        """A card that was lying unknown in a stack has left it."""
        self.lifted.append(RowCard(card, self.player, 0, confidence, t, t, lifted_t=t))
        return self.lifted[-1]

    def tuck(self, known: RowCard) -> bool:
        """Record a missing card as lying under one of its rank, if there is one."""
        tops = {index: place.face_up[-1].card for index, place in enumerate(self.places) if place.face_up}
        alike = [index for index, top in tops.items() if top.rank == known.card.rank]
        if not self.rules.stack_ranks or not alike:
            return False
        self.remove(known)
        known.place, known.lifted_t = known.place if known.place in alike else alike[0], None
        self.places[known.place].face_up.insert(-1, known)
        return True

    def run_out(self) -> None:
        self.spit_cards, self.seen_to_be_out = 0, True

    def remove(self, known: RowCard) -> None:
        (self.places[known.place].face_up if known.lifted_t is None else self.lifted).remove(known)

    def forget(self, known: RowCard) -> None:
        """The card was a misreading, or lies under another in its place: either way it counts as not yet turned."""
        self.remove(known)
        place = self.places[known.place]
        if self.rules.own_decks:
            self.stock_left = sum(1 for _ in self.cards())
            if known.card in self._drawn and all(other.card != known.card for other in self.cards()):
                self.spit_cards += 1
                self._drawn.discard(known.card)
        place.turned -= 1

    def play(self, known: RowCard) -> None:
        self.remove(known)
        if self.stock_left:
            self.stock_left -= 1
        elif self.spit_cards and not self.rules.own_decks:  # an earlier card that seemed a play was spat
            self.spit_cards -= 1

    def take_back(self, known: RowCard, t: float) -> None:
        known.lifted_t = known.seen_t = t
        self.lifted.append(known)
        self.stock_left += 1

    def face_down(self) -> tuple[frozenset[int], ...]:
        if self.rules.own_decks:
            return (frozenset({0}),) * len(self.places)
        possible = depths(self._layouts, tuple((place.turned, place.more) for place in self.places))
        if self.depths_unsure:
            return tuple(each | {int(bool(place.more))} for each, place in zip(possible, self.places, strict=True))
        return possible

    def stock_piles(self, most: bool) -> list[StockPile]:
        """The row for the rules, with as many or as few cards face down as it may have."""
        return [
            StockPile(tuple(known.card for known in place.face_up), (max if most else min)(depth))
            for place, depth in zip(self.places, self.face_down(), strict=True)
        ]

    def declare_stuck(self) -> None:
        """The player has spat. In a deal joined late, a gap that they left shows that they have no card to turn."""
        if self.depths_unsure and any(not place.face_up and not place.more for place in self.places):
            for place in self.places:
                place.more = place.more or False

    def unturned(self) -> list[int]:
        """The places from which a card that nobody has seen could have been played."""
        if self.rules.own_decks:
            return [i for i, place in enumerate(self.places) if not place.face_up and not self.seen_to_be_out]
        return [i for i, stock in enumerate(self.stock_piles(most=True)) if stock.face_down and not stock.face_up]

    def maybe_turned(self, t: float) -> list[int]:
        """The unturned places that were out of sight long enough before `t` for a card to be turned and taken."""
        return [
            index
            for index in self.unturned()
            if not any(
                max(run.since, run.handled_t) < t - _TURN_AND_PLAY_S and run.last > t - 0.2
                for run in self.places[index].backs
            )
        ]

    def in_sight(self, t: float) -> bool:
        """Every place shows, clearly, what the record says."""
        for place in self.places:
            run = place.watch.showing(t)
            top = place.face_up[-1] if place.face_up else None
            if run is None or (run.shows == "face") != bool(top):
                return False
            if top and ((run.card != top.card and run.confidence >= READABLE) or top.confidence < PLAUSIBLE):
                return False
        return True

    def looks_empty(self, t: float) -> bool:
        return all((run := place.watch.showing(t, 0.5)) and run.shows == "empty" for place in self.places)
