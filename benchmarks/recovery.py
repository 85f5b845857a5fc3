"""How soon the counts come back after a deal that was not followed, in games without pictures."""

from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.truth import Record
from datasets.simulator import KITCHEN, Game, Style, observe, play_game
from referee.tracking.tracker import Tracker

_DEALS, _OUTAGE_S = 5, 12.0
_ABOUT_CARDS = 2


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


def run(data: Path | None, first_seed: int = 500_000, games: int = 30) -> None:
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    for seed in range(first_seed, first_seed + games):
        for deal, error in enumerate(errors_after_an_outage(seed), 2):
            tallies[deal]["not given" if error is None else "wrong" if error > _ABOUT_CARDS else "within two"] += 1
    print(f"Counts after {_OUTAGE_S:.0f} s of the first deal are lost: {games} games, seeds {first_seed} on")
    for deal, tally in tallies.items():
        print(f"  deal {deal}: {dict(sorted(tally.items()))}")
