"""The shared untidy games, and a table at which nobody plays."""

from pathlib import Path

from benchmarks.games import score_games
from benchmarks.scoring import Score, print_faults, print_figures
from referee.engine import Referee
from referee.sources import open_video

READABLE_GAMES = ("untidy", "hesitant", "fussy", "racing", "young", "phone", "laptop")
KITCHEN_GAMES = (*READABLE_GAMES, "cramped")
"""`cramped` is often unreadable, so only its false calls count."""


def run(data: Path) -> None:
    scores = score_games(data / "test" / "kitchen", KITCHEN_GAMES)
    readable, total = sum((scores[name] for name in READABLE_GAMES), Score()), sum(scores.values(), Score())
    print_figures("The seven kitchen games without cramped (simulated):", readable)
    print(f"All eight: false calls {len(total.false_calls)}, false accusations {len(total.false_accusations)}")
    # Through the engine, since `review` may rightly fail on a video with no game in it.
    referee = Referee()
    with open_video(data / "test" / "not-a-game.mp4") as video:
        events = [event for frame in video for event in referee.update(frame)] + referee.finish()
    print_faults("not-a-game", (f"{event.t:.2f} s: invented {event.to_json()}" for event in events))
    print(f"Events in not-a-game.mp4: {len(events)}")
