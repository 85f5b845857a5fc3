"""What `models export` and `models dataset` write, as stock Ultralytics uses it."""

import subprocess
import sys
from datetime import date

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

import referee.learning.training.yolo  # noqa: F401  It keeps Ultralytics offline.
from benchmarks.spreads import foreign_deck, photograph_rows
from referee.cli import app
from referee.common.errors import RefereeError
from referee.common.storage import bundled
from referee.learning.art.mats import draw_mat
from referee.learning.decks import store
from referee.learning.decks.cutouts import save_cutouts
from referee.learning.decks.models import load_models
from referee.learning.training.materials import load_materials
from referee.rules import Card
from referee.vision import taught
from referee.vision.finder import find_cards
from referee.vision.reader import Reader
from tests.support.readers import as_in_version_0_1, changed_reader

pytestmark = pytest.mark.slow

VALIDATE = """
import sys, referee.learning.training.yolo, ultralytics.data.utils
ultralytics.data.utils.check_font = lambda *_: None  # It would download one, even when told to stay offline.
print(ultralytics.YOLO(sys.argv[1]).val(data=sys.argv[2], plots=False, workers=0, project=sys.argv[3]).box.map50)
"""


def models(*arguments):
    return CliRunner().invoke(app, ["models", *map(str, arguments)], catch_exceptions=False).output


def predict(file, picture):
    from ultralytics import YOLO

    (result,) = YOLO(file).predict(picture, verbose=False)
    return {result.names[int(kind)]: box for kind, box in zip(result.obb.cls, result.obb.xyxyxyxy.numpy(), strict=True)}


def save_deck(name, retrained=None, layer=None):
    model = retrained or (bundled("models") / "reader.onnx").read_bytes()
    store.save_deck(name, store.LearnedDeck(model, 1.0, date(2026, 1, 2), layer, bool(retrained)))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "cards.onnx"
    models("export", file)
    return file


def test_it_names_the_top_cards_as_oriented_boxes(exported, table):
    view = table()
    view.lay("3D", -1.2 - 0.7j)
    quads = {"KC": view.lay("KC", -0.9 - 0.7j, 0.3), "7H": view.lay("7H", 1j, -1), "back": view.lay("back", 1.2 - 1j)}
    found = predict(exported, view.picture[:500])
    assert found.keys() == quads.keys()
    for name, quad in quads.items():
        assert np.linalg.norm(found[name][:, None] - quad, axis=2).min(axis=0).max() < 5
    assert predict(exported, table().picture) == {}


def test_it_is_validated_on_the_data_set(exported, tmp_path):
    models("dataset", tmp_path / "set", "--scenes", 31)
    command = [sys.executable, "-c", VALIDATE, exported, tmp_path / "set" / "data.yaml", tmp_path]
    assert float(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-1]) > 0.6


def test_a_deck_of_version_0_1_is_read_and_exported(table, tmp_path):
    view, reader_of_version_0_1 = table(), changed_reader(as_in_version_0_1)
    quad = view.lay("9S")
    (reading,) = Reader(reader_of_version_0_1).read(view.picture, [quad])
    assert (str(reading.card), reading.joker) == ("9S", 0)
    save_deck("old", reader_of_version_0_1)
    models("export", tmp_path / "old.onnx", "--deck", "old")
    assert list(predict(tmp_path / "old.onnx", view.picture)) == ["9S"]


def test_a_taught_deck_is_exported_with_its_layer(table, tmp_path):
    view, layer = table(), np.zeros((taught.FEATURES + 1, taught.OUTPUTS), "<f4")
    view.lay("9S")
    layer[-1, Card.parse("2H").index] = 20
    save_deck("twos", layer=layer.tobytes())
    models("export", tmp_path / "twos.onnx", "--deck", "twos")
    assert list(predict(tmp_path / "twos.onnx", view.picture)) == ["2H"]


def test_an_oriented_box_model_finds_and_names_the_cards_for_a_game_and_ours_finds_the_hands(exported, table):
    view, (locator, reader, _) = table(size_px=320, card_px=46), load_models(None, exported)
    quads = [view.lay(name, place) for name, place in (("KC", -2 - 1j), ("7H", 0j), ("back", 2 - 1j))]
    view.reach(1.3j, -1.57)
    prediction = locator.predict(view.picture)
    assert sorted((round(each.corners.mean(axis=0)[0] / 46), each.face_up) for each in prediction.cards) == [
        (1, True),
        (3, True),
        (5, False),
    ]
    assert prediction.arm[32:36, 18:22].max() > 0.5
    king, seven, back = reader.read(view.picture, quads)
    assert (str(king.card), str(seven.card), back.back > 0.5) == ("KC", "7H", True)


def test_a_printed_mat_has_no_cards(exported, table):
    for seed in range(4):
        view = table()
        view.stage.spread(draw_mat(np.random.default_rng(seed)))
        view.lay("7H")
        assert [each.name for each in find_cards(view.picture)] == ["7H"]
        assert {"7H", "joker"} & predict(exported, view.picture).keys() == {"7H"}


def test_an_export_replaces_nothing_and_needs_its_ending(exported, tmp_path):
    with pytest.raises(RefereeError, match="already exists"):
        models("export", exported)
    with pytest.raises(RefereeError, match=r"cards\.onnx"):
        models("export", tmp_path / "cards.pt")
    with pytest.raises(RefereeError, match="no deck"):
        models("export", tmp_path / "cards.onnx", "--deck", "absent")


def test_the_data_set_shows_the_users_own_cards_which_are_not_exported(tmp_path, home):
    deck = foreign_deck()
    for face in deck.faces.values():
        face[100:250, 60:190, :3] = (255, 0, 255)
    save_deck(deck.name)
    with pytest.raises(RefereeError, match="train"):
        models("dataset", tmp_path / "set", "--deck", deck.name)
    save_cutouts(deck)
    models("dataset", tmp_path / "set", "--scenes", 6, "--deck", deck.name)
    marked = []
    for labels in tmp_path.glob("set/labels/*/*.txt"):
        picture = cv2.imread(str(tmp_path / "set/images" / labels.parent.name / f"{labels.stem}.jpg"))
        for kind, *shares in map(str.split, labels.read_text().splitlines()):
            x, y = (np.float32(shares).reshape(4, 2).mean(axis=0) * len(picture)).astype(int)
            blue, green, red = picture[y, x].tolist()
            marked += [min(blue, red) > 1.2 * green] * (int(kind) < 52)
    assert np.mean(marked) > 0.7
    assert store.export_deck(deck.name, tmp_path).read_bytes().count(b"PK\x01\x02") == 2
    store.remove_deck(deck.name)
    assert list((home / "decks").iterdir()) == []


def test_a_photo_given_as_art_is_cut_to_its_card(art, tmp_path):
    from referee.learning.decks.cutting import Cutter

    folder, face = tmp_path / "decks" / "mine", art.decks[0].faces[Card.parse("8C")]
    folder.mkdir(parents=True)
    cv2.imwrite(str(folder / "8C.jpg"), photograph_rows([[face]], card_px=300))
    (cut,) = load_materials(tmp_path, None, Cutter().card_in).art.decks[0].faces.values()
    assert max(np.corrcoef(cut[..., 1].ravel(), way[..., 1].ravel())[0, 1] for way in (face, face[::-1, ::-1])) > 0.8
    cv2.imwrite(str(folder / "9C.jpg"), photograph_rows([[None]], card_px=300))
    with pytest.raises(RefereeError, match=r"no whole card in .*9C\.jpg"):
        models("dataset", tmp_path / "set", "--art", tmp_path)
