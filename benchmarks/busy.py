"""`live` on a computer that has only a third of one core to spare. It takes as long as the games do."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.live_run import run_live
from benchmarks.scoring import Score, print_faults, print_figures, score
from benchmarks.truth import read_truth
from referee.games.events.log import read_log

GAMES = ("games/fast", "games/sideways", "kitchen/fussy", "kitchen/young", "jointed/everyday", "jointed/propped")
_RIVALS = 2


def run(data: Path, games: tuple[str, ...] = GAMES) -> None:
    total = Score()
    for name in games:
        video = data / "test" / f"{name}.mp4"
        with TemporaryDirectory() as scratch:
            live = run_live(video, Path(scratch), page=True, rivals=_RIVALS)
            events = read_log(live.log)[1]
        result = score(read_truth(video), events)
        excuses_t = [round(event.t) for event in events if event.reason == "too_few_frames"]
        print(f"  {name}: {live}; said that it was too busy at {excuses_t} s")
        print_faults(name, result.faults())
        total += result
    print_figures("On a third of a core, with the page open (simulated):", total)
