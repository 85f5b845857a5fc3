"""Calibration from the outlines of cards alone, for cameras all round the table."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.rules import DECK
from referee.simulator import Camera
from referee.table.plane import project
from referee.table.search import find_table
from referee.vision.finder import Detection

OUTLINE_MM = np.array([[-31.75, -44.5], [31.75, -44.5], [31.75, 44.5], [-31.75, 44.5]])
ROWS = [(80.0 * i, y) for y in (140.0, -140.0) for i in range(-2, 3)]
SPIT_CARDS = [(-270.0, 155.0), (270.0, -155.0)]
OVERHEAD = Camera().table_to_picture()


def table_of(quads, face_up):
    return find_table(
        [Detection(DECK[0] if up else None, 1.0, quad) for quad, up in zip(quads, face_up, strict=True)], 5
    )


def outlines(centres, to_picture=OVERHEAD, seed=0):
    rng = np.random.default_rng(seed)
    quads = []
    for centre in centres:
        angle = rng.normal(0, 0.05) + np.pi * rng.integers(2)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        quads.append(project(to_picture, OUTLINE_MM @ turn + centre) + rng.normal(0, 0.7, (4, 2)))
    return np.array(quads)


def places_px(table, player):
    return project(table.to_picture, np.array([spot.at_mm for spot in table.layout.rows[player]]))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.floats(0, 45), st.floats(0, 360), st.floats(0, 360), st.integers(0, 99))
def test_the_plane_and_both_rows_are_found_from_any_side(tilt_deg, bearing_deg, rotation_deg, seed):
    to_picture = Camera(tilt_deg=tilt_deg, bearing_deg=bearing_deg, rotation_deg=rotation_deg).table_to_picture()
    table = table_of(outlines(ROWS + SPIT_CARDS, to_picture, seed), [True] * 10 + [False] * 2)
    found_mm = np.array([spot.at_mm for spot in table.layout.stock_spots()])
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
