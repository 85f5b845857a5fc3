"""What a report says, held against what the simulator knows. It shares no reckoning with the report."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from datasets.simulator import Game
from datasets.simulator.judge import Record, State
from referee.app.report.coaching import Finding
from referee.app.report.stalls import stalls_in
from referee.app.report.statistics import statistics_for
from referee.games.record.game import GameRecord
from referee.rules import PLAYERS, Card, Player, opponent, other_side

WITHIN_S = 0.5
"""For a moment and a wait."""
WITHIN_SHARE = {"plays_per_minute": 0.1, "reaction_s": 0.1}
"""Of the true figure. A count must be exact."""
_STEP_S, _SAME_CALL_S = 0.02, 2.0
_LANDINGS = ("spit", "play", "illegal_play")


def untruth(finding: Finding, game: Game) -> str | None:
    """What is false in a coaching item, or in the table that goes with it."""
    if finding.habit == "slap":
        return _slap(finding, game)
    if finding.table.place_of(finding.player, finding.card) is None:
        return "the table lacks its card"
    return _gap(finding, game) if finding.habit == "gap" else _wait(finding, game)


def figures(record: GameRecord, game: Game) -> Iterator[tuple[str, float | None, float | None, bool]]:
    """Each statistic: its name, its value unless it is left out, the true value, and whether they agree."""
    stalls, true_stalls = stalls_in(record), len(_of(game.truth, "stall"))
    yield "stalls", stalls, true_stalls, stalls == true_stalls
    for player in PLAYERS:
        true = _true_figures(game, player)
        for name, value in vars(statistics_for(player, record)).items():
            if name in true:
                slack = WITHIN_SHARE.get(name, 0) * (true[name] or 0)
                yield name, value, true[name], value is not None and abs(value - (true[name] or 0)) <= slack
            else:
                right = _right_calls(name, record, game, player)
                yield name, value, right, value == right


def _of(truth: Sequence[Record], *kinds: str, **facts: object) -> list[Record]:
    return [true for true in truth if true["type"] in kinds and all(true.get(key) == facts[key] for key in facts)]


def _shows(state: State, player: Player, card: Card | None) -> bool:
    return any(stock.face_up and stock.face_up[-1] == card for stock in state.rows[player])


def _wait(finding: Finding, game: Game) -> str | None:
    player, side, is_slow = finding.player, finding.pile, finding.habit == "slow"
    assert side
    ends = [
        true
        for true in _of(game.truth, "play", "spit", pile=side)
        if abs(true["t"] - finding.t) < WITHIN_S
        and game.state_at(true["t"] - _STEP_S).piles[side][-1:] == (finding.on,)
        and (
            (true["player"], true["card"]) == (player, str(finding.card))
            if is_slow
            else true["player"] == opponent(player) or true["type"] == "spit"
        )
    ]
    if not ends:
        return "no such card was laid"
    end_t = since_t = ends[0]["t"] - _STEP_S
    laid = _of([true for true in game.truth if true["t"] < end_t], *_LANDINGS, "take_back")
    own_t = max((true["t"] for true in laid if true["player"] == player and is_slow), default=0.0)
    while since_t > own_t:
        state = game.state_at(since_t)
        if state.piles[side][-1:] != (finding.on,) or not _shows(state, player, finding.card):
            break
        since_t -= _STEP_S
    if since_t == end_t or abs(end_t - since_t - finding.seconds) > WITHIN_S:
        return f"the wait was {end_t - since_t:.1f} s"
    under = _of(laid, *_LANDINGS, card=str(finding.on), pile=side)[-1:]
    if _of(under, "illegal_play"):
        return "the card beneath was illegal"
    if not is_slow and bool(_of(under, "play", player=player)) != (finding.habit == "run"):
        return "another player laid the card beneath"
    return None


def _gap(finding: Finding, game: Game) -> str | None:
    start_t, end_t = finding.t + WITHIN_S, finding.t + finding.seconds - WITHIN_S
    if any(start_t < true["t"] < end_t for true in _of(game.truth, *_LANDINGS, player=finding.player)):
        return "a card was laid meanwhile"
    states = [game.state_at(start_t + _STEP_S * step) for step in range(int((end_t - start_t) / _STEP_S))]
    rows = [state.rows[finding.player] for state in states]
    if not any(all(not row[place] for row in rows) for place in range(len(rows[0]))):
        return "no gap stayed empty"
    if not all(any(stock.face_up[-1:] == (finding.card,) and len(stock) > 1 for stock in row) for row in rows):
        return "the card was moved, or covered none"
    return None


def _slap(finding: Finding, game: Game) -> str | None:
    assert finding.pile
    slaps = _of(game.truth, "slap", player=finding.player, pile=finding.pile)
    if not any(abs(true["t"] - finding.t) < WITHIN_S for true in slaps):
        return "no such slap"
    sides, piles = (finding.pile, other_side(finding.pile)), game.state_at(finding.t).piles
    true = [len(piles[side]) for side in sides]
    return None if true == [len(finding.table.piles[side]) for side in sides] else f"the piles had {true}"


def _true_figures(game: Game, player: Player) -> dict[str, float | None]:
    truth = game.truth
    starts = sorted({0, len(truth)} | {index for index, true in enumerate(truth) if true["type"] == "deal"})
    deals = [landed for start, end in pairwise(starts) if (landed := _of(truth[start:end], *_LANDINGS))]
    reactions_s, runs = [], [0]
    for deal in deals:
        runs.append(0)
        for index, true in enumerate(deal):
            if (true["type"], true["player"]) == ("play", player):
                runs[-1] += 1
                under = _of(deal[:index], *_LANDINGS, card=true["on"], pile=true["pile"])[-1:]
                news = _of(under, "spit") + _of(under, "play", player=opponent(player))
                reactions_s += [true["t"] - other["t"] for other in news]
            elif true["type"] != "illegal_play" or true["player"] == player:
                runs.append(0)
    plays, illegal = len(_of(truth, "play", player=player)), _of(truth, "illegal_play", player=player)
    return {
        "plays": plays,
        "plays_per_minute": 60 * plays / sum(deal[-1]["t"] - deal[0]["t"] for deal in deals),
        "reaction_s": median(reactions_s) if reactions_s else None,
        "longest_run": max(runs),
        "illegal_plays": sum(true["reason"] != "too_late" for true in illegal),
        "races_won": len(_of(truth, "illegal_play", player=opponent(player), reason="too_late")),
        "slaps_won": len(_of(truth, "slap", player=player)),
    }


def _right_calls(name: str, record: GameRecord, game: Game, player: Player) -> int:
    """Fouls called and moves overlooked are counts of the referee's calls, so such a count is true if each call is."""
    if name == "moves_overlooked":
        calls = [event for event in record.events if event.type == "overlooked" and event.player in (player, None)]
        return sum(game.state_at(call.decided).can_move for call in calls)
    called, true = (_of(events, "foul", player=player) for events in ([e.to_json() for e in record.events], game.truth))
    return sum(any(abs(each["t"] - call["t"]) < _SAME_CALL_S for each in true) for call in called)
