"""Three players take turns, from the start page to the history."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from referee.app.live import LiveGame
from referee.app.live.pace import Pace
from referee.app.settings import load_settings
from referee.app.voice import Voice
from referee.engine import Referee
from referee.sources import open_video
from tests.support.cameras import Scene, wait_until
from tests.support.live_page import happen
from tests.support.logs import short_match, write_log
from tests.support.start_page import press

pytestmark = pytest.mark.slow

CY = "<b>Cy</b>"


@pytest.fixture
def table(webcams, short_video, monkeypatch):
    """A camera over two dealt rows, where a game is won by saying so."""
    with open_video(short_video) as video:
        dealt = next(islice(video, 15, None)).image
    table = SimpleNamespace(scene=Scene(lambda number: dealt ^ number % 2), said=[], won={})
    webcams.plugged.append(("Desk Cam", table.scene))
    run, view, new_game = LiveGame.run, Referee.game, Referee.new_game
    monkeypatch.setattr(LiveGame, "run", lambda game: setattr(table, "game", game) or run(game))
    monkeypatch.setattr(Voice, "say", lambda _, *calls: table.said.extend(call.text for call in calls))
    monkeypatch.setattr(Referee, "game", lambda referee: replace(view(referee), **table.won))
    monkeypatch.setattr(Referee, "new_game", lambda referee: table.won.clear() or new_game(referee))
    # On a busy test machine, the notice that says so would come between the words that the test listens for.
    monkeypatch.setattr(Pace, "trouble", property(lambda _: None, lambda *_: None), raising=False)
    return table


def win(tab, table, player):
    expect(tab.locator("#phase")).to_have_text("Ready")
    spat_t = happen(table, "spit", player=player, pile="left").t
    wait_until(lambda: table.game.status().t > spat_t + 2.5)  # the history dates a game to the second
    table.won.update(phase="over", winner=player)
    happen(table, "game_end", player=player)


def test_players_are_picked_the_winner_stays_on_and_each_game_has_its_score_and_recording(tab, table, address, home):
    now = datetime.now()
    write_log(home / "games/1.events.jsonl", short_match(), a="Di", b="Bo", date=now - timedelta(days=1))
    write_log(home / "games/2.events.jsonl", short_match(), a=CY, b="Ann", date=now - timedelta(hours=1))
    press(tab, "Play")
    expect(tab.locator(".seat-A button")).to_have_text([CY, "Ann", "Bo", "Di"])
    for seat, name in (("A", "Bo"), ("B", "Ann"), ("B", "Bo")):
        tab.click(f".seat-{seat} button:text-is('{name}')")
    press(tab, "Next: set up the table")
    press(tab, "Next: choose the camera")
    tab.check("#record")
    wait_until(lambda: load_settings().record)
    tab.click("#cameras li:has-text('Desk Cam') .primary")
    expect(tab.locator(".seat .name")).to_have_text(["Bo", "Ann"])

    win(tab, table, "B")
    expect(tab.locator("#banner .score")).to_have_text(f"This evening: {CY} 1 · Bo 1 · Ann 0")
    wait_until(lambda: table.said[-2:] == ["Bo wins the game!", f"The score is: {CY}, 1. Bo, 1. Ann, 0."])
    tab.locator("#report").get_by_role("button", name="Winner stays on").click()
    expect(tab.locator("#players-title")).to_have_text("Who plays Bo?")
    press(tab, "Start the next game")
    expect(tab.locator(".seat .name")).to_have_text(["Bo", CY])

    win(tab, table, "A")
    expect(tab.locator("#banner .score")).to_have_text(f"This evening: {CY} 2 · Bo 1 · Ann 0")
    press(tab, "Play again")
    press(tab, "Swap names")
    expect(tab.locator(".seat .name")).to_have_text([CY, "Bo"])
    happen(table, "spit", player="A", pile="left")
    table.scene.fault = "unplugged"
    press(tab, "Choose another camera")
    expect(tab.locator("#question h2")).to_have_text("End this game?")
    press(tab, "Cancel")
    table.scene.fault = None
    table.won.update(phase="over")
    press(tab, "Other players")
    tab.locator("#players-dialog").get_by_label("Top or right").fill("Ed")
    tab.keyboard.press("Enter")
    expect(tab.locator(".seat .name")).to_have_text(["Ed", "Bo"])
    wait_until(lambda: load_settings().names == {"A": "Bo", "B": "Ed"})
    press(tab, "Finish")
    tab.click("#question .primary")
    expect(tab.get_by_text("Thanks for playing")).to_be_visible()

    tab.goto(address + "history")
    first, second = (tab.locator("#games li", has_text=words) for words in ("Bo beat Ann", f"{CY} beat Bo"))
    recorded = sorted(home.glob("games/*.mp4"))
    first.get_by_role("button", name="Watch", exact=True).click()
    expect(tab.locator("#video-dialog video")).to_have_js_property("videoWidth", 1280)
    press(tab, "Delete the recording")
    press(tab, "Delete it")
    expect(first.get_by_role("button", name="Watch")).to_have_count(0)
    second.get_by_role("button", name="Delete").click()
    expect(tab.locator("#question")).to_contain_text("its recording")
    press(tab, "Delete it")
    expect(second).to_have_count(0)
    assert sorted(home.glob("games/*.mp4")) == recorded[2:]
