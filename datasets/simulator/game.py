"""A whole seeded game: its script, and what really happened in it."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from itertools import count

from datasets.simulator import dealing, handling, motions, seating
from datasets.simulator.judge import Record, State
from datasets.simulator.layout import Layout
from datasets.simulator.match import Match, Mishap
from datasets.simulator.mishaps import Trouble
from datasets.simulator.player import playing_hands
from datasets.simulator.scene import Scene, Script, Track
from datasets.simulator.speed import play_speed
from datasets.simulator.stage import Act
from datasets.simulator.style import CALM, GIVES_UP_S, Style
from referee.rules import (
    PLAYERS,
    SIDES,
    Card,
    Deal,
    Player,
    Rules,
    Side,
    fewer,
    lone_pile_taker,
    short_handed,
    winner,
)

_STANDARD = Rules()
_GATHERS_S = 2.0
_TIMES = ("t", "dealt", "began", "until")


@dataclass(frozen=True)
class Game:
    """Times are seconds from the start of the recording."""

    rules: Rules
    layouts: Track[Layout]
    """One for each deal."""
    truth: list[Record]
    mishaps: list[Mishap]
    habits: Mapping[Player, frozenset[str]]
    duration_s: float
    _script: Script
    _states: Track[State]
    _missed_s: float
    """How long the players had been at it when the recording started."""

    @property
    def layout(self) -> Layout:
        """The first deal's."""
        return self.layouts.values[0]

    def layout_at(self, t: float) -> Layout:
        """A deal's layout holds from when the last deal's cards have been gathered."""
        return self.layouts.at(t)

    def scene_at(self, t: float) -> Scene:
        return self._script.at(t + self._missed_s)

    def state_at(self, t: float) -> State:
        return self._states.at(t + self._missed_s)


def play_game(seed: int, rules: Rules = _STANDARD, style: Style = CALM, max_deals: int | None = None) -> Game:
    """Play to a winner, or until the piles of the last deal allowed have been taken."""
    match = Match(seed, rules, style)
    for seconds in play_speed(match) if rules.speed else _whole_game(match, max_deals):
        match.stage.t += seconds
    missed_s = next((mishap.start for mishap in match.mishaps if mishap.kind == "joined"), 0.0)
    truth = [
        record | {key: round(record[key] - missed_s, 3) for key in _TIMES if key in record}
        for record in sorted(match.judge.truth, key=lambda record: record["t"])
        if record["t"] >= missed_s
    ]
    mishaps = [
        Mishap(kind, max(0.0, start - missed_s), end - missed_s)
        for kind, start, end in sorted(match.mishaps, key=lambda mishap: mishap.start)
        if end >= missed_s
    ]
    duration_s = match.stage.t - missed_s
    habits = {player: each.names for player, each in match.habits.items()}
    script, states = match.stage.script, match.judge.states
    layouts = Track([t - missed_s for t in match.layouts.times], match.layouts.values)
    return Game(rules, layouts, truth, mishaps, habits, duration_s, script, states, missed_s)


def _whole_game(match: Match, max_deals: int | None) -> Act:
    stage, judge, rng, people = match.stage, match.judge, match.rng, match.people.values()
    owned = _shared_out(match, match.cards_each + match.style.miscut)
    from_box = handling.starts_in_box(match)
    for number in count(1):
        if match.style.loose_rows:
            seating.take_seats(match)
        match.layouts.add(stage.t, match.layout)
        trouble = Trouble(match, first_deal=number == 1)
        if from_box and number == 1:
            yield from dealing.share_out(match, owned)
        seats, turned_s = yield from dealing.lay_out_rows(match, owned, instant=number == 1 and not from_box)
        record, dealt_s = judge.begin(Deal(match.rules, seats)), stage.t
        odd_deck = match.style.joker or match.style.missing_cards or match.style.miscut
        if odd_deck or any(mishap.kind in ("joined", "redeal") for mishap in match.mishaps):
            record["countable"] = False  # nobody watching could know these counts
        if patient := match.style.waits_for_call:
            record["dealt"] = turned_s
        yield rng.uniform(*GIVES_UP_S) if patient else rng.uniform(2.5, 3.5)
        one_pile = short_handed(match.rules, record["cards"]) is not None
        yield from _deal(match, trouble, one_pile, record if patient else None)
        stopped_s, redealt = stage.t, not judge.cleared and match.halt == "redeal"
        match.mishaps += [Mishap(kind, dealt_s, stopped_s) for kind in trouble.lasting]
        if redealt:
            takers: dict[Side, Player] = {person.own_pile: person.player for person in people}
            owned = _shared_out(match, record["cards"]["A"])
            yield rng.uniform(0.5, 2.0)
        elif match.rules.own_decks:
            yield from _finish(match, judge.cleared or fewer({player: judge.holds(player) for player in PLAYERS}))
            return
        else:
            takers = yield from _take_piles(match)
            owned = {player: _cards_of(match, player, takers) for player in PLAYERS}
            _last_deal_end(match)["owned"] = counts = {player: len(cards) for player, cards in owned.items()}
            if won := winner(counts):
                yield from _finish(match, won)
                return
        judge.enter("between_deals")
        piles = {player: [side for side, taker in takers.items() if taker == player] for player in PLAYERS}
        yield from stage.together(*(dealing.gather(match, one, piles[one.player]) for one in people))
        if redealt:
            match.mishaps.append(Mishap("redeal", stopped_s, stage.t))
        if number == max_deals:
            return


def _deal(match: Match, trouble: Trouble, one_pile: bool, waiting: Record | None) -> Act:
    """From the first spit until somebody is out, or nobody can move or spit. `waiting` lasts `until` that spit."""
    stage, judge, rng, people = match.stage, match.judge, match.rng, match.people.values()
    dealt_s, lone_pile = stage.t, rng.choice(SIDES)
    while True:
        match.halt = match.spit_lifted_s = None
        spitters = [person for person in people if judge.deal.seats[person.player].spit_cards]
        alone = one_pile or len(spitters) == 1
        delays_s = [0.0] if alone else motions.spit_delays_s(match, spitters)
        yield from stage.together(
            *(
                motions.spit(match, person, lone_pile if alone else person.own_pile, delay_s)
                for person, delay_s in zip(spitters, delays_s, strict=True)
            )
        )
        if waiting:
            waiting["until"] = match.spit_lifted_s
            waiting = None
        yield from stage.together(*(act for one in people for act in playing_hands(match, one)), trouble.brew(dealt_s))
        hands = [hand for person in people for hand in (person.hand, person.other_hand)]
        clear_s = max(judge.settled_s, *(hand.moved_until for hand in hands))
        if match.halt == "redeal" and judge.stuck and not (judge.cleared or judge.deal.blocked):
            judge.log("stall", clear_s, began=judge.settled_s, until=stage.t + _GATHERS_S)
        if judge.cleared or match.halt == "redeal":
            return
        if match.halt:
            continue
        if judge.deal.blocked:
            judge.log("deal_end", clear_s, player=None)
            judge.enter("ended")
            yield rng.uniform(1.5, 2.5)
            return
        at_once = "spits_at_once" in match.habits["A"] and stage.chance(0.8)
        until_s = max(stage.t, clear_s + (rng.uniform(0.0, 0.5) if at_once else rng.uniform(2.0, 3.0)))
        waiting = judge.log("stall", clear_s, began=judge.settled_s, until=until_s)
        if at_once:
            waiting["optional"] = True
        judge.enter("stalled")
        yield until_s - stage.t


def _take_piles(match: Match) -> Generator[float, None, dict[Side, Player]]:
    judge = match.judge
    if len(judge.deal.tops) == len(SIDES):
        return (yield from dealing.slap(match))
    stock_left = {player: len(seat.stock_cards) for player, seat in judge.deal.seats.items()}
    taker = lone_pile_taker(judge.cleared, stock_left) or match.rng.choice(PLAYERS)
    yield match.rng.uniform(0.6, 1.2)
    return dict.fromkeys(judge.deal.tops, taker)


def _cards_of(match: Match, player: Player, takers: dict[Side, Player]) -> list[Card]:
    deal = match.judge.deal
    taken = [card for side, taker in takers.items() if taker == player for card in deal.piles[side]]
    cards = deal.seats[player].stock_cards + deal.seats[player].spit_cards + taken
    return match.rng.sample(cards, len(cards))


def _shared_out(match: Match, cards_for_a: int) -> dict[Player, list[Card]]:
    if match.rules.own_decks:
        return {player: match.rng.sample(match.deck, len(match.deck)) for player in PLAYERS}
    deck = match.rng.sample(match.deck, len(match.deck))
    return {"A": deck[:cards_for_a], "B": deck[cards_for_a:]}


def _last_deal_end(match: Match) -> Record:
    return next(record for record in reversed(match.judge.truth) if record["type"] == "deal_end")


def _finish(match: Match, won: Player | None) -> Act:
    judge = match.judge
    judge.log("game_end", _last_deal_end(match)["t"] + 1.0, player=won)
    judge.enter("over")
    yield 4.0
