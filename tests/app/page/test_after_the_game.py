"""A live game's report, saving a mistake, and the history page, in Chromium."""

import json
import math
import zipfile

import pytest
from playwright.sync_api import expect

from referee.games.history.past import load_history
from referee.games.mistakes.replay import replay_mistake
from referee.rules import Rules
from tests.support.live_page import game_at_the_table
from tests.support.logs import keep, long_match, short_match, write_log

pytestmark = pytest.mark.slow


def test_a_live_game_ends_on_its_report_and_is_in_the_history_with_its_clips(tab, serve, short_video, names, home):
    with game_at_the_table(short_video, names, home / "games/now.events.jsonl", math.inf) as table:
        tab.goto(table.address)
        expect(tab.locator("#calls [data-tone=fault]")).to_be_visible()
    report = tab.frame_locator("#report iframe")
    expect(report.locator("h1")).to_be_in_viewport()
    report.locator(".timeline [data-tone=fault]").click()
    expect(report.locator("video")).to_have_js_property("videoWidth", 854)

    with serve("history", "--page") as (_, address):
        tab.goto(address)
        tab.get_by_role("button", name="Names").click()
        tab.get_by_role("button", name="Swap").click()
        tab.get_by_role("button", name="Save").click()
        expect(tab.locator("#games b")).to_have_text(f"{names['B']} and {names['A']}, unfinished")
        assert tab.locator("#games b *, bdi *").count() == 0
        tab.get_by_role("link", name="Report").click()
        expect(tab.locator(".statistics bdi")).to_have_text([names["B"], names["A"]])
        expect(tab.locator(".timeline [data-tone=fault] .tag")).to_be_visible()
        tab.go_back()
        tab.get_by_role("button", name="Delete").click()
        tab.get_by_role("button", name="Delete it").click()
        expect(tab.locator("#empty")).to_be_visible()
    assert [path.name for path in (home / "games").iterdir()] == ["index.json"]


def test_a_mistake_is_saved_from_the_page_and_the_report_has_the_correction(tab, short_video, short_game, names, home):
    with game_at_the_table(short_video, names, home / "log", short_game.truth[-1]["t"] - 0.1) as table:
        tab.goto(table.address)
        tab.locator("#calls [data-tone=fault] button").click()
        tab.get_by_role("button", name="Save this mistake").click()
        expect(tab.locator("#mistake-dialog")).to_contain_text("shows your table")
        tab.get_by_label("What really happened?").fill("That was <b>legal</b>")
        tab.get_by_role("button", name="Save the file").click()
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Put a copy in Downloads").click()
        [file] = home.glob("mistakes/*")
        assert download.value.path().read_bytes() == file.read_bytes()
        tab.keyboard.press("Escape")
        tab.get_by_role("button", name="Overrule", exact=True).click()

        tab.get_by_role("button", name="Save a mistake").click()
        tab.get_by_label("The referee missed").select_option("A foul")
        tab.get_by_label("What really happened?").fill("Two hands")
        tab.get_by_role("button", name="Save the file").click()
        expect(tab.locator("#mistake-saved")).to_be_visible()
        with zipfile.ZipFile(tab.locator("#mistake-saved code").inner_text()) as archive:
            claim = json.loads(archive.read("mistake.json"))["claim"]
        assert (claim["missed"], round(claim["to_t"] - claim["from_t"])) == ("foul", 10)
        tab.keyboard.press("Escape")

        report = tab.frame_locator("#report iframe")
        tab.route("**/state*", lambda route: route.fulfill(json=route.fetch().json() | {"result": "Bo wins the game!"}))
        expect(report.locator("h1")).to_be_in_viewport()
        tab.unroute_all(behavior="ignoreErrors")  # as when the next game is dealt
        expect(tab.locator("#report")).to_be_hidden()
        expect(tab.locator("#banner")).to_be_in_viewport()

        tab.get_by_role("button", name="Report").click()
        expect(report.locator("tr", has_text="Illegal plays").locator("td")).to_have_text(["0", "0"])
        report.locator(".timeline [data-overruled]").click()
        report.get_by_role("button", name="Save this mistake").click()
        expect(tab.locator("#mistake-about")).to_contain_text("plays")
    replayed = replay_mistake(file)
    assert (replayed.mistake.claim.said, replayed.is_still_made) == ("That was <b>legal</b>", True)


def test_the_history_has_scores_and_charts_names_a_damaged_log_and_fits_a_phone(tab, serve, home):
    lines = [line for game, winner in enumerate(["A", "A", "B", None]) for line in short_match(60 * game, winner)]
    write_log(home / "games/evening.events.jsonl", lines, a="W" * 60)
    (home / "games/torn.events.jsonl").write_text("{\n\n")
    tab.set_viewport_size({"width": 320, "height": 640})
    with serve("history", "--page") as (_, address):
        tab.goto(address)
        expect(tab.locator("#scores li")).to_have_text("W" * 60 + "2 \N{EN DASH} 1Bo1 draw")
        expect(tab.locator("#skipped")).to_contain_text("torn.events.jsonl")
        tab.get_by_label("Player").select_option("Bo")
        expect(tab.get_by_role("img", name="Games won: from 0% to 25% over 4 games")).to_be_visible()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Save for a spreadsheet").click()
        assert len(download.value.path().read_bytes().splitlines()) == 1 + 2 * len(load_history().games)
        tab.get_by_role("button", name="Names").first.click()
        tab.get_by_label("Bottom or left").fill("bo")
        tab.keyboard.press("Enter")
        expect(tab.locator("#names-dialog .error")).to_contain_text("different names")
        tab.keyboard.press("Escape")

        keep(long_match(1, 900), a="Cy", b="Di")
        keep(long_match(1, 900, "B"), rules=Rules.named(["no-wrap"]))
        tab.reload()
        game = tab.locator("#games li").first
        expect(game).to_contain_text("Di beat Cy")
        game.get_by_text("1 other result").click()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320
        game.get_by_role("button", name="Use this result").click()
        expect(game.locator("b").first).to_have_text("Cy beat Di")
