"""Where each player lost cards and time, from what was face up. docs/reviewing.md defines each habit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal, NamedTuple, TypeAlias

from referee.app.report.statistics import playing_s
from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS
from referee.games.record.doubts import Doubt, carried_s, doubts, is_in_doubt
from referee.games.record.game import GameRecord
from referee.games.record.table import Moment, TableState, Top
from referee.rules import PLAYERS, SIDES, Card, Player, Rules, Side, opponent, other_side

Habit: TypeAlias = Literal["chance", "slow", "gap", "run", "slap"]
HABITS: tuple[Habit, ...] = ("chance", "slow", "gap", "run", "slap")

_SEEN_S = 0.5
"""A play that was open for less than this was no chance."""
_SLOW_S, _SLOW_TIMES_USUAL = 2.0, 1.5
_IDLE_S = 3.0
_CARRY_S = 0.35
"""A card that took longer from its row to the pile is not timed well enough."""
_NEAR_S = 0.5


@dataclass(frozen=True)
class Finding:
    habit: Habit
    player: Player
    t: float
    table: TableState
    cost: float
    """In cards."""
    card: Card | None = None
    on: Card | None = None
    pile: Side | None = None
    seconds: float = 0.0


class _Wait(NamedTuple):
    """A play, and how long it could have been made before it was."""

    moment: Moment
    event: Event
    seconds: float


def findings(game: GameRecord, moments: Sequence[Moment]) -> list[Finding]:
    """In the order of time. Whatever rests on a stretch that is in doubt is left out."""
    return sorted(_sure(game, candidates(game, moments)), key=lambda finding: finding.t)


def candidates(game: GameRecord, moments: Sequence[Moment]) -> list[Finding]:
    """All that the log would show, if it could be trusted throughout."""
    waits = list(_waits(moments))
    usual_s = median(wait.seconds for wait in waits) if waits else 0.0
    in_play_s = playing_s(game.ledger.standing)
    cards_per_s = len(waits) / len(PLAYERS) / in_play_s if in_play_s else 0.0
    found = [*_beaten(moments, game.rules), *_slaps(moments)]
    for moment, play, seconds in waits:
        if play.player and seconds > max(_SLOW_S, _SLOW_TIMES_USUAL * usual_s):
            cost = (seconds - usual_s) * cards_per_s
            found.append(
                Finding("slow", play.player, play.t, moment.before, cost, play.card, play.on, play.pile, seconds)
            )
    for player in PLAYERS:
        for start, card, seconds in _unused_gaps(moments, player):
            cost = max(0.0, seconds - usual_s) * cards_per_s
            found.append(Finding("gap", player, start.t, start.after, cost, card, seconds=seconds))
    return found


def _sure(game: GameRecord, found: Sequence[Finding]) -> Iterator[Finding]:
    unsure, ill_timed = doubts(game), list(_ill_timed(game))
    # A card that was ordered back, and then allowed, held play up.
    ill_timed += [each.corrected for each in game.ledger.rulings if each.is_struck and each.called.type in LANDINGS]
    misread = {event.on for event in game.events if (event.type, event.reason) == ("correction", "card")} - {None}
    for finding in found:
        start_t = finding.t if finding.habit == "gap" else finding.t - finding.seconds
        end_t = start_t + finding.seconds
        bearing = (play for play in ill_timed if play.pile == finding.pile or play.player == finding.player)
        is_timed = not is_in_doubt((Doubt("card", play.t - _NEAR_S, play.decided) for play in bearing), start_t, end_t)
        # A card that lands just afterwards was already on its way to the other pile.
        was_in_hand = finding.habit in ("chance", "run") and any(
            (play.player, play.card) == (finding.player, finding.card) and 0 <= play.t - finding.t < _NEAR_S
            for play in game.events
        )
        if (
            is_timed
            and not was_in_hand
            and finding.card not in misread
            and not is_in_doubt(unsure, start_t - _NEAR_S, end_t + _NEAR_S)
        ):
            yield finding


def _ill_timed(game: GameRecord) -> Iterator[Event]:
    """The cards that were slow from row to pile or that the referee dwelt on, and a deal's last, which is pressed."""
    events, carried = game.ledger.standing, carried_s(game)
    landed = [event for event in events if event.type in LANDINGS]
    usual_lag_s = median(event.decided - event.t for event in landed) if landed else 0.0
    ends = {(event.player, event.t) for event in events if event.type == "deal_end"}
    for event in landed:
        is_slow = carried.get(event, 0.0) > _CARRY_S or event.decided - event.t > usual_lag_s + _NEAR_S
        if is_slow or (event.player, event.t) in ends:
            yield event


def costs(found: Sequence[Finding], player: Player) -> dict[Habit, float]:
    return {habit: sum(f.cost for f in found if (f.habit, f.player) == (habit, player)) for habit in HABITS}


def costliest(found: Sequence[Finding], player: Player) -> Habit | None:
    cost = costs(found, player)
    return max(HABITS, key=cost.__getitem__) if any(cost.values()) else None


class _Clock:
    """Since when each card has lain face up in a row, or on top of a spit pile."""

    def __init__(self) -> None:
        self.face_up_t: dict[tuple[Player, Card | None], float] = {}
        self.on_top_t: dict[Side, float] = {}
        self.laid_t: dict[Player, float] = {}

    def follow(self, moment: Moment) -> None:
        cards = ((player, stock.card) for player, row in moment.after.rows.items() for stock in row if stock.card)
        self.face_up_t = {card: self.face_up_t.get(card, moment.t) for card in cards}
        for side in SIDES:
            if moment.after.top(side) != moment.before.top(side):
                self.on_top_t[side] = moment.t
        if (event := moment.event) and event.player and event.type in (*LANDINGS, "take_back"):
            self.laid_t[event.player] = moment.t


def _clocked(moments: Sequence[Moment]) -> Iterator[tuple[Moment, Event, _Clock]]:
    """Each event, with the clock as it stood just before."""
    clock = _Clock()
    for moment in moments:
        if moment.event:
            yield moment, moment.event, clock
        clock.follow(moment)


def _is_settled(top: Top) -> bool:
    """Nobody is slow for keeping off a card that was ordered back."""
    return top.event.type in ("play", "spit")


def _waits(moments: Sequence[Moment]) -> Iterator[_Wait]:
    for moment, event, clock in _clocked(moments):
        if event.type == "play" and event.player and event.pile:
            top = moment.before.top(event.pile)
            face_up_t = clock.face_up_t.get((event.player, event.card))
            if top and top.card == event.on and _is_settled(top) and face_up_t is not None:
                since_t = max(clock.on_top_t[event.pile], face_up_t, clock.laid_t.get(event.player, 0.0))
                yield _Wait(moment, event, event.t - since_t)


def _beaten(moments: Sequence[Moment], rules: Rules) -> Iterator[Finding]:
    """A top card that a player could have played on was covered by someone else."""
    for moment, event, clock in _clocked(moments):
        if event.type not in ("play", "spit") or not (event.player and event.pile):
            continue
        top = moment.before.top(event.pile)
        if not (top and top.card and _is_settled(top)) or (event.on not in (None, top.card)):
            continue
        for player in PLAYERS if event.type == "spit" else (opponent(event.player),):
            row = [stock.card for stock in moment.before.rows[player] if stock.card]
            fitting = [card for card in row if rules.fits(card, top.card)]
            if not fitting:
                continue
            card = min(fitting, key=lambda card: clock.face_up_t[player, card])
            seconds = event.t - max(clock.on_top_t[event.pile], clock.face_up_t[player, card])
            is_own_run = (top.event.type, top.event.player) == ("play", player)
            if seconds < _SEEN_S or not (is_own_run or event.type == "play"):
                continue
            habit: Habit = "run" if is_own_run else "chance"
            cost = _longest_run(row, top.card, rules) if is_own_run else 1
            yield Finding(habit, player, event.t, moment.before, cost, card, top.card, event.pile, seconds)


def _longest_run(row: list[Card], top: Card, rules: Rules) -> int:
    playable = (index for index, card in enumerate(row) if rules.fits(card, top))
    return max((1 + _longest_run(row[:i] + row[i + 1 :], row[i], rules) for i in playable), default=0)


def _unused_gaps(moments: Sequence[Moment], player: Player) -> Iterator[tuple[Moment, Card, float]]:
    """Stretches in which a player laid no card, though one moved into a gap would have uncovered another."""
    start: tuple[Moment, Card] | None = None
    in_play = False
    for moment in moments:
        event = moment.event
        if event and event.type in ("deal", "deal_end", "stall", "resync"):
            in_play = False
        elif event and event.type in LANDINGS and event.reason != "too_late":
            in_play = True
        card = _card_for_a_gap(moment.after, player) if in_play else None
        if start and event and (not in_play or (event.player == player and event.type in (*LANDINGS, "take_back"))):
            if moment.t - start[0].t >= _IDLE_S:
                yield *start, moment.t - start[0].t
            start = None
        elif start and not _is_as_it_was(*start, moment.after, player):
            start = None  # they used it
        if card and not start:
            start = moment, card


def _is_as_it_was(start: Moment, card: Card, table: TableState, player: Player) -> bool:
    gaps, gaps_now = ([stock.shows == "empty" for stock in each.rows[player]] for each in (start.after, table))
    return gaps == gaps_now and table.place_of(player, card) == start.after.place_of(player, card)


def _card_for_a_gap(table: TableState, player: Player) -> Card | None:
    row = table.rows[player]
    covering = [stock for stock in row if stock.card and (stock.size or 0) > 1]
    if covering and any(stock.shows == "empty" for stock in row):
        return max(covering, key=lambda stock: stock.size or 0).card
    return None


def _slaps(moments: Sequence[Moment]) -> Iterator[Finding]:
    ended: TableState | None = None
    for moment in moments:
        event = moment.event
        if event and event.type in ("deal", "deal_end"):
            ended = moment.after if event.type == "deal_end" else None
        if event and event.type == "slap" and event.player and event.pile and ended and ended.has_whole_piles:
            taken, left = (len(ended.piles[side]) for side in (event.pile, other_side(event.pile)))
            if taken > left > 0:
                yield Finding("slap", event.player, event.t, ended, taken - left, pile=event.pile)
