"""The shared simulated games, refereed with default settings and scored by the shared scorer."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

SINGLE_DEALS = ("plain", "fast", "oblique", "dim", "sideways")
ALL_GAMES = (*SINGLE_DEALS, "whole-game")


def run(data: Path) -> None:
    games = data / "test" / "games"
    with tempfile.TemporaryDirectory() as folder:
        for name in ALL_GAMES:
            review = ["review", str(games / f"{name}.mp4"), "--events", f"{folder}/{name}.jsonl"]
            subprocess.run([sys.executable, "-m", "referee", *review], check=True, capture_output=True)
        for title, names in (("The five single deals", SINGLE_DEALS), ("All six games", ALL_GAMES)):
            pairs = [str(path) for name in names for path in (games / f"{name}.truth.jsonl", f"{folder}/{name}.jsonl")]
            scorer = [sys.executable, str(data.parent / "tools" / "score-game"), *pairs]
            scored = subprocess.run(scorer, check=True, capture_output=True, text=True)
            _print_figures(title, scored.stdout)
        print(scored.stderr, end="", file=sys.stderr)


def _print_figures(title: str, scored: str) -> None:
    totals = json.loads(scored)
    print(f"{title} (simulated):")
    for kind, (found, of) in (totals["found"] | {"details right": totals["details_right"]}).items():
        print(f"  {kind}: {found} of {of} ({found / of:.1%})")
    print(f"  false calls: {totals['false_calls']}")
    print(f"  invented silently: {totals['invented_silently']}")
    for kind, delay in totals["delay_s"].items():
        print(f"  {kind} called after: median {delay['median']} s, 95th percentile {delay['p95']} s")
