import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.learning.art import (
    draw_back,
    draw_clutter,
    draw_deck,
    draw_hand,
    draw_joker,
    draw_surface,
    drawn_art,
    with_forearm,
)
from referee.learning.art.faces import pip_places
from referee.rules import DECK

seeds = given(st.integers(0, 2**32).map(np.random.default_rng))


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def is_card(image):
    return image.shape == (350, 250, 4) and image[0, 0, 3] == 0 and image[20:-20, 1:-1, 3].min() == 255


@quick(6)
@seeds
@pytest.mark.slow
def test_a_deck_has_52_different_cards_and_a_back(rng):
    deck = draw_deck(rng)
    assert list(deck.faces) == list(DECK)
    assert all(map(is_card, [*deck.faces.values(), *deck.backs]))
    assert len({face[:170, :70].tobytes() for face in deck.faces.values()}) == 52


@quick(6)
@seeds
@pytest.mark.slow
def test_the_index_is_at_both_ends(rng):
    for face in draw_deck(rng).faces.values():
        for end in (face, face[::-1, ::-1]):
            assert np.ptp(end[15:70, 8:30, :3].min(axis=2)) > 80


@pytest.mark.parametrize("rank", range(2, 11))
@pytest.mark.parametrize("low_eight", [False, True])
def test_a_number_card_has_that_many_pips(rank, low_eight):
    assert len(set(pip_places(rank, low_eight))) == rank


@quick(15)
@seeds
@pytest.mark.slow
def test_backs_jokers_and_clutter_are_cut_outs(rng):
    assert is_card(draw_back(rng))
    assert is_card(draw_joker(rng))
    assert draw_clutter(rng)[..., 3].mean() > 100


@quick(15)
@seeds
@pytest.mark.slow
def test_a_surface_has_no_seam_worse_than_its_own_pattern(rng):
    surface = draw_surface(rng).astype(int)
    for side in (surface, surface.transpose(1, 0, 2)):
        seam = np.abs(side[0] - side[-1]).mean()
        assert seam <= 2 * np.abs(np.diff(side, axis=0)).mean(axis=(1, 2)).max() + 1


@quick(10)
@seeds
@pytest.mark.slow
def test_an_arm_is_one_piece_from_the_fingertips_to_the_far_edge(rng):
    arm = with_forearm(draw_hand(rng), rng)
    solid = (arm.image[..., 3] > 127).astype(np.uint8)
    assert cv2.connectedComponents(solid)[0] == 2
    assert solid[:, :5].any()
    assert solid[len(solid) // 2, arm.hand_px :].all()
    assert arm.image.shape[1] > 3 * arm.hand_px


@pytest.mark.slow
def test_hands_range_from_dark_to_pale():
    tones = [np.median(hand[hand[..., 3] == 255][:, 2]) for hand in drawn_art(0, decks=0, hands=20).hands]
    assert min(tones) < 90
    assert max(tones) > 200


@pytest.mark.slow
def test_a_seed_always_gives_the_same_art():
    first, again, other = (drawn_art(seed, decks=1, surfaces=1, hands=1) for seed in (1, 1, 2))
    for part in (lambda art: art.decks[0].faces[DECK[12]], lambda art: art.surfaces[0], lambda art: art.hands[0]):
        assert np.array_equal(part(first), part(again))
        assert not np.array_equal(part(first), part(other))
