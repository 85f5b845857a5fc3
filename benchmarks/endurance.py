"""Whether time stays in proportion and memory flat over half an hour. The live run takes that long."""

from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import av

from benchmarks.footage import game_video
from benchmarks.live_run import run_live
from benchmarks.process import Usage, calls_in, review


def run(data: Path | None, minutes: float = 30) -> None:
    game = game_video(data, "whole-game")
    print(f"Endurance, on the simulated {game.stem} played over and over")
    with TemporaryDirectory() as folder:
        log = Path(folder) / "review.jsonl"
        for length in (minutes / 10, minutes):
            video = _looped(game, Path(folder) / f"{length:g}.mp4", 60 * length)
            usage = review(video, log)
            print(
                f"  review, {length:g} minutes: {usage.wall_s:.1f} s, {usage.wall_s / length:.2f} s a minute, "
                f"{len(calls_in(log))} calls, {_memory(usage)}, peak {usage.peak_mb:.0f} MB"
            )
        live = run_live(video, Path(folder), page=True)
        print(f"  live, {minutes:g} minutes, page open: {live}, {len(calls_in(live.log))} calls, {_memory(live.usage)}")


def _memory(usage: Usage) -> str:
    samples = usage.memory_mb
    fifths = (samples[len(samples) * fifth // 5 : len(samples) * (fifth + 1) // 5] for fifth in range(5))
    return f"memory by fifths {' '.join(f'{median(fifth):.0f}' for fifth in fifths)} MB"


def _looped(video: Path, path: Path, length_s: float) -> Path:
    """The packets are copied, so every lap decodes to the same pictures."""
    with av.open(str(path), "w") as looped:
        for lap in count():
            with av.open(str(video)) as source:
                stream = source.streams.video[0]
                assert stream.duration
                copy = looped.streams[0] if lap else looped.add_stream_from_template(stream)
                for packet in source.demux(stream):
                    if packet.pts is None or packet.dts is None:
                        continue
                    packet.pts += lap * stream.duration
                    packet.dts += lap * stream.duration
                    if packet.dts * packet.time_base > length_s:
                        return path
                    packet.stream = copy  # type: ignore[assignment]  # the stubs tie it to the stream it came from
                    looped.mux(packet)
    return path
