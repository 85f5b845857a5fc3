"""A folder of the user's own photos, labelled as for an Ultralytics oriented-box model."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import yaml

from referee.common.errors import RefereeError
from referee.common.inifile import read_text
from referee.common.pixels import Floats
from referee.learning.decks.cutting import Cutout, Cutter
from referee.learning.decks.likeness import flaw
from referee.rules import Card
from referee.sources.photo import PHOTO_SUFFIXES, read_photo
from referee.vision.names import Name, card_named
from referee.vision.quads import area, upright

MAX_LABELLED_PHOTOS = 20_000
_LARGEST_TEXT_BYTES = 1_000_000
_MOST_TRIES = 4
"""For each card: its largest boxes are cut out in turn, until one is sound."""


def class_list(source: Path) -> Path | None:
    """The file that names the classes, if this is such a folder or that file itself."""
    if source.suffix.lower() in (".yaml", ".yml"):
        return source
    found = [*source.glob("data.yaml"), *sorted(source.glob("[!.]*.y*ml")), *source.glob("**/classes.txt")]
    return found[0] if found else None


def cut_labelled(source: Path, classes: Path, cutter: Cutter, notes: list[str]) -> Iterator[tuple[Name, Cutout]]:
    """The best picture of each card that the labels name."""
    folder, names = source if source.is_dir() else source.parent, _class_names(classes)
    boxes: dict[str, list[tuple[Path, Floats]]] = defaultdict(list)
    for photo in _photos(folder):
        for written, shares in _labels(photo, names):
            boxes[written].append((photo, shares))
    if not any(map(card_named, boxes)):
        raise RefereeError(f"No photo in {folder} has a label that names a card, such as QS or queen of spades.")
    read = lru_cache(4)(read_photo)
    for written, found in boxes.items():
        if (name := card_named(written)) is None:
            notes.append(f"Left out the class {written}: its name is not a card's.")
            continue
        cutouts = []
        for photo, shares in sorted(found, key=lambda each: -area(each[1]))[:_MOST_TRIES]:
            picture = read(photo)
            cutouts.append(cutter.within(picture, upright(shares * picture.shape[1::-1] - 0.5)))
            if not (isinstance(name, Card) and flaw(cutouts[-1])):
                break
        yield name, cutouts[-1]


def _class_names(path: Path) -> dict[int, str]:
    text = read_text(path, _LARGEST_TEXT_BYTES)
    try:
        # Every value stays text, or a class named 10D or `no` would depend on YAML's guesses.
        names = text.splitlines() if path.suffix == ".txt" else yaml.load(text, yaml.BaseLoader)["names"]
        numbered = names.items() if isinstance(names, dict) else enumerate(names)
        return {int(number): name.strip() for number, name in numbered}
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError, RecursionError):
        raise RefereeError(f"{path} does not list the classes. It needs a line such as: names: [AC, 2C, 3C]") from None


def _photos(folder: Path) -> list[Path]:
    every = (path for path in folder.rglob("[!.]*") if path.suffix.lower() in PHOTO_SUFFIXES)
    if len(photos := list(islice(every, MAX_LABELLED_PHOTOS + 1))) > MAX_LABELLED_PHOTOS:
        raise RefereeError(f"{folder} has over {MAX_LABELLED_PHOTOS:,} photos. A few of each card are enough.")
    return sorted(photos)


def _labels(photo: Path, names: dict[int, str]) -> Iterator[tuple[str, Floats]]:
    """They are beside the photo, or at its place under `labels` in place of `images`."""
    before, found, after = photo.absolute().with_suffix(".txt").as_posix().rpartition("/images/")
    for path in {photo.absolute().with_suffix(".txt"), Path(f"{before}/labels/{after}" if found else after)}:
        lines = read_text(path, _LARGEST_TEXT_BYTES).splitlines() if path.is_file() else []
        for number, (kind, *words) in ((number, line.split()) for number, line in enumerate(lines, 1) if line.strip()):
            try:
                name, shares = names[int(float(kind))], np.array(words[:8], np.float32).reshape(4, 2)
                if not (np.abs(shares - 0.5) < 1).all() or not area(shares):
                    raise ValueError("not in the picture")
            except (KeyError, ValueError, OverflowError):
                raise RefereeError(
                    f"{path}, line {number}: an oriented box is the number of a class that is listed, "
                    "then four corners as x y from 0 to 1."
                ) from None
            yield name, shares
