"""One hypothesis of a deal: where it says the cards are, how they got there, and how unlikely all that is."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from referee.rules import Card, Player, Position, Side

_SAME_S = 2.5
GUESSED = 99
"""The doubt of counts that were never known."""


class Act(NamedTuple):
    """A card landing on a spit pile, or leaving one."""

    type: Literal["spit", "play", "illegal_play", "take_back"]
    player: Player
    card: Card
    pile: Side
    on: Card | None
    reason: str | None
    """Why it was wrong: the reason of an illegal play, or of a foul."""
    t: float
    share: float = 1.0
    """Of the hypotheses that were merged into this one, the weight of those that had it."""

    def is_like(self, other: "Act", exactly: bool = False) -> bool:
        if self.card != other.card or abs(self.t - other.t) > _SAME_S:
            return False
        if exactly:
            return self[:4] == other[:4] and (self.type == "illegal_play" or self[4:6] == other[4:6])
        return (self.type == "take_back") == (other.type == "take_back")


@dataclass(slots=True)
class Bound:
    """The cost beyond which explanations need not be looked for. It falls as better ones are found."""

    cost: float = math.inf


class Hypothesis(NamedTuple):
    cost: float
    position: Position
    story: tuple[Act, ...] = ()
    """The last few seconds."""
    doubt: int = 0
    """By how many cards its counts may be out."""
    lost_t: float | None = None
    """Set on the hypothesis that has given up, and explains nothing that came after."""

    def plus(self, cost: float, position: Position | None = None) -> "Hypothesis":
        return Hypothesis(self.cost + cost, position or self.position, self.story, self.doubt, self.lost_t)

    def told(self, act: Act) -> Self:
        return self._replace(story=(*self.story, act))

    def doubted(self, cards: int = 1) -> Self:
        return self._replace(doubt=min(GUESSED, self.doubt + cards)) if cards else self

    def renamed(self, old: Card, new: Card) -> Self:
        story = tuple(
            act._replace(card=new if act.card == old else act.card, on=new if act.on == old else act.on)
            for act in self.story
        )
        return self._replace(position=self.position.renamed(old, new), story=story)

    def owes_spit(self, t: float) -> bool:
        """One player has just spat in good time, and the other has not."""
        last = self.story[-1] if self.story and self.position.to_spit else None
        return last is not None and not last.reason and t - last.t < _SAME_S

    def landing(self, side: Side) -> Act | None:
        """That of the top of a pile, if it was recent."""
        top = self.position.pile(side)[-1].card
        acts = (act for act in reversed(self.story) if act.pile == side and act.card == top)
        return next((act for act in acts if act.type != "take_back"), None)

    def landed_t(self, side: Side) -> float | None:
        return act.t if (act := self.landing(side)) else None
