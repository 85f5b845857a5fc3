"""Learning a deck: what `train` costs, and how well the result reads."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import cv2

from benchmarks import photos
from benchmarks.spreads import foreign_deck, photograph_rows, suit_rows
from referee.common.pixels import Image
from referee.learning.decks.readers import load_reader
from referee.rules import DECK
from referee.sources.photo import read_photo
from referee.vision.finder import CardFinder
from referee.vision.locator import Locator
from referee.vision.reader import Reader


def run(data: Path | None) -> None:
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, SPIT_REFEREE_HOME=home):
        measure_foreign_deck(Path(home))
        if data is not None:
            measure_black_deck(data, Path(home))
            _train("nordic", data / "new-deck/spread.jpg")
            print("With all three decks taught, and none named:")
            photos.run(data)
            measure_game("nordic", data, Path(home))


def _referee(*arguments: str | Path) -> str:
    command = [sys.executable, "-m", "referee", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def _train(name: str, source: Path) -> None:
    started, cpu_before_s = time.monotonic(), os.times().children_user
    said = _referee("train", name, source)
    wall_s, cpu_s = time.monotonic() - started, os.times().children_user - cpu_before_s
    print(f"train on {source.name}: {wall_s:.0f} s on {os.cpu_count()} cores, {cpu_s:.0f} s of CPU time")
    print(*(f"  {line}" for line in said.splitlines() if line.startswith(("Accuracy", "Still"))), sep="\n")


def _read_right(finder: CardFinder, views: dict[str, Image]) -> str:
    found = {card: [each.name for each in finder.find(view)] for card, view in views.items()}
    wrong = sum(name != card for card, names in found.items() for name in names)
    return f"{sum(card in names for card, names in found.items())} ({wrong} wrong)"


def measure_game(name: str, data: Path, scratch: Path) -> None:
    for label, deck in (("unnamed", ()), ("named", ("--deck", name))):
        events = scratch / f"{label}.jsonl"
        _referee("review", data / "new-deck/new-deck.mp4", "--events", events, *deck)
        scorer: list[str | Path] = [
            sys.executable,
            data.parent / "tools/score-game",
            data / "new-deck/new-deck.truth.jsonl",
            events,
        ]
        score = subprocess.run(scorer, capture_output=True, text=True, check=True).stdout
        print(f"Simulated game, {label}: {json.dumps(json.loads(score))}")


def measure_black_deck(data: Path, scratch: Path) -> None:
    """The Nordic spread with its light and dark changed over, learned and then read."""
    light, *colour = cv2.split(cv2.cvtColor(read_photo(data / "new-deck/spread.jpg"), cv2.COLOR_BGR2YCrCb))
    spread = scratch / "black.jpg"
    cv2.imwrite(str(spread), cv2.cvtColor(cv2.merge([255 - light, *colour]), cv2.COLOR_YCrCb2BGR))
    _train("black", spread)
    found = [each["card"] for each in json.loads(_referee("detect", "--json", spread))["cards"]]
    print(f"  the spread itself: {len(set(found) & set(map(str, DECK)))} different cards among {len(found)} found")


def measure_foreign_deck(scratch: Path) -> None:
    """Learn a deck and a back that the built-in reader cannot read, then find them on other tables."""
    deck = foreign_deck()
    spread = scratch / "foreign.png"
    cv2.imwrite(str(spread), photograph_rows([*suit_rows(deck, "HSDC"), deck.backs], card_px=220)[::-1, ::-1])
    _train(deck.name, spread)
    named = [(str(card), face) for card, face in deck.faces.items()]
    faces = {card: photograph_rows([[face]], seed, 100) for seed, (card, face) in enumerate(named, 1)}
    backs = [photograph_rows([deck.backs], seed, 100) for seed in range(1, 31)]
    for label, reader in (("built-in", Reader()), ("named", load_reader(deck.name)), ("unnamed", load_reader(None))):
        finder = CardFinder(Locator(), reader)
        seen = sum([each.name for each in finder.find(view)] == ["back"] for view in backs)
        print(f"  on other tables, {label}: faces {_read_right(finder, faces)} of 52, backs {seen} of {len(backs)}")
