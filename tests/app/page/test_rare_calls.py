"""Fouls, a slap too close to call and a draw: from the real tracker, through the log, to the pages."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from benchmarks.coaching import refereed
from datasets.simulator import CALM, play_game
from referee.rules import Rules
from tests.support.logs import write_log

pytestmark = pytest.mark.slow


def test_a_foul_a_tied_slap_and_a_draw_reach_the_history_and_the_report(tab, serve, home):
    cheats = replace(CALM, pace=1.5, fouls=0.3, foul_kinds=("two_hands",), near_ties=1, contested=1, overlooks=0)
    scrappy = play_game(10, Rules.named(["four-piles"]), cheats, max_deals=1)
    blocked = Rules.named(["own-decks", "alternate-colors", "no-wrap"])
    drawn = play_game(134, blocked, replace(CALM, pace=2, overlooks=0, illegal=0))
    for name, game in (("1", scrappy), ("2", drawn)):
        write_log(home / f"games/{name}.events.jsonl", refereed(game), rules=game.rules)
    fouls = [str(sum(true["type"] == "foul" and true["player"] == who for true in scrappy.truth)) for who in "AB"]

    with serve("history", "--page") as (_, address):
        tab.goto(address)
        expect(tab.locator("#scores .hint")).to_have_text("1 draw, 1 unfinished")
        tab.locator("#games li", has_text="Ann and Bo drew").get_by_role("link", name="Report").click()
        expect(tab.locator("h1")).to_have_text("A draw")
        tab.go_back()
        tab.locator("#games li", has_text="unfinished").get_by_role("link", name="Report").click()
        expect(tab.locator("tr", has_text="Two hands").locator("td")).to_have_text(fouls)
        expect(tab.locator("tr", has_text="Slaps won").locator("td")).to_have_text(["\N{EN DASH}"] * 2)
        for kind, words in (("Foul", "one hand"), ("Slap", "Too close to call")):
            tab.get_by_label("Kind of event").select_option(kind)
            expect(tab.locator(".chosen")).to_contain_text(words, ignore_case=True)
