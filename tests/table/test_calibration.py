"""Calibration from the outlines of cards alone, for cameras all round the table."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datasets.simulator import Camera
from referee.rules import DECK
from referee.table.card_search import surest_outlines
from referee.table.fitting import Viewpoint, fit_layout, layout_of
from referee.table.frame import frame_at
from referee.table.plane import fit_plane, project
from referee.table.sites import Sites
from referee.vision.finder import Detection

OUTLINE_MM = np.array([[-31.75, -44.5], [31.75, -44.5], [31.75, 44.5], [-31.75, 44.5]])
ROWS = [(80.0 * i, y) for y in (140.0, -140.0) for i in range(-2, 3)]
SPIT_CARDS = [(-270.0, 155.0), (270.0, -155.0)]
OVERHEAD = Camera().table_to_picture()


def table_of(quads, face_up, places=5):
    found = [Detection(DECK[0] if up else None, 1.0, quad) for quad, up in zip(quads, face_up, strict=True)]
    to_picture = np.linalg.inv(fit_plane(surest_outlines(found)))
    fit = fit_layout(list(Sites.of(found, np.linalg.inv(to_picture), 0.0)), places, Viewpoint(to_picture, (1280, 720)))
    if fit is None or not fit.is_firm:
        return None
    shift = frame_at(fit.middle, fit.heading, to_picture, None)
    layout = layout_of(fit, 0.0, shift)
    return SimpleNamespace(to_picture=to_picture @ np.linalg.inv(shift), layout=layout, fresh=fit.is_fresh)


def outlines(centres, to_picture=OVERHEAD, seed=0):
    rng = np.random.default_rng(seed)
    quads = []
    for centre in centres:
        angle = rng.normal(0, 0.05) + np.pi * rng.integers(2)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        quads.append(project(to_picture, OUTLINE_MM @ turn + centre) + rng.normal(0, 0.7, (4, 2)))
    return np.array(quads)


def places_px(table, player):
    return project(table.to_picture, np.array([slot.at_mm for slot in table.layout.rows[player]]))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.floats(0, 45), st.floats(0, 360), st.floats(0, 360), st.integers(0, 99))
def test_the_plane_and_both_rows_are_found_from_any_side(tilt_deg, bearing_deg, rotation_deg, seed):
    to_picture = Camera(tilt_deg=tilt_deg, bearing_deg=bearing_deg, rotation_deg=rotation_deg).table_to_picture()
    table = table_of(outlines(ROWS + SPIT_CARDS, to_picture, seed), [True] * 10 + [False] * 2)
    found_mm = np.array([slot.at_mm for slot in table.layout.stock_slots()])
    assert table.fresh
    assert np.abs(np.abs(found_mm) - np.abs(ROWS)).max() < 10
    x, y = places_px(table, "A").mean(axis=0) - places_px(table, "B").mean(axis=0)
    assert y > -20 if abs(y) > abs(x) else x < 20


def test_a_row_runs_from_its_players_own_left():
    table = table_of(outlines(ROWS), [True] * 10)
    assert np.all(np.diff(places_px(table, "A")[:, 0]) > 0)
    assert np.all(np.diff(places_px(table, "B")[:, 0]) < 0)


def test_gaps_are_placed_in_a_deal_under_way():
    showing = [ROWS[i] for i in (1, 2, 4, 5, 7, 8)] + [(-70.0, 0.0), (70.0, 0.0)] + SPIT_CARDS
    table = table_of(outlines(showing), [True] * 8 + [False] * 2)
    assert not table.fresh
    assert np.abs(places_px(table, "A") - project(OVERHEAD, np.array(ROWS[:5]))).max() < 12


@pytest.mark.parametrize(
    "centres",
    [ROWS[:5], ROWS[:2], [(70.0 * i - 400, 100.0 * j - 150) for i in range(13) for j in range(4)]],
    ids=["one row", "two cards", "a whole deck spread out"],
)
def test_other_cards_are_no_layout(centres):
    assert table_of(outlines(centres), [True] * len(centres)) is None


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 9), st.floats(-75, 75), st.sampled_from([-1, 1]))
def test_a_pile_out_of_line_and_spit_cards_in_line_leave_the_row_as_it_is(place, out_mm, end):
    row = [(x, y + out_mm * (index == place)) for index, (x, y) in enumerate(ROWS)]
    table = table_of(outlines([*row, (240.0 * end, 140.0), (240.0 * end, -140.0)]), [True] * 10 + [False] * 2)
    assert table.fresh
    assert np.abs(places_px(table, "A") - project(OVERHEAD, np.array(row[:5]))).max() < 8
    assert np.abs(places_px(table, "B")[::-1] - project(OVERHEAD, np.array(row[5:]))).max() < 8


def test_one_row_and_two_piles_are_a_game_where_the_other_row_would_be_out_of_the_picture():
    cropped = np.array([[1, 0, 0], [0, 1, -260], [0, 0, 1]]) @ OVERHEAD
    table = table_of(outlines([*ROWS[:5], (-70.0, 0.0), (70.0, 0.0)], cropped), [True] * 7)
    piles = project(table.to_picture, np.array([slot.at_mm for slot in table.layout.piles.values()]))
    assert np.abs(piles - project(cropped, np.array([(-70.0, 0.0), (70.0, 0.0)]))).max() < 8
    assert places_px(table, "B")[:, 1].max() < 0


@pytest.mark.parametrize("is_turned_up", [False, True])
def test_the_middle_of_speed_is_found_between_the_draw_piles(is_turned_up):
    middle = [(-55.0, 0.0), (55.0, 0.0)]
    cards = outlines([*middle, (-150.0, 0.0), (150.0, 0.0), (100.0, 140.0), (-100.0, -140.0)])
    table = table_of(cards, [is_turned_up] * 2 + [False] * 4, places=0)
    piles = project(table.to_picture, np.array([slot.at_mm for slot in table.layout.piles.values()]))
    assert np.abs(piles - project(OVERHEAD, np.array(middle))).max() < 8
