"""What the two simulated players share: the table, and the little turn-taking that keeps the truth unambiguous."""

from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from referee.rules import PLAYERS, SIDES, Player, Rules, Side
from referee.simulator.judge import Judge
from referee.simulator.layout import Layout, facing, stock_spot
from referee.simulator.scene import AWAY_MM, Spot, Stack
from referee.simulator.stage import Limb, Stage, moved
from referee.simulator.style import Style
from referee.tracking.observation import Point

_MAX_DRIFT_MM = 32.0


class Mishap(NamedTuple):
    kind: str
    start: float
    end: float


@dataclass
class Person:
    player: Player
    hand: Limb
    other_hand: Limb
    own_pile: Side
    spit_cards_mm: Point
    wits: float
    """Multiplies their pace of thought, so that one player is the better and games end."""

    @property
    def spit_spot(self) -> Spot:
        return f"{self.player} spit cards"


class Match:
    def __init__(self, seed: int, rules: Rules, style: Style) -> None:
        self.rules, self.style = rules, style
        self.rng = rng = Random(seed)
        self.stage = Stage(rng)
        self.judge = Judge(rules, self.stage)
        self.layout = Layout.random(rng, len(rules.stock_sizes))
        sides, wits = rng.sample(SIDES, 2), rng.sample((0.8, 1.25), 2)
        self.people = {player: self._seat(player, sides[i], wits[i]) for i, player in enumerate(PLAYERS)}
        self.mishaps: list[Mishap] = []
        self.busy: set[str] = set()
        """Who is in the middle of something. Play does not stop until nobody is."""
        self.closed: set[Side] = set()
        """Piles that something is in the way of."""
        self.owed: set[Player] = set()
        """Who is about to take a card back."""
        self.floor: Player | None = None
        """Who has the table to themselves, to cheat or to think."""
        self.halt: Literal["spit_anyway", "redeal"] | None = None
        self.rush_until_s = 0.0
        self.stray_due = False
        self.pile_mm: dict[Side, Point] = {}
        self.drift_mm: dict[Side, Point] = {}
        self.fan_mm: Point = (0.0, 0.0)

    def _seat(self, player: Player, own_pile: Side, wits: float) -> Person:
        rng, row_mm = self.rng, self.layout.row_mm
        right = self.stage.chance(0.8)
        side = 1 if right else -1
        beside_mm = 43 * self.layout.places + rng.uniform(60, 85)
        resting = facing(player, -side * rng.uniform(90, 170), row_mm + rng.uniform(62, 100))
        idle_mm = rng.choice((resting, facing(player, -side * 150, AWAY_MM)))
        held_mm = side * -rng.uniform(120, 200)
        spit_cards_mm, other_rest_mm = rng.choice(
            (
                (facing(player, -side * beside_mm, row_mm + rng.uniform(5, 40)), idle_mm),
                (facing(player, rng.choice((-1, 1)) * beside_mm, row_mm + rng.uniform(5, 40)), idle_mm),
                (facing(player, held_mm, row_mm + 112), facing(player, held_mm, row_mm + 108)),
                (facing(player, -side * 60, 430), facing(player, -side * 60, 425)),
            )
        )
        rest_mm = facing(player, side * rng.uniform(10, 110), row_mm + rng.uniform(65, 135))
        hand, other_hand = Limb(self.stage, player, right, rest_mm), Limb(self.stage, player, not right, other_rest_mm)
        return Person(player, hand, other_hand, own_pile, spit_cards_mm, wits)

    @property
    def rushing(self) -> bool:
        return self.stage.t < self.rush_until_s

    @property
    def pace(self) -> float:
        return self.style.pace * (1.5 if self.rushing else 1.0)

    @property
    def stopped(self) -> bool:
        """True when play is over until the next spit or the next deal."""
        judge = self.judge
        if judge.cleared or self.halt:
            return True
        return judge.stuck and not self.busy and self.stage.t >= judge.settled_s

    @property
    def undisturbed(self) -> bool:
        """No pile is blocked, no illegal card is waiting, and nobody has the table."""
        return not (self.closed or self.owed or self.floor) and self.stage.t >= self.judge.settled_s

    def onto_pile(self, cards: Stack, side: Side, wild: float = 1.0) -> Stack:
        """The poses of `cards` once they are laid on a spit pile."""
        rng, untidy = self.rng, self.style.untidy * wild
        (x, y), home, drift = self.pile_mm[side], self.layout.homes[side], self.drift_mm.get(side, (0.0, 0.0))
        if abs(x - home[0]) + abs(y - home[1]) < _MAX_DRIFT_MM:
            self.pile_mm[side] = x + drift[0], y + drift[1]
        at_mm = x + rng.triangular(-14, 14) * untidy, y + rng.triangular(-14, 14) * untidy
        return moved(cards, at_mm, rng.triangular(-45, 45) * untidy, face_up=True)

    def onto_stock(self, cards: Stack, player: Player, place: int, face_up: bool = True) -> Stack:
        rng, untidy, spot = self.rng, 0.3 + self.style.untidy, stock_spot(player, place)
        depth = min(len(self.stage.stack(spot)), 4) - 2
        (x, y), fan = self.layout.homes[spot], facing(player, *self.fan_mm)
        x, y = x + fan[0] * depth + rng.uniform(-2, 2) * untidy, y + fan[1] * depth + rng.uniform(-2.5, 2.5) * untidy
        return moved(cards, (x, y), rng.triangular(-7, 7) * untidy, face_up)
