"""What the two simulated players share: the table, and the little turn-taking that keeps the truth unambiguous."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal, NamedTuple

from datasets.simulator.fan import Fan
from datasets.simulator.grips import Manner
from datasets.simulator.habits import Habits, draw_habits, habitual_layout, habitual_pace
from datasets.simulator.judge import Judge, SpeedJudge
from datasets.simulator.layout import Layout, facing, stock_spot
from datasets.simulator.limb import Limb
from datasets.simulator.scene import AWAY_MM, Stack, StackName, Track
from datasets.simulator.stage import Stage, moved
from datasets.simulator.style import Style, for_speed
from referee.rules import DECK, JOKER, PLAYERS, SIDES, Card, Player, Rules, Side
from referee.table.observation import Point

_MAX_DRIFT_MM = 32.0
_FASTEST_PACE = 2.2
"""Nobody rushes faster than this from a row."""
_RUN_PACE = 2.7
"""A run from a fan: about 0.3 s a card."""


class Mishap(NamedTuple):
    kind: str
    start: float
    end: float


class Coming(NamedTuple):
    card: Card
    side: Side


@dataclass
class Person:
    player: Player
    hand: Limb
    other_hand: Limb
    own_pile: Side
    spit_cards_mm: Point
    wits: float
    """Multiplies their pace of thought, so that one player is the better and games end."""
    habits: Habits
    packet_mm: Point | None = None
    """Where they deal a loose row from."""
    dealing_pace: float = 1.0
    fan: Fan | None = None
    """In Speed, where `spit_spot` is the draw pile."""

    @property
    def heap_spot(self) -> StackName:
        """All their cards, between deals."""
        return f"{self.player} heap"

    @property
    def spit_spot(self) -> StackName:
        return f"{self.player} spit cards"


class Match:
    def __init__(self, seed: int, rules: Rules, style: Style) -> None:
        self.rng = rng = Random(seed)
        self.cards_each = rules.cards_each
        if rules.speed:
            # A fan that is refilled from a draw pile plays as a row that is refilled from one's own deck.
            rules, style = replace(rules, own_decks=True, stack_ranks=False, both_hands=False), for_speed(style)
        # A stream of its own, so that a seed's game without habits does not depend on them.
        habit_rng = Random(f"habits {seed}")
        self.table_rng = Random(f"table {seed}")
        """For how the table is laid and cleared, which only some styles leave to chance."""
        self.habits = draw_habits(habit_rng, style)
        self.rules, self.style = rules, replace(style, pace=habitual_pace(habit_rng, style.pace, self.habits["A"]))
        missing = habit_rng.sample(DECK, style.missing_cards)
        self.deck = [card for card in DECK if card not in missing] + [JOKER] * style.joker
        self.stage = Stage(rng, Random(f"grips {seed}"))
        self.judge = (SpeedJudge if rules.speed else Judge)(rules, self.stage)
        tidy = Layout.random(rng, len(rules.stock_sizes))
        self.layout = tidy if rules.speed else habitual_layout(habit_rng, tidy, self.habits)
        self.layouts: Track[Layout] = Track()
        self.box_mm: Point | None = None
        """Where the empty box is left."""
        sides, wits = rng.sample(SIDES, 2), rng.sample((0.8, 1.25), 2)
        self.people = {player: self._seat(player, sides[i], wits[i]) for i, player in enumerate(PLAYERS)}
        self.mishaps: list[Mishap] = []
        self.busy: set[Limb] = set()
        """The hands that are in the middle of something. Play does not stop until none is."""
        self.in_use: set[StackName] = set()
        """The stacks that a hand is working at, which the same player's other hand leaves alone."""
        self.closed: set[Side] = set()
        """Piles that something is in the way of."""
        self.owed: set[Limb] = set()
        """The hands that are about to take a card back."""
        self.whistles_s: dict[Limb, float] = {}
        """When the players hear the whistle for each of those cards."""
        self.coming: dict[Limb, Coming] = {}
        """The cards on their way to a pile that the opponent has seen, and will play on if they can."""
        self.run: tuple[Player, Side] | None = None
        """Who last began a run of cards on one pile."""
        self.floor: Player | None = None
        """Who has the table to themselves, to cheat or to think."""
        self.halt: Literal["spit_anyway", "redeal"] | None = None
        self.rush_until_s = 0.0
        self.spit_lifted_s: float | None = None
        """When the first spit card since the last stall left its stack."""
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
        habits = self.habits[player]
        if "holds_spit_cards" in habits:
            right_mm, near_mm = -side * beside_mm, row_mm + rng.uniform(35, 70)
            spit_cards_mm = facing(player, right_mm, near_mm)
            other_rest_mm = facing(player, right_mm, near_mm + rng.uniform(-10, 25))
        elif "spit_cards_in_middle" in habits:
            spit_cards_mm = facing(player, -self.layout.homes["right"][0] - rng.uniform(135, 165), rng.uniform(-10, 10))
            other_rest_mm = idle_mm
        if "rests_on_row" in habits and "holds_spit_cards" not in habits:
            other_rest_mm = facing(player, -side * rng.uniform(70, 180), row_mm + rng.uniform(22, 42))
        elif self.rules.both_hands and abs(other_rest_mm[1]) > row_mm + 120:
            other_rest_mm = resting
        manner = Manner.random(self.stage.grip_rng) if self.style.lifelike else None
        hand = Limb(self.stage, player, right, rest_mm, manner)
        other_hand = Limb(self.stage, player, not right, other_rest_mm, manner)
        return Person(player, hand, other_hand, own_pile, spit_cards_mm, wits, habits)

    @property
    def rushing(self) -> bool:
        return self.stage.t < self.rush_until_s

    @property
    def listening(self) -> bool:
        """The whistle has gone, and nobody begins a move until the card is back."""
        return any(self.stage.t >= heard_s for heard_s in self.whistles_s.values())

    @property
    def pace(self) -> float:
        rush = _RUN_PACE if self.rules.speed else min(_FASTEST_PACE, 1.5 * self.style.pace)
        return max(self.style.pace, rush) if self.rushing else self.style.pace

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

    def shows(self, player: Player, habit: str, rate: float) -> bool:
        """Whether that player has the habit, and gives way to it this time."""
        return habit in self.habits[player] and self.stage.chance(rate)

    def must_hold_last_card(self, player: Player) -> bool:
        """A hand that is at a pile for another reason when the deal ends would pass for a slap."""
        return self.judge.to_go(player) == 1 and bool(self.closed or self.owed)

    def onto_pile(self, hand: Limb, side: Side, wild: float = 1.0) -> Stack:
        """The poses of the cards in that hand once they are laid on a spit pile."""
        rng, untidy = self.rng, self.style.untidy * wild
        (x, y), home, drift = self.pile_mm[side], self.layout.homes[side], self.drift_mm.get(side, (0.0, 0.0))
        if abs(x - home[0]) + abs(y - home[1]) < _MAX_DRIFT_MM:
            self.pile_mm[side] = x + drift[0], y + drift[1]
        if landing := self.habits[hand.player].wild_landing(rng, side):
            (right_mm, down_mm), turn_deg = landing
            return moved(hand.cards, (x + right_mm, y + down_mm), turn_deg, face_up=True)
        at_mm = x + rng.triangular(-14, 14) * untidy, y + rng.triangular(-14, 14) * untidy
        return moved(hand.cards, at_mm, rng.triangular(-45, 45) * untidy, face_up=True)

    def onto_stock(self, cards: Stack, player: Player, place: int, face_up: bool = True) -> Stack:
        rng, untidy, spot = self.rng, 0.3 + self.style.untidy, stock_spot(player, place)
        depth = min(len(self.stage.stack(spot)), 4) - 2
        habits = self.habits[player]
        (x, y), fan = self.layout.homes[spot], facing(player, *(habits.fan_mm if habits.fan_deg else self.fan_mm))
        turn_deg = self.layout.turns_deg[spot] + habits.fan_deg * depth
        x, y = x + fan[0] * depth + rng.uniform(-2, 2) * untidy, y + fan[1] * depth + rng.uniform(-2.5, 2.5) * untidy
        return moved(cards, (x, y), turn_deg + rng.triangular(-7, 7) * untidy, face_up)
