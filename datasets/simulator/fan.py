"""The cards that a Speed player holds in the other hand."""

from math import cos, radians, sin
from random import Random

from datasets.simulator.layout import facing
from datasets.simulator.limb import Limb
from datasets.simulator.scene import Pose, Stack
from referee.table.observation import Point

_BEYOND_FINGERS_MM = 24.0
"""From the fingertips to the middle of a card."""
_TIDIES_S = 0.25


class Fan:
    """Each card is known by its place in the player's hand, as a row's cards are."""

    def __init__(self, hand: Limb, face_up: bool, rng: Random) -> None:
        """`face_up` is whether a camera above sees the faces."""
        self.hand, self._face_up = hand, face_up
        self.height_mm = rng.uniform(15, 70)
        self.steadied = False
        """The playing hand is on its way, so the fan waits for it."""
        self._places: list[int] = []
        self._step_deg, self._lean_deg = rng.uniform(11, 24), rng.uniform(-25, 25)
        hand.layer = -1.0

    def move(self, to_mm: Point, seconds: float) -> float:
        hand = self.hand
        hand.halt()
        spread = tuple(self._posed(pose, index, to_mm) for index, pose in enumerate(hand.cards))
        return hand.send(spread, hand.go(to_mm, seconds, self.height_mm, slide=True))

    def steady(self) -> None:
        self.hand.halt()
        self.steadied = True

    def card_mm(self, place: int) -> Point:
        return self.hand.cards[self._places.index(place)].at_mm

    def beside(self, cards: Stack) -> Stack:
        """How a card lies as it is added."""
        return (self._posed(cards[-1], len(self._places), self.hand.tip_mm),)

    def give(self, place: int, hand: Limb) -> None:
        index, cards = self._places.index(place), self.hand.cards
        del self._places[index]
        hand.hold(cards[index : index + 1])
        self._close_up(cards[:index] + cards[index + 1 :])

    def take(self, place: int, hand: Limb) -> None:
        if not self._places:
            self.hand.shape("thumb")
        self._places.append(place)
        self._close_up(self.hand.cards + hand.cards)
        hand.hold(())

    def _close_up(self, cards: Stack) -> None:
        self.hand.hold(cards)
        self.move(self.hand.tip_mm, _TIDIES_S)
        self.steadied = False

    def _posed(self, pose: Pose, index: int, tip_mm: Point) -> Pose:
        turn_deg = self._lean_deg + (index - (len(self._places) - 1) / 2) * self._step_deg
        turn = radians(turn_deg)
        # The cards turn about a point in the palm, which is further from their middles than the fingertips are.
        x, y = facing(self.hand.player, 2 * sin(turn), 1 - 2 * cos(turn))
        at_mm = tip_mm[0] + x * _BEYOND_FINGERS_MM, tip_mm[1] + y * _BEYOND_FINGERS_MM
        return Pose(pose.card, self._face_up, *at_mm, turn_deg, pose.deck)
