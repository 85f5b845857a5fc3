"""`train` on a folder that is labelled for Ultralytics."""

import cv2
import numpy as np
import pytest

from referee.common.errors import RefereeError
from referee.learning.decks.gather import gather
from referee.learning.training.sprite import Sprite
from referee.learning.training.stage import Stage
from referee.rules import DECK
from tests.support.cutouts import mistakes

pytestmark = pytest.mark.slow

NAMES = ["hand", *(str(card).lower() for card in DECK), "back"]
LISTINGS = {
    "data.yaml": f"train: images/train\nnames: {NAMES}\n".encode(),
    "cards.yml": "\r\n".join(["names:", *(f"  {at}: {name}" for at, name in enumerate(NAMES))]).encode("utf-8-sig"),
    "labels/classes.txt": "\r\n".join(NAMES).encode("utf-16"),
}


@pytest.fixture
def folder(foreign, tmp_path):
    """Nine cards a photo, at any angle. The boxes are rectangles, begun at any corner and going either way round."""
    rng, pictures = np.random.default_rng(0), [*foreign.faces.values(), *foreign.backs]
    for part in ("images", "labels"):
        (tmp_path / part / "train").mkdir(parents=True)
    for first in range(0, len(pictures), 9):
        stage, lines = Stage(800, 170, 0.15, 0, rng), ["0 0.1 0.1 0.2 0.1 0.2 0.2 0.1 0.2", ""]
        stage.pixels[:] = (60, 110, 40, 0)
        for place, picture in enumerate(pictures[first : first + 9]):
            stage.lay_card(Sprite(picture), None, 1.35 * complex(place % 3 - 1, place // 3 - 1), rng.uniform(0, 7))
            box = np.roll(cv2.boxPoints(cv2.minAreaRect(stage.laid[-1].quad)), place, 0)[:: (-1) ** place] / 800
            lines.append(" ".join(map(str, [1 + first + place, *box.ravel()])))
        cv2.imwrite(str(tmp_path / f"images/train/{first}.jpg"), stage.pixels[..., :3])
        (tmp_path / f"labels/train/{first}.txt").write_text("\n".join(lines))
    return tmp_path


@pytest.mark.parametrize("listing", LISTINGS)
def test_each_card_is_cut_out_under_its_label(folder, foreign, listing):
    (folder / listing).write_bytes(LISTINGS[listing])
    gathered = gather([folder])
    assert (gathered.faults, len(gathered.backs)) == ({}, 1)
    assert mistakes(gathered, foreign) == []
    assert gathered.notes == ["Left out the class hand: its name is not a card's."]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("labels/train/9.txt", "\n3 0.5 0.5 0.1 0.2", r"9\.txt, line 2: an oriented box is"),
        ("labels/train/9.txt", "99 0 0 1 0 1 1 0 1", r"9\.txt, line 1: an oriented box is"),
        ("labels/train/9.txt", "3 0 0 100 0 100 140 0 140", r"9\.txt, line 1: an oriented box is"),
        ("data.yaml", "names: [", r"data\.yaml does not list the classes"),
        ("data.yaml", f"names: {['cat'] * 54}", "has a label that names a card"),
    ],
)
def test_a_bad_label_is_named(folder, file, text, message):
    (folder / "data.yaml").write_bytes(LISTINGS["data.yaml"])
    (folder / file).write_text(text)
    with pytest.raises(RefereeError, match=message):
        gather([folder])
