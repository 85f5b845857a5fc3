"""A few episodes of drawn art, whose observations are in the repository so that a test keeps their figures.

python -m benchmarks.kept_episodes records them again, which is needed when the models or `table` change.
"""

import json
import lzma
from pathlib import Path

from pydantic import TypeAdapter

from benchmarks.episodes import Episode
from benchmarks.recordings import Recording
from benchmarks.truth import Record
from referee.rules import Rules, Side
from referee.table.observation import Observation, Revision, TableDetection

FOLDER = Path(__file__).parents[1] / "tests" / "tracking" / "recorded"
SEEDS = range(800_000, 800_008)
_DECIMALS = 3
_Stored = tuple[list[str], list[Record], list[Observation | Revision], list[tuple[Side, float, list[TableDetection]]]]
_STORED = TypeAdapter(_Stored)


def keep(seed: int) -> None:
    recording = Episode(seed, "choose", None).record()
    refined = [(side, t, detections) for (side, t), detections in recording.second_looks.items()]
    text = _STORED.dump_json((list(recording.rules.names), recording.truth, recording.looks, refined))
    rounded = json.loads(text, parse_float=lambda digits: round(float(digits), _DECIMALS))
    FOLDER.mkdir(exist_ok=True)
    _path(seed).write_bytes(lzma.compress(json.dumps(rounded, separators=(",", ":")).encode()))


def kept(seed: int) -> Recording:
    rules, truth, looks, refined = _STORED.validate_json(lzma.decompress(_path(seed).read_bytes()))
    return Recording(Rules.named(rules), truth, looks, {(side, t): detections for side, t, detections in refined})


def _path(seed: int) -> Path:
    return FOLDER / f"{seed}.json.xz"


if __name__ == "__main__":
    for each in SEEDS:
        keep(each)
