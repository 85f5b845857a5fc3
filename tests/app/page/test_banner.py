"""What the page at the table says, and that it stays in sight. In Chromium, against the real engine."""

import re

import pytest
from playwright.sync_api import expect

from referee.app.live.old_deal import DEALT_FOR_OTHER_RULES
from referee.engine import Referee
from referee.rules import HOUSE_RULES, Card
from tests.support.cameras import wait_until
from tests.support.live_page import (
    AS_SAFARI_KEEPS_AWAKE,
    NAMES,
    believe,
    game_at_the_table,
    happen,
    logged,
    save_set_up,
)

pytestmark = pytest.mark.slow

NINE_ON_FIVE = {"player": "A", "card": Card.parse("9H"), "on": Card.parse("5C"), "pile": "left", "reason": "rank"}


@pytest.fixture(autouse=True)
def _spit_is_not_repeated(monkeypatch):
    """Nobody spits in this film, and the next "Spit!" would take the place of the words that a test looks for."""
    update = Referee.update
    monkeypatch.setattr(Referee, "update", lambda *given: [e for e in update(*given) if e.type != "spit_again"])


def test_nobody_can_move_is_shown_only_from_the_call_to_the_first_spit_card(tab, table, monkeypatch):
    believe(monkeypatch, phase="stalled")  # as it is between the two opening spit cards
    expect(tab.locator("#phase")).to_have_text("In play")
    happen(table, "stall")
    expect(tab.locator("#phase")).to_have_text("Nobody can move")
    happen(table, "spit", player="A", pile="right")
    expect(tab.locator("#phase")).to_have_text("In play")
    expect(tab.locator("#call")).to_have_text("In play")

    save_set_up(tab, untick=["When nobody can move"])
    happen(table, "stall")
    happen(table, "overlooked")
    expect(tab.locator("#call")).to_contain_text("There is a move")
    assert tab.text_content("#phase") == "In play"


def test_a_hold_takes_the_order_to_spit_out_of_the_banner(tab, table):
    happen(table, "spit_again", reason="released")
    for words in ("Ready... Spit!", "Start on hold"):
        expect(tab.locator("#call")).to_have_text(words)
        tab.keyboard.press("h")
    expect(tab.locator("#call")).to_have_text("Ready... Spit!")


def test_an_illegal_play_shows_why_and_a_buried_one_is_listed_with_no_order(tab, table):
    latest, why = tab.locator("#calls li").first, re.compile("9♥.does not go on5♣")
    happen(table, "illegal_play", **NINE_ON_FIVE)
    expect(tab.locator("#why")).to_have_text(why)
    expect(latest.locator(".why")).to_have_text(why)
    happen(table, "play_on", player="A", card=NINE_ON_FIVE["card"])
    expect(tab.locator("#call")).to_have_text("Play on.")
    expect(tab.locator("#why")).to_be_hidden()

    happen(table, "illegal_play", **NINE_ON_FIVE | {"player": "B"}, buried=True)
    expect(latest).to_contain_text(re.compile("Illegal play.*Bo plays 9♥. on 5♣.. It is played on, so it stands"))
    assert tab.text_content("#call") == "Play on."
    latest.click()
    expect(tab.locator("#replay video")).to_be_visible()
    tab.get_by_role("button", name="Overrule", exact=True).click()
    expect(latest).to_contain_text("Overruled")


def test_after_an_old_replay_a_new_call_is_in_sight(tab, table):
    for _ in range(12):
        happen(table, "slap")
    happen(table, "overlooked")
    expect(tab.locator("#calls li").first).to_contain_text("Overlooked")
    tab.locator("#calls li").last.click()
    tab.keyboard.press("Escape")
    happen(table, "foul", player="A", reason="two_cards")
    expect(tab.locator("#calls li", has_text="Foul").first).to_be_in_viewport(ratio=0.9)


def test_a_double_click_starts_one_game_and_two_presses_undo_each_other(tab, table):
    before = len(logged(table, "correction"))
    tab.keyboard.press("n")
    tab.get_by_role("button", name="Start a new game").dblclick()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    assert len(logged(table, "correction")) == before + 1

    answered = []
    tab.on("response", lambda response: answered.extend([response] * response.url.endswith("/mute")))
    tab.keyboard.type("mm")
    wait_until(lambda: tab.evaluate("1") and len(answered) == 2)
    assert table.game.status().muted


@pytest.mark.parametrize(("width", "height"), [(1366, 657), (1536, 730)])
def test_advice_and_the_set_ups_refusals_are_in_sight_on_a_small_laptop(tab, table, width, height):
    tab.set_viewport_size({"width": width, "height": height})
    happen(table, "resync", reason="camera_moved")
    expect(tab.locator("#advice li", has_text="Center Stage")).to_be_in_viewport(ratio=1)

    tab.keyboard.press("s")
    tab.get_by_label("Top or right").fill("ann")
    tab.keyboard.press("Enter")
    refusal = tab.locator("#set-up-dialog .error")
    expect(refusal).to_contain_text("different names")
    assert refusal.evaluate("""words => {
        const { left, top, bottom } = words.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => document.elementFromPoint(left + 2, y) === words);
    }""")


def test_where_the_screen_stays_on_only_after_a_click_one_is_asked_for(tab, table):
    tab.add_init_script(AS_SAFARI_KEEPS_AWAKE)
    tab.reload()
    tab.get_by_role("button", name="Keep the screen on").click()
    expect(tab.locator("#awake")).to_be_hidden()
    assert tab.evaluate("wakeLock.released") is False


def test_four_piles_ticked_in_a_deal_of_five_is_told_at_once_and_nothing_is_called(tab, short_game, short_video, home):
    with game_at_the_table(short_video, NAMES, home / "log", short_game.duration_s) as table:
        wait_until(lambda: table.game.status().game.phase == "playing")
        table.game.toggle_pause().result()
        tab.goto(table.address)
        save_set_up(tab, tick=[HOUSE_RULES["four-piles"].summary])
        tab.keyboard.press("p")
        expect(tab.locator("#call")).to_have_text(DEALT_FOR_OTHER_RULES)
        wait_until(lambda: table.game.status().t > short_game.duration_s + 1)
        assert table.logged()[-1].text == DEALT_FOR_OTHER_RULES

        tab.get_by_role("button", name="Play with: Five stock piles").click()
        expect(tab.locator("#diagram .row.A .face").first).to_be_visible()
        tab.goto("about:blank")
