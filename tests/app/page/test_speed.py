"""The page at a table that is dealt for Speed, in Chromium, against the real engine."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from datasets.simulator import CALM, Camera, film, play_game, write_video
from referee.learning.art import drawn_art
from referee.rules import Rules
from tests.support.live_page import game_at_the_table

pytestmark = pytest.mark.slow


def test_speed_is_offered_with_one_press_and_then_shown_without_rows(tab, tmp_path):
    game = play_game(1, Rules.named(["speed"]), replace(CALM, waits_for_call=0))
    until_s = [true["t"] for true in game.truth if true["type"] == "play"][1] + 0.7
    art = drawn_art(1, decks=1, surfaces=1, hands=2)
    write_video(film(replace(game, duration_s=until_s), art, 1, Camera(fps=15, noise=1)), tmp_path / "speed.mp4")

    with game_at_the_table(tmp_path / "speed.mp4", {"A": "Ann", "B": "Bo"}, tmp_path / "log.jsonl", until_s) as table:
        tab.goto(table.address)
        offer = tab.get_by_role("button", name="Play Speed")
        expect(offer).to_be_visible()
        expect(tab.locator("#advice")).not_to_contain_text("rows")
        offer.click()
        expect(tab.locator("#in-force")).to_contain_text("Speed")
        expect(tab.locator("#diagram .row .card")).to_have_count(0)
        expect(tab.locator("#diagram .piles .face")).to_have_count(2)
        assert not re.search(r"\brows?\b|to spit|Nobody can move", tab.locator("body").inner_text())
        tab.goto("about:blank")
