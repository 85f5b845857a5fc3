"""Whether one game gives the same calls in every form that phones and webcams save."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.footage import game_video
from benchmarks.process import calls_in, review
from benchmarks.resave import FORMS, Form, resave
from referee.games.events.log import read_log
from referee.sources import open_video
from referee.sources.photo import read_photo
from referee.vision.finder import CardFinder
from referee.vision.locator import Locator
from referee.vision.mirror import evidence, is_convincing
from referee.vision.reader import Reader


def run(data: Path | None, seconds: float = math.inf, forms: Iterable[str] = FORMS) -> None:
    game = game_video(data, "fast")
    with TemporaryDirectory() as folder:
        calls, events, _ = _referee(game, Path(folder), Form("game.mp4"), seconds)
        print(f"File forms: the simulated {game.stem} game, saved again. As MP4 it gives")
        print(f"{len(calls)} calls and {events.total()} events.")
        for name in forms:
            own_calls, own_events, peak_mb = _referee(game, Path(folder), FORMS[name], seconds)
            verdict = "same calls" if own_calls == calls else _difference(Counter(calls), Counter(own_calls))
            missing, added = (events - own_events).total(), (own_events - events).total()
            print(f"  {name}: {verdict}; events missing {missing}, added {added}; peak {peak_mb:.0f} MB")
    if data:
        mirrored_photos(data)


def mirrored_photos(data: Path, draws: int = 2000) -> None:
    """The hard case for a mirror with no flag: real cards with an index in all four corners."""
    reader, random = Reader(), np.random.default_rng(0)
    finder, log_odds = CardFinder(Locator(), reader), []
    for path in sorted((data / "test" / "photos").glob("poker*")):
        photo = cv2.flip(read_photo(path), 1)
        if faces := [found.corners for found in finder.find(photo, quick=True) if found.card]:
            log_odds += evidence(reader, photo, faces).tolist()
    print(f"  {len(log_odds)} four-index cards in mirrored photos, drawn at random {draws} times:")
    for cards in (10, 6):
        tables = np.array([random.choice(log_odds, cards, replace=False) for _ in range(draws)], float)
        noticed, mistaken = (sum(map(is_convincing, sign * tables)) / draws for sign in (1.0, -1.0))
        print(f"    {cards} cards: mirror noticed {noticed:.1%}; a true picture taken for one {mistaken:.1%}")


def _difference(calls: Counter[str], others: Counter[str]) -> str:
    return f"OTHER CALLS, without {list((calls - others).elements())}, with {list((others - calls).elements())}"


def _referee(game: Path, folder: Path, form: Form, seconds: float) -> tuple[list[str], Counter[object], float]:
    with open_video(game) as video:
        saved = resave(takewhile(lambda frame: frame.t < seconds, video), folder, form, video.fps)
    log = folder / "events.jsonl"
    usage = review(saved, log)
    saved.unlink()
    events = Counter[object]((e.type, e.player, e.card, e.on, e.pile, e.reason) for e in read_log(log)[1])
    return calls_in(log), events, usage.peak_mb
