from dataclasses import replace
from itertools import islice

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datasets.simulator import CALM, Camera, film, play_game, skin_colored_table, write_video
from datasets.simulator.camera import on_table, project
from datasets.simulator.demo import demo_film, demo_game
from datasets.simulator.lens import Lens
from datasets.simulator.painter import Painter
from datasets.simulator.props import Props
from datasets.simulator.scene import Pose
from referee.common.errors import RefereeError
from referee.learning.art import drawn_art
from referee.rules import JOKER

SMALL = Camera((480, 270), fps=5, noise=0)


@pytest.fixture(scope="module")
def art():
    return drawn_art(5, decks=1, surfaces=1, hands=2)


def with_mishap(kind):
    game = play_game(2, style=replace(CALM, mishaps=1, mishap_kinds=(kind,)), max_deals=1)
    return replace(game, duration_s=game.mishaps[0].end + 1.5), game.mishaps[0]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.floats(0, 65), st.floats(0, 360), st.floats(0, 360), st.sampled_from([(1280, 720), (1080, 1920)]))
def test_the_rows_are_in_view_with_player_a_below_or_left(tilt, bearing, rotation, size):
    view = Camera(size, tilt_deg=tilt, bearing_deg=bearing, rotation_deg=rotation).table_to_picture()
    corners = project(view, np.array([(x, y) for x in (-230, 230) for y in (-200, 200)]))
    assert (corners > 0).all() and (corners < size).all()
    a, b = project(view, np.array([(0, 140), (0, -140)]))
    across, down = a - b
    assert down > 0 if abs(down) > abs(across) + 1e-6 else across < 0 or down > 0
    assert np.linalg.det(view) > 0, "mirrored"


@pytest.mark.parametrize("camera", [Camera(), Camera(tilt_deg=40, bearing_deg=90, rotation_deg=80)])
@pytest.mark.slow
def test_each_card_is_filmed_where_it_lies(art, camera):
    game = play_game(1)
    _, picture = next(film(game, art, 0, camera))
    faces = {
        card: cv2.resize(face[..., :3], (63, 88), interpolation=cv2.INTER_AREA)
        for card, face in art.decks[0].faces.items()
    }
    for pose in (stack[-1] for stack in game.scene_at(0).stacks.values() if stack[-1].face_up):
        to_table = np.vstack([cv2.getRotationMatrix2D((31, 43.5), -pose.turn_deg, 1), (0, 0, 1)])
        to_table[:2, 2] += np.subtract(pose.at_mm, (31, 43.5))
        cut = cv2.warpPerspective(
            picture, camera.table_to_picture() @ to_table, (63, 88), flags=cv2.WARP_INVERSE_MAP | 1
        )
        likeness = {
            card: max(
                cv2.matchTemplate(view, face[4:-4, 4:-4], cv2.TM_CCOEFF_NORMED).max() for view in (cut, cut[::-1, ::-1])
            )
            for card, face in faces.items()
        }
        assert max(likeness, key=likeness.get) == pose.card


@pytest.mark.slow
def test_repainting_only_what_moved_gives_the_same_picture(art):
    game, view = play_game(3, max_deals=1), SMALL.space_to_picture()
    props = Props(art, np.random.default_rng(0), 0.8, clutter=2)
    painter = Painter(props, SMALL, view, (1, 0))
    for step, t in enumerate(np.arange(0, game.duration_s, 0.25)):
        scene = game.scene_at(t)
        picture = painter.paint(scene, scene)
        if step % 25 == 0:
            assert np.array_equal(picture, Painter(props, SMALL, view, (1, 0)).paint(scene, scene))


@pytest.mark.slow
def test_a_seed_gives_one_film(art):
    first, again, other = (next(film(play_game(1), art, seed, replace(SMALL, noise=2)))[1] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_switched_lights_change_the_picture(art):
    frames = [image for _, image in film(with_mishap("lights")[0], art, 0, SMALL)]
    assert frames[-1].mean() < 0.75 * frames[0].mean()


@pytest.mark.slow
def test_a_bump_moves_the_picture(art):
    game = with_mishap("bump")[0]
    bumped, steady = (list(film(one, art, 0, SMALL))[-1][1] for one in (game, replace(game, mishaps=[])))
    shift, _ = cv2.phaseCorrelate(bumped[..., 2].astype(float), steady[..., 2].astype(float))
    assert np.hypot(*shift) > 2


@pytest.mark.slow
def test_a_video_keeps_true_times_across_dropped_frames(art, tmp_path):
    game, mishap = with_mishap("dropped_frames")
    frames = list(film(game, art, 0, replace(SMALL, fps=10)))
    write_video(frames, tmp_path / "game.mp4")
    with av.open(tmp_path / "game.mp4") as video:
        assert video.streams.video[0].codec.name == "h264"
        decoded = [(frame.time, frame.to_ndarray(format="bgr24")) for frame in video.decode(video=0)]
    times = [t for t, _ in decoded]
    assert times == pytest.approx([t for t, _ in frames], abs=1e-3)
    assert max(np.diff(times)) >= mishap.end - mishap.start - 0.1 > 0.1
    assert cv2.PSNR(decoded[-1][1], frames[-1][1]) > 27


def test_a_film_with_no_frames_writes_nothing(tmp_path):
    with pytest.raises(RefereeError, match="no frames"):
        write_video([], tmp_path / "empty.mp4")
    assert not (tmp_path / "empty.mp4").exists()


def test_art_without_a_whole_deck_is_refused(art):
    short = replace(art.decks[0], faces=dict(islice(art.decks[0].faces.items(), 51)))
    with pytest.raises(RefereeError, match="52 cards"):
        next(film(play_game(1), replace(art, decks=[short]), 0))


def test_a_table_can_be_the_colour_of_the_hands(art):
    matched = skin_colored_table(art, hand=0, surface=0)
    (hand,), (surface,) = matched.hands, matched.surfaces
    assert surface.mean(axis=(0, 1)) == pytest.approx(np.median(hand[hand[..., 3] > 127][:, :3], axis=0), abs=8)


@pytest.mark.slow
def test_the_demo_shows_each_kind_of_call_within_a_minute():
    game = demo_game()
    firsts = {record.get("reason", record["type"]): record["t"] for record in reversed(game.truth)}
    assert firsts.keys() >= {"deal", "rank", "too_late", "take_back", "stall", "deal_end", "slap"}
    assert firsts["rank"] < 10 and 45 <= game.duration_s <= 60
    assert next(demo_film())[1].shape == (720, 1280, 3)


def first_frames(art, seconds=0.0, **changes):
    game = replace(play_game(1), duration_s=seconds)
    return [picture for _, picture in film(game, art, 0, replace(SMALL, **changes))]


def test_a_point_above_the_table_is_seen_further_from_a_tilted_camera():
    projection = Camera(tilt_deg=45).space_to_picture()
    raised = project(on_table(projection, 40), np.array([(0.0, 0.0)]))
    ((x_mm, y_mm),) = project(np.linalg.inv(on_table(projection)), raised)
    assert (x_mm, y_mm) == pytest.approx((0, -40 * 601 / (601 - 40)), abs=0.1)  # the camera is 601 mm up and back


def test_an_arm_with_height_hides_more_of_the_table_from_a_low_camera(art):
    game, low = play_game(1), replace(SMALL, tilt_deg=60, bearing_deg=90, rotation_deg=90, shadow=0)
    scene, hidden = game.scene_at(game.truth[1]["t"] - 0.1), []
    for camera in (low, replace(low, heights=True)):
        painter = Painter(Props(art, np.random.default_rng(0), 0.8, 0), camera, camera.space_to_picture(), (1, 0))
        bare = scene._replace(arms=[])
        hidden.append((painter.paint(scene, scene) != painter.paint(bare, bare)).any(axis=2).sum())
    assert hidden[1] > 1.3 * hidden[0]


def test_a_wide_lens_bends_a_straight_line():
    lens = Lens(replace(SMALL, barrel=0.2), np.random.default_rng(0))
    canvas = np.zeros((270 + 2 * lens.margin_px[1], 480 + 2 * lens.margin_px[0], 3), np.uint8)
    canvas[lens.margin_px[1] + 20] = 255
    rows = lens.show(canvas, 0)[..., 0].argmax(axis=0)
    assert rows[5] - rows[240] > 10 and abs(rows[5] - rows[-5]) <= 1


def test_a_hand_held_picture_wanders_gently(art):
    frames = [frame[..., 2].astype(float) for frame in first_frames(art, seconds=2, sway=0.02, barrel=0.1)]
    shifts_px = [np.hypot(*cv2.phaseCorrelate(frames[0], frame)[0]) for frame in frames]
    assert frames[0].shape == (270, 480) and 1 < max(shifts_px) < 12


def test_glare_whitens_one_patch(art):
    (plain,), (glaring,) = first_frames(art), first_frames(art, glare=0.7)
    brighter = glaring.astype(int) - plain
    assert brighter.max() > 40 and brighter.min() >= -1 and np.median(brighter) == 0


def test_flickering_light_changes_from_frame_to_frame(art):
    levels = [frame.mean() for frame in first_frames(art, seconds=2, flicker=0.08)]
    assert np.ptp(levels) > 0.1 * np.mean(levels)


def test_a_joker_can_be_filmed(art):
    sprite = Props(art, np.random.default_rng(0), 1.0, 0).card(Pose(JOKER, True, 0, 0, 0))
    assert sprite.image.shape == (88, 63, 4)
