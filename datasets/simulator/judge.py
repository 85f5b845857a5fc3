"""What really happened. It sees every card, and writes the true events as the rules name them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Literal, NamedTuple, TypeAlias

from datasets.simulator.scene import Track
from datasets.simulator.stage import Stage
from referee.rules import PLAYERS, SIDES, Card, Deal, Move, Player, Rules, Side, StockPile

RACE_S = 1.0
ILLEGAL_STANDS_S = 4.0

Phase: TypeAlias = Literal["ready", "playing", "stalled", "ended", "between_deals", "over"]
Record: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class State:
    """The game at one moment. A card counts as in its row until it lands on a pile.

    In Speed the rows are empty, and `spit_cards` is all that a player still holds.
    Between deals, and once the game is over, it still shows the last deal as that ended.
    """

    phase: Phase
    rows: Mapping[Player, tuple[StockPile, ...]]
    piles: Mapping[Side, tuple[Card, ...]]
    spit_cards: Mapping[Player, int]
    can_move: bool

    @property
    def cards(self) -> dict[Player, int]:
        """What each player holds: their row and their spit cards."""
        return {player: sum(map(len, row)) + self.spit_cards[player] for player, row in self.rows.items()}


_EMPTY_TABLE = State(
    "between_deals", dict.fromkeys(PLAYERS, ()), dict.fromkeys(SIDES, ()), dict.fromkeys(PLAYERS, 0), False
)


class Laid(NamedTuple):
    """How a card came onto a spit pile."""

    t: float
    player: Player
    how: Literal["spit", "play", "illegal_play"]


class Judge:
    deal: Deal

    def __init__(self, rules: Rules, stage: Stage) -> None:
        self.rules, self.stage = rules, stage
        self.truth: list[Record] = []
        self.states: Track[State] = Track()
        self.states.add(0.0, _EMPTY_TABLE)
        self.phase: Phase = "ready"
        self.moves: dict[Player, list[Move]] = {}
        self.laid: dict[Side, list[Laid]] = {}
        self.cleared: Player | None = None
        self.changed_s = 0.0
        self.stands_s: dict[Side, float] = {}
        """When each illegal card that nobody has played on comes to stand."""

    def log(self, kind: str, t: float | None = None, **fields: Any) -> Record:
        named = {key: str(value) if isinstance(value, Card) else value for key, value in fields.items()}
        self.truth.append({"t": self.stage.t if t is None else t, "type": kind, **named})
        return self.truth[-1]

    def begin(self, deal: Deal) -> Record:
        self.deal, self.cleared, self.phase = deal, None, "ready"
        self.laid, self.stands_s = {side: [] for side in SIDES}, {}
        self._changed()
        return self.log("deal", cards={player: self.holds(player) for player in PLAYERS})

    def enter(self, phase: Phase) -> None:
        self.phase = phase
        self.states.add(self.stage.t, self._state())

    def _state(self) -> State:
        seats = self.deal.seats
        return State(
            self.phase,
            {player: tuple(seat.row) for player, seat in seats.items()},
            {side: tuple(pile) for side, pile in self.deal.piles.items()},
            {player: len(seat.spit_cards) for player, seat in seats.items()},
            not self.stuck,
        )

    def holds(self, player: Player) -> int:
        seat = self.deal.seats[player]
        return len(seat.stock_cards) + len(seat.spit_cards)

    def to_go(self, player: Player) -> int:
        """The cards that player must still play to end the deal."""
        return self.holds(player) if self.rules.own_decks else len(self.deal.seats[player].stock_cards)

    @property
    def stuck(self) -> bool:
        return not (self.moves["A"] or self.moves["B"])

    @property
    def settled_s(self) -> float:
        """When the last change was made, or the wait for an illegal card to go back ends."""
        return max([self.changed_s, *self.stands_s.values()])

    def verdict(
        self, player: Player, card: Card, side: Side, later_s: float = 0.0, set_off_s: float = inf
    ) -> str | None:
        """Why `card`, which left its row at `set_off_s`, would be illegal on that pile. None if it would be a play."""
        pile, top = self.deal.piles[side], self.laid[side][-1]
        fault = self.rules.fault(card, pile[-1])
        window_s = ILLEGAL_STANDS_S if top.how == "illegal_play" else RACE_S
        raced = top.player != player and (self.stage.t + later_s - top.t < window_s or set_off_s < top.t)
        return "too_late" if fault and raced and len(pile) > 1 and self.rules.fits(card, pile[-2]) else fault

    def land(self, player: Player, place: int, side: Side, set_off_s: float = inf) -> str | None:
        card = self.deal.seats[player].face_up[place][-1]
        reason = self.verdict(player, card, side, set_off_s=set_off_s)
        laid = Laid(self.stage.t, player, "illegal_play" if reason else "play")
        record = self.log(laid.how, player=player, card=card, on=self.deal.piles[side][-1], pile=side)
        self.deal.make(player, Move("play", place, pile=side))
        self.laid[side].append(laid)
        self.stands_s.pop(side, None)
        if reason:
            record["reason"] = reason
            self.stands_s[side] = laid.t + ILLEGAL_STANDS_S
        elif not self.to_go(player):
            self.cleared, self.phase = player, "ended"
            self._log_out(player)
        self._changed()
        return reason

    def _log_out(self, player: Player) -> None:
        self.log("deal_end", player=player)

    def _spit_card(self, player: Player, side: Side) -> None:
        self.deal.spit(player, side)

    def spit(self, player: Player, side: Side) -> None:
        self._spit_card(player, side)
        self.laid[side].append(Laid(self.stage.t, player, "spit"))
        self.stands_s.pop(side, None)
        self.log("spit", player=player, card=self.deal.piles[side][-1], pile=side)
        self.phase = "playing"
        self._changed()

    def take_back(self, player: Player, side: Side, place: int) -> None:
        self.log("take_back", player=player, card=self.deal.piles[side][-1], pile=side)
        self.deal.take_back(player, side, place)
        self.laid[side].pop()
        self.stands_s.pop(side, None)
        self._changed()

    def rearrange(self, player: Player, move: Move) -> None:
        self.deal.make(player, move)
        self._changed()

    def clear_piles(self) -> None:
        for side in SIDES:
            self.deal.piles[side], self.laid[side] = [], []
        self._changed()

    def _changed(self) -> None:
        self.moves = {player: self.deal.moves(player) for player in PLAYERS}
        self.changed_s = self.stage.t
        self.enter(self.phase)


class SpeedJudge(Judge):
    """It keeps each fan as a row of five places, which is refilled from the draw pile."""

    def _state(self) -> State:
        holds = {player: self.holds(player) for player in PLAYERS}
        return replace(super()._state(), rows=dict.fromkeys(PLAYERS, ()), spit_cards=holds)

    def _spit_card(self, player: Player, side: Side) -> None:
        self.deal.piles[side].append(self.stage.stack(side)[-1].card)

    def _log_out(self, player: Player) -> None:
        self.log("game_end", player=player)
