"""`detect`, with default settings, on the real photographs that nothing was trained on."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def run(data: Path) -> None:
    photos = data / "test" / "photos"
    truth = photos / "truth.jsonl"
    images = [photos / json.loads(line)["image"] for line in truth.read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        detections = Path(folder) / "detections.jsonl"
        detections.write_text(_python("-m", "referee", "detect", "--json", *images), "utf-8")
        totals = json.loads(_python(data.parent / "tools" / "score-photos", truth, detections))
    print(f"Real photographs ({len(images)}, model-labelled)")
    for group, figures in totals.items():
        read, top = figures["read"]
        mistakes = f"{figures['wrong']} wrong, {figures['covered']} covered"
        print(f"  {group:8} {read:3} of {top:3} top cards read ({read / top:6.1%}), {mistakes}")


def _python(*arguments: str | Path) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout
