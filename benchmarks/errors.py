"""How often the models misread a table, from recorded observations. The observer without pictures copies these rates.

python -m benchmarks.errors FOLDER
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import typer

from benchmarks.recordings import Recording, load
from referee.rules import PLAYERS, SIDES, Side
from referee.table.observation import Observation, Place

_LASTING_S = 0.4


def run(folder: Path) -> None:
    piles, rows = Counter[str](), Counter[str]()
    for path in sorted(folder.glob("*.pickle")):
        recording = load(path)
        piles.update(kind for side in SIDES for kind in _pile_spells(recording, side))
        rows.update(_row_spells(recording))
    for title, spells in (("The top of a spit pile", piles), ("A face in a row", rows)):
        print(f"{title}, in {spells.total()} spells of plain view:")
        print(*(f"  {kind}: {count / spells.total():.2%}" for kind, count in spells.most_common()), sep="\n")


def _pile_spells(recording: Recording, side: Side) -> Iterator[str]:
    times, stacks = [0.0], [tuple[str, ...]()]
    for true in recording.truth:
        if true["type"] in ("deal", "deal_end") or (true.get("pile") == side and "card" in true):
            stack = (
                stacks[-1][:-1]
                if true["type"] == "take_back"
                else (*stacks[-1], true["card"])
                if "card" in true
                else ()
            )
            times.append(true["t"])
            stacks.append(stack)

    def stack_in_view(t: float, pile: Place) -> tuple[str, ...]:
        return () if pile.cover > 0.02 or pile.bare else stacks[bisect_right(times, t) - 1]

    for stack, looks in groupby(
        recording.observations, lambda seen: () if _hand_near(seen, side) else stack_in_view(seen.t, seen.piles[side])
    ):
        spell = list(looks)
        if stack and spell[-1].t - spell[0].t > _LASTING_S:
            detections = [detection for seen in spell for detection in seen.piles[side].cards]
            right = max(
                (detection.confidence for detection in detections if str(detection.card) == stack[-1]), default=0.0
            )
            # A card that is held over the pile, or lies beside it, is no misreading of the top.
            wrong = max(
                (detection.confidence for detection in detections if str(detection.card) not in stack), default=0.0
            ) * (not right)
            if right or wrong:
                yield "wrong" if wrong > max(right, 0.85) else _by_confidence(max(right, wrong))
            else:
                yield "beneath" if detections else "missed"


def _hand_near(seen: Observation, side: Side) -> bool:
    return any(math.dist(hand.tip_mm, seen.piles[side].at_mm) < 120 for hand in seen.hands)


def _row_spells(recording: Recording) -> Iterator[str]:
    for player in PLAYERS:
        for place in range(len(recording.rules.stock_sizes)):
            looks = [(seen.t, seen.rows[player][place]) for seen in recording.observations]
            for is_face, group in groupby(
                looks, lambda look: look[1].cover < 0.02 and any(each.chances for each in look[1].cards)
            ):
                spell = list(group)
                if is_face and spell[-1][0] - spell[0][0] > _LASTING_S:
                    yield _by_confidence(max(each.cards[0].confidence for _, each in spell))


def _by_confidence(confidence: float) -> str:
    return "poor" if confidence < 0.8 else "soft" if confidence < 0.98 else "sure"


if __name__ == "__main__":
    typer.run(run)
