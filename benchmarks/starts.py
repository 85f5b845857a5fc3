"""Film 200 starts from an empty table, with mixed cameras and house rules, and see how many are called rightly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist

import numpy as np
import typer

from benchmarks.mix import evening_camera, mixed_game
from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.takes import RUNS, Series, Take, judge_all
from benchmarks.truth import Record
from datasets.simulator import EVENING, Camera, Game
from datasets.simulator.camera import project
from datasets.simulator.layout import stock_spot
from datasets.simulator.painter import ARM_SLOPE
from referee.common.view import GameView
from referee.games.events.event import Event
from referee.rules import Card, Player

FOLDER = RUNS / "starts"
FIRST_SEED, COUNT = 300_000, 200
_AFTER_SPIT_S = 3.0
_OPTIONAL_S = 2.0
"""What happens this near the end of a film need not be told."""
_UNDER_ARM_MM = 45.0
_READ_WITHIN_S = 0.5
"""Of when an arm has left a place."""

Views = Sequence[tuple[float, GameView]]
"""The game as the referee had it after each frame."""


def start(seed: int) -> tuple[Game, Camera]:
    game = mixed_game(seed, 1, EVENING)
    end_s = next(true["t"] for true in game.truth if true["type"] == "spit") + _AFTER_SPIT_S
    # A card that is about to land when the film ends may be told too.
    shown = (true for true in game.truth if true["t"] < end_s + 1)
    truth = [true | {"optional": True} if true["t"] > end_s - _OPTIONAL_S else true for true in shown]
    return replace(game, truth=truth, duration_s=end_s), evening_camera(seed)


def faults(game: Game, camera: Camera, events: Sequence[Event], views: Views) -> list[tuple[str, str]]:
    """Why a start is not right, as causes and their details. It is right if there are none."""
    return [*_call_faults(game.truth[0], events), *_row_faults(game, camera, views)]


def _call_faults(true: Record, events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    told = next((event for event in events if event.type == "deal"), None)
    if told is None or told.reason == "begun":
        yield "not called", "no deal was told" if told is None else "told only once play had begun"
        return
    if told.decided < true["dealt"]:
        yield "called early", f"at {told.decided:.2f} s, but the last top was turned up at {true['dealt']:.2f} s"
    if told.decided >= true["until"]:
        yield "called late", f"at {told.decided:.2f} s, but the players gave up at {true['until']:.2f} s"
    if told.cards != true["cards"]:
        yield "wrong counts", f"{told.cards} for {true['cards']}"
    elif told.estimated:
        yield "counts estimated", f"{told.cards}"


def _row_faults(game: Game, camera: Camera, views: Views) -> Iterator[tuple[str, str]]:
    """A place that an arm hides when the players spit may be put right once it is uncovered."""
    until_s = game.truth[0]["until"]
    ready = next(view for t, view in reversed(views) if t < until_s)
    for player, row in game.state_at(until_s).rows.items():
        if (places := len(ready.rows.get(player, ()))) != len(row):
            yield "wrong row", f"{player} has {places} places for {len(row)}"
            continue
        for place, stock in enumerate(row):
            card, told = stock.face_up[-1], _card_at(ready, player, place)
            if told != card and _hidden(game, camera, player, place, until_s):
                seen_s = next(
                    (t for t, _ in views if t > until_s and not _hidden(game, camera, player, place, t)), None
                )
                later = (view for t, view in views if t > until_s and (seen_s is None or t <= seen_s + _READ_WITHIN_S))
                told = card if any(_card_at(view, player, place) == card for view in later) else told
            if told != card:
                yield "wrong card", f"{told or 'none'} for {card} at {player}'s place {place}"


def _card_at(view: GameView, player: Player, place: int) -> Card | None:
    row = view.rows.get(player, ())
    return row[place].card if place < len(row) else None


def _hidden(game: Game, camera: Camera, player: Player, place: int, t: float) -> bool:
    """Whether an arm is between the camera and the middle of that stock pile."""
    home_mm, to_table = game.layout.homes[stock_spot(player, place)], np.linalg.inv(camera.table_to_picture())
    for arm in game.scene_at(t).arms:
        elbow_height_mm = arm.height_mm + ARM_SLOPE * dist(arm.tip_mm, arm.elbow_mm)
        along_arm = np.linspace((*arm.tip_mm, arm.height_mm, 1), (*arm.elbow_mm, elbow_height_mm, 1))
        in_picture = camera.space_to_picture() @ along_arm.T
        behind_mm = project(to_table, (in_picture[:2] / in_picture[2]).T)
        if np.linalg.norm(behind_mm - home_mm, axis=1).min() < _UNDER_ARM_MM:
            return True
    return False


def judge(take: Take) -> tuple[list[tuple[str, str]], Score]:
    views: list[tuple[float, GameView]] = []
    events = take.referee(lambda t, referee: views.append((t, referee.game())))
    return faults(take.game, take.camera, events, views), score(take.game.truth, events)


def report(title: str, takes: Sequence[Take], processes: int) -> None:
    total, right, causes = Score(), 0, Counter[str]()
    for take, (wrong, result) in judge_all(judge, takes, processes):
        total, right = total + result, right + (not wrong)
        causes.update({cause for cause, _ in wrong})
        print_faults(f"seed {take.seed}", [*(": ".join(fault) for fault in wrong), *result.faults()])
    print_figures(title, total)
    print(f"  called, with every place right: {right} of {len(takes)}")
    for cause, times in causes.most_common():
        print(f"  starts with {cause!r}: {times}")


run = Series("Simulated starts", start, report).command(FIRST_SEED, COUNT, FOLDER)

if __name__ == "__main__":
    typer.run(run)
