"""How soon the counts come back after a deal that was not followed, in games without pictures."""

from benchmarks.truth import Record
from datasets.simulator import KITCHEN, Game, Style, observe, play_game
from referee.tracking.tracker import Tracker

_DEALS, _OUTAGE_S = 5, 12.0


def errors_after_an_outage(seed: int, style: Style = KITCHEN) -> list[int | None]:
    """For each deal after the first, which loses its picture, how far out its counts are. None if none are given."""
    game = play_game(seed, style=style, max_deals=_DEALS)
    tracker, lost_t = Tracker(game.rules), next(true["t"] for true in game.truth if true["type"] == "play") + 1
    looks = (seen for seen in observe(game, seed) if not lost_t < seen.t < lost_t + _OUTAGE_S)
    told = [event for seen in looks for event in tracker.update(seen) if event.type == "deal" and event.cards]
    errors = []
    for true in _deals(game)[1:]:
        counts = next((event.cards for event in told if abs(event.t - true["t"]) < 4), None)
        errors.append(abs(counts["A"] - true["cards"]["A"]) if counts else None)
    return errors


def _deals(game: Game) -> list[Record]:
    return [true for true in game.truth if true["type"] == "deal"]
