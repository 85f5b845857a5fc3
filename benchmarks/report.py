"""The size and cost of the report and the MP4 of a whole game."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footage import game_video
from benchmarks.process import measure


def run(data: Path | None) -> None:
    video = game_video(data, "whole-game")
    with TemporaryDirectory() as folder:
        for option, name in (("--report", "report.html"), ("--mp4", "game.mp4")):
            output = Path(folder) / name
            usage = measure("referee", ["review", video, option, output])
            print(
                f"review {option} on {video.stem}: {output.stat().st_size / 1e6:.1f} MB, {usage.wall_s:.0f} s "
                f"({usage.cpu_s:.0f} s of CPU), peak memory {usage.peak_mb:.0f} MB"
            )
