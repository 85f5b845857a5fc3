"""Noticing that a family plays by a rule that it did not name, so that it is not scolded for it again and again."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from referee.games.events.event import Event
from referee.rules import HOUSE_RULES, PLAYERS, Card, Position, Rules
from referee.rules.race import ILLEGAL_STANDS_S

_TIMES = 2
_STACKED_S = 2.0


class HouseRules:
    def __init__(self, chosen: Rules) -> None:
        self.rules = self.firm = chosen
        """With those that have been noticed, and with only those that have been used again since."""
        self.noticed: tuple[str, ...] = ()
        self._left_standing = Counter[str]()
        self._equal_plays: list[Event] = []
        """Called, and not yet taken back."""
        self._stacked_t: dict[tuple[Card, ...], float] = {}
        """Since when each pair has lain stacked. Infinite once it has been counted."""

    @property
    def named_in_calls(self) -> tuple[str, ...] | None:
        """The call that starts a game of Speed has other words."""
        return self.rules.names if self.rules.speed else None

    def lose_sight(self) -> None:
        """What was waiting to count may have gone back unseen."""
        self._equal_plays, self._stacked_t = [], {}

    def update(self, events: Iterable[Event], position: Position, now: float) -> list[Event]:
        """A notice for each rule that is taken up now."""
        for event in events:
            is_equal = event.card and event.on and event.card.rank == event.on.rank > 0
            if is_equal and (event.reason == "rank" or event.type == "play"):
                self._equal_plays.append(event)
            self._left_standing["both-hands"] += event.reason == "two_hands"
        due = [
            play for play in self._equal_plays if now - play.t > ILLEGAL_STANDS_S + 1 or _is_played_on(play, position)
        ]
        self._left_standing["equal-ranks"] += sum(_stands(play, position) for play in due)
        self._equal_plays = [play for play in self._equal_plays if play not in due]

        piles = (cards[-2:] for player in PLAYERS for cards in position.row(player).face_up)
        pairs = [cards for cards in piles if len(cards) == 2 and cards[0].rank == cards[1].rank]
        self._stacked_t = {pair: self._stacked_t.get(pair, now) for pair in pairs}
        for pair in pairs:
            if now - self._stacked_t[pair] > _STACKED_S:
                self._stacked_t[pair] = float("inf")
                self._left_standing["stack-ranks"] += 1

        new = [name for name, times in self._left_standing.items() if times >= _TIMES and name not in self.rules.names]
        firm = [name for name, times in self._left_standing.items() if times > _TIMES and name not in self.firm.names]
        if firm:
            self.firm = Rules.named([*self.firm.names, *firm])
        if new:
            self.rules, self.noticed = Rules.named([*self.rules.names, *new]), (*self.noticed, *new)
        return [
            Event(
                "notice", now, now, reason="house_rule", text=f"New rule. {HOUSE_RULES[name].summary}. I will allow it."
            )
            for name in new
        ]


def _stands(play: Event, position: Position) -> bool:
    """A card that was taken back may since have been played elsewhere."""
    pile = position.pile(play.pile) if play.pile else ()
    return any((under.card, over.card) == (play.on, play.card) for under, over in pairwise(pile))


def _is_played_on(play: Event, position: Position) -> bool:
    pile = position.pile(play.pile) if play.pile else ()
    return any(laid.card == play.card for laid in pile[:-2])
