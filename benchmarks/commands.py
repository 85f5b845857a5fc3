"""How long each command takes from start to end, on a small input and a large one."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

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
            _drop(video, Path(folder))
    if data:
        photos = sorted((data / "test" / "photos").glob("*.jpg"))
        for some in (photos[:1], photos):
            _time(f"detect on {len(some)} of the photos", ["detect", *some])


def _drop(video: Path, home: Path) -> None:
    """From choosing the file on the start page to the offer of its report."""
    command, environment = [sys.executable, "-u", "-m", "referee"], os.environ | {"SPIT_REFEREE_HOME": str(home)}
    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        tab, began_at = browser.new_page(), time.monotonic()
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as referee:
            try:
                assert referee.stdout
                tab.goto(referee.stdout.readline().split()[-1] + "#video")
                opened_at = time.monotonic()
                tab.set_input_files("#file", video)
                tab.get_by_text("Open the report").wait_for(timeout=600_000)
                took_s = time.monotonic() - opened_at
            finally:
                referee.terminate()
    print(f"  the start page: {opened_at - began_at:.1f} s; {video.stem} dropped on it: {took_s:.1f} s")


def _time(title: str, arguments: list[object]) -> None:
    usage = measure("referee", arguments)
    print(f"  {title}: {usage.wall_s:.1f} s ({usage.cpu_s:.1f} s of CPU), peak {usage.peak_mb:.0f} MB")
