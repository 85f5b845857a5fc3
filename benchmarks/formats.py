"""Whether one game gives the same calls in every form that phones and webcams save."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.process import calls_in, review
from benchmarks.resave import FORMS, Form, resave
from referee.events.log import read_log
from referee.source import open_video


def run(data: Path, seconds: float = 30, forms: Iterable[str] = FORMS) -> None:
    game = data / "test" / "games" / "fast.mp4"
    with TemporaryDirectory() as folder:
        calls, events, _ = _referee(game, Path(folder), Form("game.mp4"), seconds)
        print(f"File forms: the first {seconds:g} s of the simulated {game.stem}, saved again. As MP4 it gives")
        print(f"{len(calls)} calls and {events.total()} events.")
        for name in forms:
            own_calls, own_events, peak_mb = _referee(game, Path(folder), FORMS[name], seconds)
            verdict = "same calls" if own_calls == calls else f"OTHER CALLS {own_calls}"
            missing, added = (events - own_events).total(), (own_events - events).total()
            print(f"  {name}: {verdict}; events missing {missing}, added {added}; peak {peak_mb:.0f} MB")


def _referee(game: Path, folder: Path, form: Form, seconds: float) -> tuple[list[str], Counter[object], float]:
    with open_video(game) as video:
        saved = resave(takewhile(lambda frame: frame.t < seconds, video), folder, form, video.fps)
    log = folder / "events.jsonl"
    usage = review(saved, log)
    saved.unlink()
    events = Counter[object]((e.type, e.player, e.card, e.on, e.pile, e.reason) for e in read_log(log)[1])
    return calls_in(log), events, usage.peak_mb
