"""Three filmed hours that nothing was fitted to, and whether the gate's chances are true."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.episodes import FOLDER, recorded
from benchmarks.fit.hearings import Hearing, calls_at, hearings_in
from benchmarks.recordings import load
from benchmarks.scoring import Score, print_faults, print_figures, score
from referee.tracking.gate import shipped_gate

_HOURS, _TIE_S = 3.0, 0.05
_CHANCES = (0.5, 0.8, 0.9, 0.95, 0.99)


def run(data: Path | None) -> None:
    totals = {"Spit": Score(), "Speed": Score()}
    hearings: list[Hearing] = []
    for path in recorded("measure", _HOURS, data, FOLDER, processes=2):
        recording = load(path)
        result = score(recording.truth, recording.replay())
        print_faults(path.stem, result.faults())
        totals["Speed" if recording.rules.speed else "Spit"] += result
        hearings += hearings_in(recording, path.stem)
    for game, total in totals.items():
        print_figures(f"{game}, of {_HOURS:g} simulated hours in all:", total)
    found = sum(map(_is_clear_slap, (true for true, _ in totals["Spit"].found)))
    print(f"Slaps that are no tie: {found} of {found + sum(map(_is_clear_slap, totals['Spit'].missed))}")
    _print_calibration([each for each in hearings if each.kind.startswith("illegal")])


def _is_clear_slap(true: dict[str, object]) -> bool:
    return true["type"] == "slap" and isinstance(gap_s := true["gap_s"], float) and gap_s > _TIE_S


def _print_calibration(hearings: Sequence[Hearing]) -> None:
    for chance in _CHANCES:
        calls = calls_at(shipped_gate(), chance, hearings)
        right = sum(hearing.is_right for hearing in calls)
        print(f"Illegal plays to which the gate gave over {chance:.0%}: {right} of {len(calls)} were so")
