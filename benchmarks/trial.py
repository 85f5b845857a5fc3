"""Put the tracker through a game without pictures, and note where it got stuck."""

from dataclasses import dataclass

from benchmarks.scoring import Score, score
from datasets.simulator.game import Game
from datasets.simulator.judge import State
from datasets.simulator.observer import observe
from referee.common.view import GameView
from referee.games.events.event import Event
from referee.table.observation import Observation
from referee.tracking.tracker import Tracker

_STUCK_S = 2.0
_CHECK_EVERY_S = 0.25
_READABLE = 0.75


@dataclass(frozen=True)
class Trial:
    events: list[Event]
    score: Score
    stuck: list[str]
    """When and how the tracker was stuck, in words."""


def try_tracker(game: Game, seed: int) -> Trial:
    """Stuck is keeping one mistake through 2 s of a still, visible table, or following none of a deal's plays."""
    tracker, stuck = Tracker(game.rules), []
    events: list[Event] = []
    checked_s, differing, checks = 0.0, None, 0
    for seen in observe(game, seed):
        events += tracker.update(seen)
        if seen.t - checked_s < _CHECK_EVERY_S:
            continue
        checked_s, state = seen.t, game.state_at(seen.t)
        if _in_plain_view(game, state, seen):
            difference = _difference(state, tracker.view())
            checks, differing = checks + 1 if difference == differing else 0, difference
            if difference and checks == _STUCK_S / _CHECK_EVERY_S:
                stuck.append(f"at {seen.t:.1f} s: {difference}")
    events += tracker.finish()
    result = score(game.truth, events)
    return Trial(events, result, stuck + _missed_deals(game, result))


def _in_plain_view(game: Game, state: State, seen: Observation) -> bool:
    scene = game.scene_at(seen.t)
    places = [*seen.rows["A"], *seen.rows["B"], *seen.piles.values()]
    piles = [pile[-1] for pile in state.piles.values() if pile]
    tops = piles + [stock.face_up[-1] for row in state.rows.values() for stock in row if stock.face_up]
    legible = {detection.card for place in places for detection in place.cards if detection.confidence >= _READABLE}
    hidden = any(not place.cards and not place.bare for place in places)
    touched = scene.mug_mm or any(arm.load for arm in scene.arms) or any(place.cover for place in places)
    return state.phase in ("ready", "playing", "stalled") and not touched and not hidden and legible >= set(tops)


def _difference(state: State, view: GameView) -> str | None:
    if not view.rows:
        return f"no table, in phase {view.phase}"
    for side, pile in state.piles.items():
        if view.piles[side].card != (top := pile[-1] if pile else None):
            return f"the {side} pile shows {top}, not {view.piles[side].card}"
    for player, row in state.rows.items():
        if not view.rows[player]:
            return f"{player}'s row is not followed"
        for place, (stock, believed) in enumerate(zip(row, view.rows[player], strict=True)):
            shows = "face" if stock.face_up else "back" if stock.face_down else "empty"
            if (believed.shows, believed.card) != (shows, top := stock.face_up[-1] if stock.face_up else None):
                return f"{player}'s place {place} shows {top or shows}, not {believed.card or believed.shows}"
    return None


def _missed_deals(game: Game, result: Score) -> list[str]:
    starts_s = sorted({0.0} | {true["t"] for true in game.truth if true["type"] == "deal"})
    found = [true for true, _ in result.found]
    missed = []
    for start_s, end_s in zip(starts_s, [*starts_s[1:], game.duration_s], strict=True):
        followed, lost = (
            sum(true["type"] == "play" and start_s <= true["t"] < end_s for true in records)
            for records in (found, result.missed)
        )
        if lost > 2 and not followed:
            missed.append(f"from {start_s:.1f} s: none of the deal's {lost} plays was followed")
    return missed
