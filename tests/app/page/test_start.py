"""From the start page to a game and back, with no terminal."""

import re
import signal
import socket
import sys
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from referee.app.live import checkup
from referee.app.settings import load_settings, settings_path
from referee.engine import Referee
from referee.games.events.event import Event
from referee.sources import Film, open_video
from tests.support.cameras import PASSWORD, Scene, StreamServer, wait_until
from tests.support.films import chart
from tests.support.start_page import ask, press

pytestmark = pytest.mark.slow


def test_with_no_camera_then_a_dead_one_then_a_good_one_a_game_is_recorded_and_played_again(tab, address, webcams):
    press(tab, "Play")
    press(tab, "Next: set up the table")
    expect(tab.get_by_text("Deal both rows")).to_be_visible()
    press(tab, "Next: choose the camera")
    expect(tab.locator("#no-camera")).to_contain_text("This computer has no camera")
    expect(tab.locator(".primary:visible")).to_have_text("Use a phone")

    dead = Scene()
    dead.fault = "unplugged"
    webcams.plugged += [("<b>Dead</b> Cam", dead), ("Desk Cam", Scene())]
    expect(tab.locator("#cameras .error").first).to_contain_text("(<b>Dead</b> Cam) gives no picture")
    expect(tab.locator("#cameras li:has(.primary) h2")).to_have_text("Desk Cam")
    tab.check("#record")
    wait_until(lambda: load_settings().record)
    tab.click("#cameras .primary")
    expect(tab.locator("#recording")).to_be_visible()
    expect(tab.locator("#advice")).to_contain_text("I cannot see any cards")
    assert sum(capture.open for capture in webcams.captures) == 1
    assert load_settings().camera == "Desk Cam"

    press(tab, "Finish")
    tab.click("#question .primary")
    expect(tab.get_by_text("Thanks for playing")).to_be_visible()
    wait_until(lambda: not ask(address, "state")["is_busy"])
    assert not any(capture.open for capture in webcams.captures)
    tab.goto(address + "history")
    expect(tab.locator("#games b")).to_have_text("A recording with no game")
    press(tab, "Watch")
    with tab.expect_download() as download:
        press(tab, "Put a copy in Downloads")
    with open_video(download.value.path()) as video:
        assert next(iter(video)).image.shape == (128, 192, 3)

    tab.go_back()
    press(tab, "Play again")
    press(tab, "Next: set up the table")
    press(tab, "Next: choose the camera")
    tab.click("#cameras li:has-text('Desk Cam') .primary")
    expect(tab.locator("#source")).to_contain_text("Desk Cam")
    webcams.plugged[1][1].fault = "unplugged"
    press(tab, "Choose another camera")
    expect(tab.locator("#no-camera")).to_contain_text("No camera gives a picture")


def test_on_a_busy_computer_the_demo_skips_nothing_and_ends_on_its_winner(tab, address, monkeypatch, capsys):
    times, judged, update, is_watched = [step / 30 for step in range(75)], [], Referee.update, threading.Event()
    filmed = []

    def pictures():
        for t in times:
            filmed.append(t)
            yield t, chart()

    def slowly(referee, frame):
        judged.append(frame.t)
        if len(judged) == 10:
            is_watched.wait(60)
            wait_until(lambda: len(filmed) > len(judged) + 3)
        return update(referee, frame)

    def ending(_):
        end = [Event("deal_end", 2, 2, "B", reason="two_piles"), Event("counts", 2, 2, cards={"A": 30, "B": 22})]
        return [Event("play", 2, 2, "B", pile="left"), *end]

    monkeypatch.setattr("referee.sources.open_video", lambda _: Film("charts", pictures()))
    monkeypatch.setattr("referee.app.live.feed._BACKLOG_S", 0.0)  # a video would now drop any frame that waits
    monkeypatch.setattr(Referee, "update", slowly)
    monkeypatch.setattr(Referee, "finish", ending)
    monkeypatch.setattr("referee.cli.table_side.nothing_refereed", lambda *_: None)
    press(tab, "Watch the demo")
    expect(tab.locator("#call")).to_have_text("Watch me referee a deal")
    assert not re.search("Deal |and deal", tab.locator("main").inner_text())
    is_watched.set()
    expect(tab.locator("#phase")).to_have_text("That was the demo")
    expect(tab.locator("#call")).to_have_text("Player B wins the deal.")
    assert judged == times
    press(tab, "Now play your own game")
    expect(tab.get_by_role("heading", name="Who is playing?")).to_be_visible()
    wait_until(lambda: not ask(address, "state")["is_busy"])
    assert capsys.readouterr().out.endswith("Player B wins the deal.\n")


def test_during_a_game_the_camera_is_not_checked_and_nothing_ends_it_unasked(tab, address, webcams):
    webcams.plugged.append(("Desk Cam", Scene()))
    ask(address, "camera", {"number": 0})
    press(tab, "Back to the game")
    expect(tab.locator("#source")).to_contain_text("Desk Cam")
    tab.go_back()
    press(tab, "Check camera and sound")
    expect(tab.locator("#problem")).to_contain_text("A game is using the camera")
    press(tab, "Quit")
    expect(tab.locator("#question")).to_contain_text("The game that is on will end")
    press(tab, "Cancel")
    assert ask(address, "state")["has_game"]
    press(tab, "Quit")
    tab.click("#question .primary")
    expect(tab.get_by_text("Spit Referee is closed")).to_be_visible()
    wait_until(lambda: not any(capture.open for capture in webcams.captures))


def test_damaged_settings_are_reset_from_the_page(tab, address):
    settings_path().write_text("[settings]\nrecord = <b>perhaps\n")
    press(tab, "Play")
    expect(tab.locator("#damaged")).to_contain_text("key 'record'")
    press(tab, "Reset the settings")
    expect(tab.locator("#damaged")).to_be_hidden()
    tab.get_by_label("Bottom or left").fill("Zoë")
    press(tab, "Next: set up the table")
    expect(tab.get_by_role("heading", name="Set up the table")).to_be_visible()
    assert load_settings().names == {"A": "Zoë", "B": "Player B"}


def test_a_stream_is_chosen_by_its_address_and_a_file_is_not(tab, address, short_video):
    tab.goto(address + "#camera")
    tab.click("summary:visible")
    for wrong in (str(short_video), short_video.as_uri(), "concat:a|b"):
        assert "starts with http" in ask(address, "stream", {"address": wrong})["error"]
    with StreamServer(Scene()) as server:
        tab.fill("#stream input", server.url(password="wrong"))
        press(tab, "Use this stream")
        expect(tab.locator("#problem")).to_contain_text("Cannot open the stream")
        tab.fill("#stream input", f" {server.url()} ")
        press(tab, "Use this stream")
        expect(tab.locator("#source")).to_contain_text(f"127.0.0.1:{server.server_port}")
        assert PASSWORD not in tab.content()


def test_the_checks_are_shown(tab, address, monkeypatch):
    monkeypatch.setattr(checkup, "_sound", lambda *_: ())
    press(tab, "Check camera and sound")
    expect(tab.locator("#findings [data-tone=go]")).to_contain_text("ready to read cards")
    expect(tab.locator("#findings [data-tone=fault]")).to_contain_text("choose a phone")


def test_the_phone_is_listened_for_only_while_its_code_is_shown(tab, address):
    assert "phone" not in ask(address, "state?screen=phone")
    tab.goto(address + "#camera")
    expect(tab.locator("#phone-choice")).to_contain_text("choose Allow")
    press(tab, "Use a phone")
    expect(tab.locator("#code")).to_be_visible()
    expect(tab.get_by_text("whether Python may use the network").last).to_be_in_viewport()
    tab.get_by_text("I chose Cancel").click()
    expect(tab.get_by_text("Inbound Rules")).to_be_visible()
    port = urlsplit(tab.text_content("#link")).port
    socket.create_connection(("127.0.0.1", port)).close()
    press(tab, "Back")
    wait_until(lambda: not (state := ask(address, "state?screen=phone"))["is_busy"] and "phone" not in state)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_the_bare_command_opens_the_page_and_quits_from_it(tab, serve):
    with serve() as (process, address):
        tab.goto(address)
        press(tab, "Quit")
        expect(tab.get_by_text("Spit Referee is closed")).to_be_visible()
        assert process.wait(60) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_in_a_game_ends_the_program_too(serve):
    with StreamServer(Scene()) as server, serve("--mute") as (process, address):
        ask(address, "stream", {"address": server.url()})
        wait_until(lambda: ask(address, "table/state").get("fps"))
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
