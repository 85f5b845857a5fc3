"""The whole way from the QR code to the calls, with Chromium's fake camera for the phone's."""

import socket
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.phone import fake_phone
from referee import Frame, Referee, call_for, open_video, read_log
from referee.app.live.watch import LOST
from referee.sources.phone import Phone
from tests.support.cameras import Webcams, wait_until
from tests.support.films import chart
from tests.support.live_page import AS_SAFARI_KEEPS_AWAKE
from tests.support.start_page import ask, press, start_page

pytestmark = pytest.mark.slow

FPS = 15


def calls_of(events):
    return [call.text for event in events if event.type != "notice" and (call := call_for(event))]


def play_through_the_phone(tab, browser, film, slowness, monkeypatch):
    """In slow motion the frames' times are scaled back, so the referee sees the same game."""
    frames_of = Phone.__iter__
    with (
        monkeypatch.context() as patch,
        fake_phone(browser.browser_type, film, FPS // slowness) as phone,
        start_page(patch) as address,
    ):
        patch.setattr(Phone, "__iter__", lambda self: (Frame(f.t / slowness, f.image) for f in frames_of(self)))
        tab.goto(address + "#phone")
        code = cv2.imdecode(np.frombuffer(tab.locator("#code[src]").screenshot(), np.uint8), cv2.IMREAD_COLOR)
        link = cv2.QRCodeDetector().detectAndDecode(code)[0]
        assert link.startswith("https://127.0.0.1:")
        phone.goto(link)
        expect(tab.locator("#source")).to_contain_text("the phone")
        tab.goto("about:blank")
        expect(phone.locator("h2")).to_have_text("The table is in view")
        wait_until(lambda: ask(address, "table/state")["t"] > len(film) / FPS - 2, 120, step_s=0.2)
        ask(address, "leave", {})
        wait_until(lambda: not ask(address, "state")["is_busy"])
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", urlsplit(link).port))


def test_a_game_through_the_phone_gets_the_calls_of_review(tab, browser, short_video, home, monkeypatch):
    with open_video(short_video) as video:
        watched = list(Referee().watch(video))
    reviewed = calls_of(event for _, events in watched for event in events)
    assert reviewed[-1].startswith("Take back the ")
    pictures = [frame.image for frame, _ in watched]
    film = [pictures[0]] * FPS + pictures + [pictures[-1]] * 2 * FPS
    Webcams(monkeypatch)

    # A fake camera cannot wait. Where the referee says that this machine lost frames, it is filmed in slow motion.
    for slowness in (1, 5):
        play_through_the_phone(tab, browser, film, slowness, monkeypatch)
        events = read_log(max(home.glob("games/*.events.jsonl")))[1]
        if calls_of(events) == reviewed or not any(event.reason == "missed" for event in events):
            break
    assert calls_of(events) == reviewed


def test_the_phone_comes_back_from_a_dropped_wifi_a_lock_a_reload_and_a_closed_tab_until_finish(
    tab, browser, monkeypatch
):
    def trouble():
        return ask(address, "table/state").get("trouble", "no game")

    Webcams(monkeypatch)
    monkeypatch.setattr("referee.app.live.watch._WARM_UP_S", 0)
    monkeypatch.setattr("referee.app.live.watch.BLIND_S", 0.5)
    with fake_phone(browser.browser_type, map(chart, range(40)), FPS) as phone, start_page(monkeypatch) as address:
        ask(address, "phone", {})
        wait_until(lambda: "phone" in ask(address, "state?screen=phone"))
        link = ask(address, "state?screen=phone")["phone"]["link"]
        phone.goto(link)
        wait_until(lambda: trouble() is None and ask(address, "table/state")["fps"])

        phone.context.set_offline(True)
        expect(phone.locator("h2")).to_have_text("The computer is not answering")
        wait_until(lambda: trouble() == LOST)
        phone.context.set_offline(False)
        expect(phone.locator("h2")).to_have_text("I cannot see the table yet")
        wait_until(lambda: trouble() is None)

        phone.evaluate("video.srcObject.getVideoTracks()[0].stop()")
        wait_until(lambda: trouble() == LOST)
        phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        wait_until(lambda: trouble() is None)

        phone.reload()
        expect(phone.locator("h2")).to_have_text("I cannot see the table yet")
        assert phone.goto(link).status == 403

        tab.goto(address + "table/")
        run = ask(address, "table/state")["run"]
        press(tab, "New code for the phone")
        phone.add_init_script(AS_SAFARI_KEEPS_AWAKE)
        phone.goto(tab.locator("#code-dialog[open] code").text_content())
        expect(tab.locator("#code-dialog")).to_be_hidden()
        assert (trouble(), ask(address, "table/state")["run"]) == (None, run)
        press(phone, "Keep the screen on")
        expect(phone.locator("#awake")).to_be_hidden()

        press(tab, "Finish")
        tab.click("#question .primary")
        expect(phone.locator("h2")).to_have_text("The game is over")
        assert phone.evaluate("[isFilming(), wakeLock.released]") == [False, True]
        expect(tab.get_by_text("Thanks for playing")).to_be_visible()
        tab.goto("about:blank")
