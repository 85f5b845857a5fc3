"""The tidy games mirrored, turned by a profile and saved as MJPEG. None of that may change a ruling."""

import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import cv2

from benchmarks.games import ALL_GAMES
from benchmarks.resave import FORMS, resave
from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.truth import Record, read_truth
from referee.common.area import TableArea
from referee.engine import Referee
from referee.rules import opponent, other_side
from referee.sources import Frame, open_video

VARIANTS = ("mirrored", "turned by a profile", "as MJPEG")


def run(data: Path) -> None:
    totals: dict[str, Score] = defaultdict(Score)
    takes = list(product(VARIANTS, (data / "test" / "games" / f"{name}.mp4" for name in ALL_GAMES)))
    with ProcessPoolExecutor(2, get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        for (variant, video), result in zip(takes, pool.map(_score, takes), strict=True):
            print_faults(f"{video.stem}, {variant}", result.faults())
            totals[variant] += result
    for variant, total in totals.items():
        print_figures(f"The six games (simulated), {variant}:", total)


def _score(take: tuple[str, Path]) -> Score:
    variant, video = take
    truth, referee = read_truth(video), Referee()
    with tempfile.TemporaryDirectory() as folder:
        if variant == "as MJPEG":
            with open_video(video) as frames:
                video = resave(frames, Path(folder), FORMS["MJPEG AVI"], frames.fps)
        elif variant == "turned by a profile":
            truth, referee = list(map(_from_the_other_side, truth)), Referee(area=_turned_area(video))
        with open_video(video) as frames:
            shown = (Frame(each.t, cv2.flip(each.image, 1)) if variant == "mirrored" else each for each in frames)
            events = [event for frame in shown for event in referee.update(frame)]
    return score(truth, events + referee.finish())


def _turned_area(video: Path) -> TableArea:
    """The table as it is found, with the players swapped."""
    referee = Referee()
    with open_video(video) as frames:
        for frame in frames:
            referee.update(frame)
            if area := referee.camera().area:
                return TableArea((*area.corners[2:], *area.corners[:2]), area.size_mm)
    raise ValueError(f"No table was found in {video}.")


def _from_the_other_side(true: Record) -> Record:
    turned = dict(true)
    if true.get("player"):
        turned["player"] = opponent(true["player"])
    if true.get("pile"):
        turned["pile"] = other_side(true["pile"])
    if true.get("cards"):
        turned["cards"] = {opponent(player): count for player, count in true["cards"].items()}
    return turned
