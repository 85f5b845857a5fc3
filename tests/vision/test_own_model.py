"""`--model`: a folder from `models rebuild`, or a stock Ultralytics model."""

import json
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from typer.testing import CliRunner

from referee.cli import app
from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.games.events.log import read_log
from referee.learning.training.dataset import CLASSES
from referee.vision.reader import SUIT
from tests.support.readers import changed_reader

pytestmark = pytest.mark.slow

# Too short to learn cards, so it learns one picture by heart.
STOCK_RUN = """
import json, sys, referee.learning.training.yolo, ultralytics.data.utils
ultralytics.data.utils.check_font = lambda *_: None  # It would download one, even when told to stay offline.
from ultralytics import YOLO
model = YOLO("yolov8n-obb.yaml")
still = dict.fromkeys("mosaic fliplr scale translate hsv_h hsv_s hsv_v warmup_epochs".split(), 0)
model.train(data=sys.argv[1], epochs=25, imgsz=160, batch=1, nbs=1, optimizer="AdamW", lr0=0.004, lrf=0.1, workers=0,
            val=False, plots=False, amp=False, project=sys.argv[2], **still)
file = model.export(format="onnx", simplify=False)
(result,) = YOLO(file).predict(sys.argv[3], agnostic_nms=True, iou=0.3)
print(json.dumps([file, [result.names[int(each)] for each in result.obb.cls], result.obb.xyxyxyxy.tolist()]))
"""


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_from_the_data_set_through_a_stock_run_and_its_export_to_detect(tmp_path):
    run("models", "dataset", tmp_path / "set", "--scenes", 12)
    faces = (path for path in sorted(tmp_path.glob("set/labels/train/*")) if 0 < int(f"0{path.read_text()[:2]}") < 52)
    labels = min(faces, key=lambda path: path.stat().st_size)
    picture = shutil.copy(tmp_path / f"set/images/train/{labels.stem}.jpg", tmp_path / "seen.jpg")
    true = labels.read_text()
    for other in tmp_path.glob("set/labels/train/*"):
        other.write_text(true)
        shutil.copy(picture, tmp_path / f"set/images/train/{other.stem}.jpg")
    command = [sys.executable, "-c", STOCK_RUN, tmp_path / "set/data.yaml", tmp_path / "runs", picture]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    file, names, boxes = json.loads(done.stdout.splitlines()[-1])

    found = json.loads(run("detect", "--json", "--model", file, picture))["cards"]
    assert [each["card"] for each in found] == names
    assert names and set(names) <= {CLASSES[int(line.split()[0])] for line in true.splitlines()}
    for each, box in zip(found, boxes, strict=True):
        assert np.linalg.norm(np.array(each["corners"])[:, None] - box, axis=2).min(axis=0).max() < 3
    with pytest.raises(RefereeError, match="leave out --deck"):
        run("detect", "--model", file, "--deck", "mine", picture)


def test_review_reads_with_a_rebuilt_reader_and_the_built_in_rest(opening_video, tmp_path):
    def swap_the_black_suits(model):
        order = np.arange(32)
        order[[SUIT.start, SUIT.stop - 1]] = SUIT.stop - 1, SUIT.start
        for weights in model.graph.initializer:
            if ".linear." in weights.name:
                weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights)[order], weights.name))

    (tmp_path / "reader.onnx").write_bytes(changed_reader(swap_the_black_suits))
    cards = []
    for name, options in (("usual", ()), ("own", ("--model", tmp_path))):
        run("review", opening_video, "--events", tmp_path / f"{name}.jsonl", *options)
        cards.append(" ".join(str(event.card) for event in read_log(tmp_path / f"{name}.jsonl")[1] if event.card))
    assert cards[0] != cards[1] == cards[0].translate(str.maketrans("CS", "SC"))


def test_what_is_no_model_of_cards_is_refused(tmp_path):
    def tagged(name, **facts):
        model = onnx.load(bundled("models") / "index.onnx")
        onnx.helper.set_model_props(model, facts)
        onnx.save(model, tmp_path / name)
        return tmp_path / name

    (tmp_path / "best.pt").write_bytes(b"PK")
    for model, message in (
        (tmp_path / "absent.onnx", "does not exist"),
        (tmp_path, "has no locator.onnx"),
        (tmp_path / "best.pt", "not an ONNX model"),
        (tagged("boxes.onnx", task="detect"), "not an Ultralytics model of oriented boxes"),
        (tagged("odd.onnx", task="obb", names="{0: 'AS'}", imgsz="[64, 64]"), "does not run on one picture"),
    ):
        with pytest.raises(RefereeError, match=message):
            run("detect", "--model", model, "any.jpg")
