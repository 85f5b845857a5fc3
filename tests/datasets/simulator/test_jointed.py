from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from datasets.simulator import LIFELIKE, Camera, Film, film, play_game
from datasets.simulator.camera import on_table, project
from datasets.simulator.jointed import JointedArms, Lamp
from datasets.simulator.props import Props
from datasets.simulator.scene import ArmPose, Load, Pose
from referee.learning.art import draw_figure, drawn_art
from referee.learning.art.skeleton import Grasp, Grip, bones
from referee.rules import DECK

SMALL = Camera((640, 360), fps=5, noise=0, jointed=True)
CARD = (Pose(DECK[0], True, 0, 0, 0),)


@pytest.fixture(scope="module")
def art():
    return drawn_art(5, decks=1, surfaces=1, hands=2)


@pytest.fixture(scope="module")
def game():
    return play_game(1, style=replace(LIFELIKE, empty_table=0, mishaps=0), max_deals=1)


def arm(kind, seed=0, right=True, closed=1.0, height_mm=0.0, cards=()):
    grip, load = Grip(kind, seed), Load(cards, cards, 1.0, 0.0) if cards else None
    return ArmPose(0, "A", right, (0, 20), (0, 640), load, height_mm, Grasp(grip, grip, 1.0, closed))


def drawn(art, pose, camera=SMALL):
    """The shadow, the arm and its cards, each as how much of every pixel it darkens or hides."""
    props = Props(art, np.random.default_rng(0), 1.0, 0)
    props.seat_figures(art, np.random.default_rng(0))
    arms, shares = JointedArms(props, camera, camera.space_to_picture(), Lamp((0.6, 0), 1, 0.5)), []
    for patch in arms.patches([(pose, pose)]):
        picture = np.full((360, 640, 3), 255, np.uint8)
        replace(patch, color=None).paint(picture)
        shares.append(1 - picture[..., 0] / 255)
    return shares


def test_a_left_hand_mirrors_a_right_one_whose_thumb_is_on_the_left():
    figure = draw_figure(np.random.default_rng(0))
    right, left = (bones(arm("flat", right=side).hand, figure).ends_mm[:25] for side in (True, False))
    assert left == pytest.approx(right * (-1, 1, 1))
    thumb_tip, little_tip = right[14, 1], right[11, 1]
    assert thumb_tip[0] < little_tip[0]


def test_a_slapping_hand_is_flat_and_a_pinching_one_is_arched():
    figure = replace(draw_figure(np.random.default_rng(0)), size=1.0)
    for seed in range(20):
        flat, pinch = (bones(arm(kind, seed).hand, figure).ends_mm[:12, :, 2].max() for kind in ("flat", "fingers"))
        assert flat < 35 and pinch > 45


@pytest.mark.parametrize("kind", ["fingers", "thumb", "top"])
def test_the_fingers_hide_part_of_a_held_card(art, kind):
    whole = 63 * 88 * SMALL.table_to_picture()[0, 0] ** 2
    for seed in range(4):
        _, _, card = drawn(art, arm(kind, seed, height_mm=14, cards=CARD))
        assert 0.5 < card.sum() / whole < 1.05
        ((x, y),) = project(on_table(SMALL.space_to_picture(), 14), np.array([(0.0, 23.0)])).round().astype(int)
        assert card[y - 5 : y + 6, x - 8 : x + 9].min() < 0.1


def test_what_is_under_a_pinched_card_is_hidden_by_it(art):
    _, hand, card = drawn(art, arm("thumb", height_mm=20, cards=CARD))
    assert ((hand > 0.99) & (card > 0.99)).sum() > 50


def test_a_higher_hand_throws_its_shadow_further(art):
    def aside_px(height_mm):
        shadow, hand = (cv2.moments(share) for share in drawn(art, arm("flat", height_mm=height_mm)))
        return shadow["m10"] / shadow["m00"] - hand["m10"] / hand["m00"]

    assert aside_px(60) > aside_px(0) + 15


def test_people_come_in_all_sizes_tones_and_sleeves():
    figures = [draw_figure(np.random.default_rng(seed)) for seed in range(60)]
    sizes, reds, bare = zip(*((figure.size, figure.skin[2], figure.bare) for figure in figures), strict=True)
    assert min(sizes) < 0.7 < 1 < max(sizes) and min(reds) < 80 < 230 < max(reds) and min(bare) < 0.1 < max(bare) == 1


@pytest.mark.parametrize("jointed", [False, True])
def test_a_picture_is_the_same_whichever_were_drawn_before_it(art, game, jointed):
    camera = replace(SMALL, jointed=jointed)
    frames, filmed = list(islice(film(game, art, 0, camera), 60)), Film(game, art, 0, camera)
    for t, picture in (frames[59], frames[2], frames[41], frames[42]):
        assert np.array_equal(filmed.picture_at(t), picture)
    assert not np.array_equal(frames[41][1], frames[59][1])


@pytest.mark.parametrize(
    "changes",
    [
        {"tilt_deg": 63, "bearing_deg": 90, "rotation_deg": 90, "glare": 0.5},
        {"tilt_deg": 60, "distance_mm": 550, "barrel": 0.2, "sway": 0.02},
        {"size_wh": (180, 320), "shadow": 0, "exposure_s": 1 / 20},
    ],
)
@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_a_whole_deal_can_be_filmed_from_an_awkward_place(art, game, changes):
    camera = replace(SMALL, **changes)
    filmed = Film(game, art, 0, camera)
    for t in np.linspace(0, game.duration_s, 80):
        picture = filmed.picture_at(t)
        assert picture.shape[1::-1] == camera.size_wh and picture.std() > 5
