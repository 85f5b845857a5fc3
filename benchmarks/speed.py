"""How fast `review` and `live` are, beside a stock YOLO loop and bare decoding. Run it on a quiet machine."""

import os
import subprocess
import sys
import time
from itertools import chain, takewhile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import av
import numpy as np

from benchmarks.footage import game_video
from benchmarks.live_run import LiveRun, run_live
from benchmarks.process import ROOT, calls_in, review
from benchmarks.resave import FORMS, Form, resave
from referee.games.events.log import read_log
from referee.sources import Frame, open_video

_PLAYED_S, _IDLE_S = 3, 45
_UNPROFILED = ("jointed/everyday.mp4", "kitchen/hesitant.mp4")
"""Profile the code on other games, or these will flatter."""


def run(data: Path | None, repeats: int = 3, seconds: float = 55) -> None:
    print(f"Speed on {os.cpu_count()} cores, on simulated games")
    with TemporaryDirectory() as scratch:
        games = [data / "test" / name for name in _UNPROFILED] if data else [game_video(data, "fast")]
        for video in (game_video(data, "whole-game"), *games):
            compare_review(video, Path(scratch), repeats)
        runs = [live_against_review(video, Path(scratch)) for video in games]
        runs += live_under_load(data, Path(scratch), seconds)
        live_when_idle(game_video(data, "plain"), Path(scratch))
    delays_ms = [1000 * delay_s for live in runs for delay_s in live.to_audio_s]
    launches_s = [live.launch_s for live in runs]
    print(f"  decision to audio: median {median(delays_ms):.0f} ms, worst {max(delays_ms):.0f} ms, of {len(delays_ms)}")
    print(f"  launch to the first frame judged: median {median(launches_s):.2f} s, worst {max(launches_s):.2f} s")


def compare_review(video: Path, scratch: Path, repeats: int, stock_frames: int = 100) -> None:
    command = [sys.executable, "-m", "benchmarks.stock_loop", str(video), str(stock_frames)]
    stock_fps = float(subprocess.check_output(command, cwd=ROOT).split()[-1])
    rounds = [(_decode(video), review(video, scratch / "review.jsonl")) for _ in range(repeats)]
    frames = rounds[0][0][0]
    floor_s, review_s = median(took_s for (_, took_s), _ in rounds), median(usage.wall_s for _, usage in rounds)
    print(f"  {video.stem}, {frames} frames, median of {repeats}")
    print(f"    stock YOLOv8n loop: {stock_fps:.1f} frames/s")
    print(f"    decoding alone: {frames / floor_s:.0f} frames/s ({floor_s:.1f} s)")
    print(
        f"    review --events, whole process: {frames / review_s:.0f} frames/s ({review_s:.1f} s, "
        f"{median(usage.cpu_s for _, usage in rounds):.1f} s of CPU), {frames / review_s / stock_fps:.1f} times the "
        f"stock loop, {review_s / floor_s:.2f} times the floor's time, peak {max(u.peak_mb for _, u in rounds):.0f} MB"
    )


def live_against_review(video: Path, scratch: Path) -> LiveRun:
    reviewed = scratch / "review.jsonl"
    review(video, reviewed)
    live = run_live(video, scratch, page=True)
    same_calls, same_log = calls_in(live.log) == calls_in(reviewed), read_log(live.log)[1] == read_log(reviewed)[1]
    print(f"  live, {video.stem}, 720p30, page open: {live}")
    print(f"    same {len(calls_in(reviewed))} calls as review: {same_calls}; same events and times: {same_log}")
    return live


def live_under_load(data: Path | None, scratch: Path, seconds: float) -> list[LiveRun]:
    with open_video(game_video(data, "fast")) as video:
        at_60_fps = resave(takewhile(lambda frame: frame.t < seconds, video), scratch, FORMS["60 fps"])
    runs = []
    for name, path in (("1080p30", game_video(data, "sideways")), ("720p60", at_60_fps)):
        runs.append(run_live(path, scratch, seconds, page=True))
        print(f"  live, {name}, page open: {runs[-1]}")
    return runs


def live_when_idle(video: Path, scratch: Path) -> None:
    """The players walk away from a game. What is left is a still picture, with a sensor's noise."""
    with open_video(video) as frames:
        played = list(takewhile(lambda frame: frame.t < _PLAYED_S, frames))
    noise = np.random.default_rng(0).normal(0, 2, (8, *played[-1].image.shape))
    pictures = np.clip(played[-1].image + noise, 0, 255).astype(np.uint8)
    still = (Frame(_PLAYED_S + n / 30, pictures[n % len(pictures)]) for n in range(30 * _IDLE_S))
    live = run_live(resave(chain(played, still), scratch, Form("idle.mp4")), scratch, page=True)
    print(f"  live, an idle table, page open: {live.usage.cores_between(_IDLE_S / 2, _IDLE_S):.2f} cores")


def _decode(video: Path) -> tuple[int, float]:
    """The floor: every frame decoded on all cores and left as it is. Gives the frames and the seconds."""
    began = time.perf_counter()
    with av.open(str(video)) as container:
        container.streams.video[0].thread_type = "AUTO"
        return sum(1 for _ in container.decode(video=0)), time.perf_counter() - began
