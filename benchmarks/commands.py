"""How long each command takes from start to end, on a small input and a large one."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footage import game_video
from benchmarks.process import measure
from referee.cli.demo import CLIP


def run(data: Path | None) -> None:
    _time("--version", ["--version"])
    _time("history, with no games", ["history"])
    with TemporaryDirectory() as folder:
        for video in (CLIP, game_video(data, "whole-game")):
            for option, suffix in (("--events", ".jsonl"), ("--report", ".html"), ("--mp4", ".mp4")):
                output = Path(folder) / f"{video.stem}{suffix}"
                _time(f"review {option} on {video.stem}", ["review", video, option, output])
                print(f"    it wrote {output.stat().st_size / 1e6:.1f} MB")
    if data:
        photos = sorted((data / "test" / "photos").glob("*.jpg"))
        for some in (photos[:1], photos):
            _time(f"detect on {len(some)} of the photos", ["detect", *some])


def _time(title: str, arguments: list[object]) -> None:
    usage = measure("referee", arguments)
    print(f"  {title}: {usage.wall_s:.1f} s ({usage.cpu_s:.1f} s of CPU), peak {usage.peak_mb:.0f} MB")
