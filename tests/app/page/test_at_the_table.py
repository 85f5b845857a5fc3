"""A family's evening with the page, in Chromium, against the real engine."""

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.app.display.clips import clip_span_s, moment_t
from referee.app.live.watch import LOST
from referee.app.page.keys import bookmarked_key
from referee.app.settings import Settings, load_settings, save_settings
from referee.common.view import PlaceView
from referee.rules import HOUSE_RULES, JOKER, Rules
from tests.support.cameras import wait_until
from tests.support.live_page import NAMES, believe, game_at_the_table, happen, logged, save_set_up

pytestmark = pytest.mark.slow


def test_hold_lasts_through_a_new_game_and_new_rules_which_are_shown_and_remembered(tab, table):
    rules = ("equal-ranks", "no-wrap", "both-hands")
    words = [HOUSE_RULES[rule].summary for rule in rules]
    expect(tab.locator("#in-force")).to_contain_text("Standard Spit")
    tab.keyboard.press("h")
    expect(tab.locator("#phase")).to_have_text("Start on hold")
    deals = len(logged(table, "deal"))
    tab.keyboard.press("n")
    tab.keyboard.press("Enter")
    wait_until(lambda: len(logged(table, "deal")) == deals + 1)
    expect(tab.locator("#calls li").nth(1)).to_have_text("Earlier game")
    save_set_up(tab, tick=words)
    wait_until(lambda: len(logged(table, "deal")) == deals + 2)
    assert [deal.held for deal in logged(table, "deal")[deals:]] == [True, True]
    expect(tab.locator("#call")).not_to_contain_text("Spit!")
    expect(tab.locator("#in-force span")).to_have_text(" · ".join(words))
    assert load_settings().rules == table.game.status().setup.rules == Rules.named(rules)
    tab.keyboard.press("h")
    expect(tab.locator("#call")).to_contain_text("Spit!")


def test_a_call_that_is_switched_off_is_only_logged(tab, table):
    deals = len(logged(table, "deal"))
    save_set_up(tab, untick=["Fouls", "The start of a deal"])
    expect(tab.locator("#calls-off span")).to_have_text("The start of a deal · Fouls")
    assert load_settings().calls_off == ("start", "fouls")
    foul = happen(table, "foul", player="A", reason="two_cards")
    happen(table, "overlooked")
    expect(tab.locator("#calls li").first).to_contain_text("Overlooked")
    expect(tab.locator("#calls li", has_text="Foul")).to_have_count(0)
    assert logged(table, "foul")[-1].to_json() == foul.to_json()
    assert len(logged(table, "deal")) == deals, "a switch starts no new game"


def test_a_noticed_rule_is_kept_with_one_press_and_the_deal_goes_on(tab, table, monkeypatch):
    save_settings(Settings(camera="Lamp"))
    believe(monkeypatch, noticed_rules=("equal-ranks",))
    words, before = HOUSE_RULES["equal-ranks"].summary, len(table.logged())
    expect(tab.locator("#noticed")).to_contain_text(words)
    with tab.expect_response("**/keep-rule"):
        tab.get_by_role("button", name="Keep this rule").click()
    expect(tab.locator("#in-force span")).to_have_text(words)
    expect(tab.locator("#noticed")).to_be_hidden()
    assert load_settings() == Settings(camera="Lamp", rules=Rules.named(["equal-ranks"]))
    save_set_up(tab)
    assert [event.reason for event in table.logged()[before:] if event.type in ("correction", "deal")] == ["setup"]
    table.game.new_game().result()
    assert table.game.status().setup.rules.equal_ranks


def test_starting_counts_are_given_and_the_banner_follows_a_correction(tab, table):
    happen(table, "counts", cards={"A": 26, "B": 26})
    tab.get_by_role("button", name="Starting counts").click()
    for name, cards in (("Ann", "30"), ("Bo", "28")):
        tab.locator("#starting-dialog").get_by_label(name).fill(cards)
    tab.keyboard.press("Enter")
    expect(tab.locator("#starting-dialog .error")).to_contain_text("58 cards")
    tab.locator("#starting-dialog").get_by_label("Ann").fill("24")
    tab.keyboard.press("Enter")
    expect(tab.locator(".seat .count")).to_have_text(["28 cards", "24 cards"])
    expect(tab.locator("#call")).to_contain_text("Ann has 24")
    assert logged(table, "correction")[-1].cards == {"A": 24, "B": 28}


def test_an_overrule_is_undone_and_a_win_can_be_overruled(tab, table):
    happen(table, "foul", player="A", reason="two_cards")
    latest = tab.locator("#calls li").first
    for button, title in (("Overrule", "Overruled"), ("Undo the overrule", "Foul")):
        tab.locator("#calls li", has_text="one card at a time").first.click()
        tab.get_by_role("button", name=button, exact=True).click()
        expect(latest.locator("b")).to_have_text(title)
    tab.locator("#calls li", has_text="one card at a time").first.click()
    expect(tab.get_by_role("button", name="Undo the overrule")).to_be_hidden()
    tab.keyboard.press("Escape")
    happen(table, "game_end", player="B")
    tab.locator("#calls li", has_text="Game over").first.click()
    tab.get_by_role("button", name="Overrule", exact=True).click()
    expect(latest).to_contain_text("Overruled")
    assert [(event.reason, event.call) for event in logged(table, "correction")[-3:]] == [
        ("overrule", "foul"),
        ("reinstate", "foul"),
        ("overrule", "game_end"),
    ]


def test_the_winner_keeps_the_banner_and_is_marked_in_the_diagram(tab, table, monkeypatch):
    believe(monkeypatch, phase="over", winner="B", piles={"left": PlaceView("face", JOKER)})
    happen(table, "game_end", player="B")
    happen(table, "notice", text=LOST)
    expect(tab.locator("#advice")).to_contain_text(LOST)
    expect(tab.locator("#call")).to_have_text("Bo wins the game!")
    expect(tab.locator(".seat", has_text="Winner")).to_contain_text("Bo")
    expect(tab.get_by_label("The left spit pile: joker")).to_be_visible()


def test_labels_lie_on_their_own_cards_and_names_by_their_rows(tab, table):
    marks, drawn = tab.evaluate("""async () => {
        while (!picture.area || picture.marks.length < 10) await sleep(50);
        const { pen, canvas } = picture, drawn = [];
        pen.fillText = (text, x, y) => drawn.push([text, x / canvas.width, y / canvas.height]);
        while (drawn.length < 12) await sleep(50);
        return [picture.marks.filter((mark) => mark.label !== "back"), drawn];
    }""")
    outlines = [np.float32(mark["corners"]) for mark in marks]

    def cards_under(x, y):
        return [index for index, outline in enumerate(outlines) if cv2.pointPolygonTest(outline, (x, y), False) > 0]

    assert [cards_under(x, y) for _, x, y in drawn[:12]] == [*([index] for index in range(10)), [], []]
    assert [(text, x < 0.5) for text, x, _ in drawn[10:12]] == [("Ann", True), ("Bo", False)]


def test_a_pause_puts_out_the_recording_light_and_shortens_no_replay(tab, table, monkeypatch):
    monkeypatch.setattr("referee.app.page.live._CLIP_PATIENCE_S", 0.1)
    save_set_up(tab, tick=["Record the game, to review it later"])
    expect(tab.locator("#recording")).to_be_visible()
    table.game.toggle_pause().result()
    slap = happen(table, "slap")
    expect(tab.locator("#recording")).to_be_hidden()
    tab.locator("#calls li", has_text="Slap").first.click()
    expect(tab.locator("#replay")).to_be_visible()
    tab.keyboard.press("Escape")
    tab.keyboard.press("p")
    wait_until(lambda: tab.evaluate("book.calls.at(-1).has_replay"))
    tab.locator("#calls li", has_text="Slap").first.click()
    expect(tab.locator("#replay")).to_be_visible()
    assert tab.evaluate("replay.clip.times.at(-1) - replay.clip.moment") > clip_span_s(slap)[1] - moment_t(slap) - 0.1
    tab.keyboard.press("Escape")
    save_set_up(tab, untick=["Record the game, to review it later"])


def test_the_sound_is_tested_without_turning_mute_off(tab, table):
    tab.get_by_role("button", name="Set-up").click()
    with tab.expect_response("**/voice"):
        tab.get_by_role("button", name="Test the sound").click()
    wait_until(lambda: np.abs(table.ear.sound).max() > 2000)
    assert table.game.status().muted


def test_one_failed_request_does_not_stop_the_page(browser, sideways):
    with closing(browser.new_page()) as tab:
        tab.route("**/state*", lambda route: route.abort(), times=1)
        tab.goto(sideways.address)
        expect(tab.locator(".seat.A .name")).to_have_text("Ann")
        expect(tab.locator("#hold")).to_be_enabled()


def test_replays_outlast_the_referee_and_a_restart_is_picked_up_but_not_an_impostor(tab, short_video, tmp_path):
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as free:
        port = free.server_port
    with game_at_the_table(short_video, NAMES, tmp_path / "first.jsonl", 1, port) as table:
        wait_until(lambda: table.game.status().game.phase == "ready")
        for _ in range(5):
            happen(table, "slap")
        tab.goto(table.address)  # part-way through, as after a reload
        expect(tab.locator("#calls li", has_text="Slap")).to_have_count(5)
    expect(tab.locator("#phase")).to_have_text("The referee has stopped")

    asked = []

    class Impostor(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(f"{self.path} {self.headers}")
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(json.dumps({"proof": "00" * 32, "run": "another"}).encode())

    with HTTPServer(("127.0.0.1", port), Impostor) as impostor:
        threading.Thread(target=impostor.serve_forever, args=(0.05,)).start()
        try:
            wait_until(lambda: len(asked) >= 2)
        finally:
            impostor.shutdown()
    assert bookmarked_key(port) not in "".join(asked)

    with game_at_the_table(short_video, NAMES, tmp_path / "second.jsonl", 1, port):
        expect(tab.locator("#phase")).to_have_text("Ready")
        expect(tab.locator("#hold")).to_be_enabled()
        expect(tab.locator("#calls li").nth(1)).to_have_text("Earlier game")
        tab.locator("#calls li").last.click()
        expect(tab.locator("#replay video")).to_have_js_property("videoWidth", 854)
        tab.goto("about:blank")
