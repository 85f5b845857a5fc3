"""How much of what the reports say is true, over games without pictures."""

import math
from collections import Counter
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.mix import mixed_game
from benchmarks.report_truth import figures, untruth
from datasets.simulator import CALM, HARD, Game, observe, play_game
from referee.app.report.coaching import candidates, findings
from referee.common.view import Mark
from referee.games.events.lines import Line
from referee.games.record.rows import RowLogger
from referee.games.record.sitting import sitting_of
from referee.games.record.table import moments
from referee.table.observation import Observation
from referee.tracking.tracker import Tracker

_MAX_DEALS = 2
_DEALT_S = 2.0
_CORNERS_MM = ((-32, -44), (32, -44), (32, 44), (-32, 44))


def run(data: Path | None, first_seed: int = 520_000, games: int = 100) -> None:
    total: Counter[tuple[str, str, str]] = Counter()
    for seed in range(first_seed, first_seed + games):
        style = (None, CALM, HARD)[seed % 3]
        total += check(
            play_game(seed, style=style, max_deals=_MAX_DEALS) if style else mixed_game(seed, _MAX_DEALS), seed
        )
    print(f"Reports of {games} untidy, calm and hard games of up to {_MAX_DEALS} deals, seeds {first_seed} on")
    for part in ("coaching", "statistics"):
        names = sorted({name for of, name, _ in total if of == part})
        for label, some in (*((name, [name]) for name in names), (f"all {part}", names)):
            true, false, out = (sum(total[part, name, how] for name in some) for how in ("true", "false", "left out"))
            print(
                f"  {label:<18}{true} of {true + false} true ({true / (true + false):.1%})"
                + f", {out} left out" * bool(out)
            )


def check(game: Game, seed: int) -> Counter[tuple[str, str, str]]:
    verdicts: Counter[tuple[str, str, str]] = Counter()
    records = sitting_of({"rules": game.rules.names}, enumerate(refereed(game, seed)), datetime.now()).games()
    # With a deck each, cards that are dealt afresh make a game of their own.
    parted_t = [-math.inf, *(record.start_t - _DEALT_S for record in records[1:]), math.inf]
    for record, (start_t, end_t) in zip(records, pairwise(parted_t), strict=False):
        part = replace(game, truth=[true for true in game.truth if start_t <= true["t"] < end_t])
        played = moments(record)
        shown = findings(record, played)
        for finding in candidates(record, played):
            verdict = "left out" if finding not in shown else "false" if untruth(finding, game) else "true"
            verdicts["coaching", finding.habit, verdict] += 1
        for name, value, _, agrees in figures(record, part):
            verdicts["statistics", name, "left out" if value is None else "true" if agrees else "false"] += 1
    return verdicts


def refereed(game: Game, seed: int = 0) -> list[Line]:
    """The lines that the real tracker logs when it watches a simulated game."""
    tracker, rows, lines = Tracker(game.rules), RowLogger(), list[Line]()
    for seen in observe(game, seed):
        lines += tracker.update(seen)
        lines += rows.see(seen.t, tracker.view, partial(_marks, seen))
    return [*lines, *tracker.finish()]


def _marks(seen: Observation) -> list[Mark]:
    """There is no picture, so the marks are in millimetres."""
    places = [*(place for row in seen.rows.values() for place in row), *seen.piles.values()]
    return [
        Mark(tuple((detection.at_mm[0] + x, detection.at_mm[1] + y) for x, y in _CORNERS_MM), str(detection.card))
        for detection in (*(detection for place in places for detection in place.cards), *seen.strays)
    ]
