"""Lessons are labelled truly, and training, export and the data set work from end to end."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
import torch

from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.learning.training import crops
from referee.learning.training.dataset import CLASSES, write_dataset
from referee.learning.training.locator_task import LOCATOR, OUTLINE_WEIGHT
from referee.learning.training.loop import Plan, train
from referee.learning.training.materials import Materials
from referee.learning.training.nets import load_net, save_weights
from referee.learning.training.photos import list_photos, without_cards
from referee.learning.training.reader_task import READER
from referee.learning.training.yolo import YAML
from referee.vision import locator as cells
from referee.vision import reader as outputs
from referee.vision.network import Network
from referee.vision.reader import Reader

pytestmark = pytest.mark.slow


def lessons(task, art, count):
    """As the network is shown them, with the right answers."""
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    props = Materials(art).props(rng)
    drawn = zip(*(task.draw(props, rng) for _ in range(count)), strict=True)
    return task.vary(*(torch.from_numpy(np.stack(part)) for part in drawn))


def shipped(name):
    return load_net(name, bundled("models") / f"{name}.safetensors").eval()


def test_the_stage_knows_what_covers_what(table):
    view = table()
    view.lay("2C")
    view.lay("3C", 0.75j)
    view.lay("4C", view.stage.reach + 0j)
    under, over, at_the_edge = view.stage.visibility()
    assert (under.covered, under.hidden) == pytest.approx((0.25, 0), abs=0.04)
    assert (over.covered, over.hidden) == pytest.approx((0, 0), abs=0.02)
    assert (at_the_edge.covered, at_the_edge.hidden) == pytest.approx((0, 0.5), abs=0.04)


def test_a_scene_that_is_turned_slanted_or_mirrored_keeps_a_true_label(art):
    pictures, answers = lessons(LOCATOR, art, 32)
    with torch.no_grad():
        wrong = (shipped("locator")(pictures) - answers[..., : cells.OUTPUTS]).abs()
    outlines = wrong[answers[..., OUTLINE_WEIGHT] > 0.9][:, cells.OFFSET.start : cells.SHAPE.stop]
    # A label with a wrong sign is out by 0.4 or more. The mean would count the locator's own misses at a slant.
    assert outlines.median(0).values.max() < 0.2
    assert wrong[answers[..., cells.ARM] > 0.9][:, cells.HEADING].mean() < 0.25


def test_a_crop_that_is_cut_anew_keeps_a_true_label(art):
    pictures, labels = lessons(READER, art, 300)
    with torch.no_grad():
        said = shipped("reader")(pictures)
    placed, legible = labels[:, crops.PLACED] == 1, labels[:, crops.LEGIBLE] == 1
    nudges = labels[placed, crops.NUDGE]
    # A label with a wrong sign, or of another corner, would not agree with the reader at all.
    agreement = torch.cosine_similarity(said[placed, outputs.NUDGE], nudges, dim=0)
    assert agreement.min() > 0.6
    assert ((said[legible, outputs.MIRRORED] > 0) == labels[legible, crops.MIRRORED]).float().mean() > 0.9


def test_the_shipped_reader_is_its_shipped_weights(art):
    pictures, labels = lessons(READER, art, 100)
    with torch.no_grad():
        exact = shipped("reader")(pictures).numpy()
    pixels = (255 * pictures).round().byte().permute(0, 2, 3, 1).numpy()
    rounded = Network(bundled("models") / "reader.onnx", outputs.OUTPUTS)(pixels)
    agree = exact[:, outputs.RANK].argmax(1) == rounded[:, outputs.RANK].argmax(1)
    assert agree[labels[:, crops.LEGIBLE] == 1].mean() > 0.96
    assert np.abs(exact - rounded)[:, outputs.NUDGE].mean() < 0.05


def test_an_interrupted_run_goes_on_from_its_checkpoint(art, tmp_path):
    checkpoint, reports = tmp_path / "locator.safetensors", []
    before = shipped("locator")
    save_weights(before, checkpoint, progress=0.9999)
    after = train(LOCATOR, Materials(art), Plan(duration_s=3600, workers=1), checkpoint, reports.append)
    assert reports[-1].progress == 1
    assert 0 < (after.layers[3].cv1.conv.weight - before.layers[3].cv1.conv.weight).abs().max() < 0.01


def test_rebuilding_needs_no_art_and_gives_a_model_that_runs(tmp_path, table):
    options = ["--only", "reader", "--minutes", "0.01", "--workers", "1", "--start-from", bundled("models")]
    subprocess.run([sys.executable, "-m", "referee", "models", "rebuild", tmp_path, *options], check=True)
    view = table()
    quad = view.lay("9H")
    assert str(Reader(tmp_path / "reader.onnx").read(view.picture, [quad])[0].card) == "9H"


def test_damaged_weights_are_named(tmp_path):
    (tmp_path / "reader.safetensors").write_bytes(b"nonsense")
    with pytest.raises(RefereeError, match=r"reader\.safetensors"):
        load_net("reader", tmp_path / "reader.safetensors")


def test_the_data_set_is_labelled_truly_and_replaces_nothing(art, tmp_path, reader):
    description = YAML.load(write_dataset(tmp_path, Materials(art), 12, 0, lambda done: None))
    assert description["names"] == CLASSES
    assert [len(list((tmp_path / description[split]).iterdir())) for split in ("train", "val")] == [10, 2]
    agreed = []
    for path in tmp_path.glob("images/*/*.jpg"):
        picture = cv2.imread(str(path))
        for line in (tmp_path / "labels" / path.parent.name / f"{path.stem}.txt").read_text().splitlines():
            kind, *shares = line.split()
            assert all(0 <= float(share) <= 1 for share in shares)
            (reading,) = reader.read(picture, [np.float32(shares).reshape(4, 2) * len(picture)])
            agreed.append(CLASSES[int(kind)] == (str(reading.card) if reading.face > reading.back else "back"))
    assert len(agreed) > 20
    assert np.mean(agreed) > 0.8
    with pytest.raises(RefereeError, match="not empty"):
        write_dataset(tmp_path, Materials(art), 2, 0, lambda done: None)


def test_scenery_has_no_cards_left_in_it(table, tmp_path):
    view = table()
    quad = view.lay("KS", angle=0.5)
    cv2.imwrite(str(tmp_path / "a.png"), view.picture)
    box = np.int32([*quad.min(axis=0), *quad.max(axis=0)]).tolist()
    (tmp_path / "boxes.jsonl").write_text(json.dumps({"image": "a.png", "cards": [{"rank": "K", "xyxy": box}]}))
    (photo,) = list_photos(tmp_path)
    assert without_cards(photo).max() <= 110
