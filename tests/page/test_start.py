"""From the start page to a game and back, with no terminal."""

import os
import shutil
import signal
import socket
import sys
from itertools import count, islice
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from referee.live import checkup
from referee.page.start import dropped
from referee.settings import load_settings
from referee.source import open_video
from tests.support.cameras import PASSWORD, Scene, StreamServer, Webcams, wait_until
from tests.support.start_page import ask, start_page

pytestmark = pytest.mark.slow


@pytest.fixture
def webcams(monkeypatch):
    monkeypatch.setattr("referee.page.start.previews._LOOK_EVERY_S", 0.2)
    monkeypatch.setattr("referee.live.watch._WARM_UP_S", 0)
    return Webcams(monkeypatch)


@pytest.fixture
def address(webcams, monkeypatch, tab):
    with start_page(monkeypatch) as address:
        tab.goto(address)
        yield address
        tab.goto("about:blank")


def press(tab, name):
    tab.get_by_role("link", name=name).or_(tab.get_by_role("button", name=name)).first.click()


def test_with_no_camera_then_a_dead_one_then_a_good_one_a_game_is_recorded_and_played_again(tab, address, webcams):
    press(tab, "Play")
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
    tab.click("#finish-dialog .primary")
    expect(tab.get_by_text("Thanks for playing")).to_be_visible()
    wait_until(lambda: not ask(address, "state")["is_busy"])
    assert not any(capture.open for capture in webcams.captures)
    press(tab, "Recordings")
    with tab.expect_download() as download:
        press(tab, "Put a copy in Downloads")
    with open_video(download.value.path()) as video:
        assert next(iter(video)).image.shape == (128, 192, 3)

    tab.go_back()
    press(tab, "Play again")
    tab.click("#cameras li:has-text('Desk Cam') .primary")
    expect(tab.locator("#source")).to_contain_text("Desk Cam")
    webcams.plugged[1][1].fault = "unplugged"
    press(tab, "Choose another camera")
    expect(tab.locator("#no-camera")).to_contain_text("No camera gives a picture")


def test_the_demo_ends_on_its_last_call_and_an_invitation(tab, address, short_video, monkeypatch):
    def film():
        with open_video(short_video) as video:
            dealt = next(islice(video, 15, None)).image
        for step in count():
            yield step / 15, dealt
            wait_until(lambda t=step / 15: ask(address, "table/state")["t"] > t - 0.3)  # never outrun the engine
            if ask(address, "table/state")["table"]["phase"] != "searching":
                return

    monkeypatch.setattr("referee.simulator.demo_film", film)
    press(tab, "Watch the demo")
    expect(tab.locator("#phase")).to_have_text("That was the demo")
    expect(tab.locator("#call")).not_to_contain_text("stopped")
    press(tab, "Now play your own game")
    expect(tab.get_by_text("Set up the table")).to_be_visible()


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


def test_a_dropped_video_gets_its_report_and_leaves_no_copy(tab, address, short_video, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    press(tab, "Referee a video")
    tab.set_input_files("#file", {"name": "<i>notes.mp4", "mimeType": "video/mp4", "buffer": b"no video"})
    expect(tab.locator("#problem")).to_contain_text("<i>notes.mp4 is not a video")

    video = shutil.copy(short_video, tmp_path)
    os.utime(video, (1_700_000_000,) * 2)
    tab.set_input_files("#file", video)
    with tab.expect_popup(timeout=120_000) as report:
        tab.get_by_text("Open the report").click(timeout=120_000)
    expect(report.value.locator("body")).to_contain_text("Player B takes back")
    assert ask(address, "history.json")["games"][0]["date"].startswith("2023-11-1")
    assert not list(scratch.iterdir())

    press(tab, "Another video")
    monkeypatch.setattr(dropped, "LARGEST_VIDEO_BYTES", 1000)
    tab.set_input_files("#file", video)
    expect(tab.locator("#problem")).to_contain_text("too large")


def test_the_checks_are_shown(tab, address, monkeypatch):
    monkeypatch.setattr(checkup, "_sound", lambda *_: ())
    press(tab, "Check camera and sound")
    expect(tab.locator("#findings [data-tone=go]")).to_contain_text("They load")
    expect(tab.locator("#findings [data-tone=fault]")).to_contain_text("choose a phone")


def test_the_phone_is_listened_for_only_while_its_code_is_shown(tab, address):
    assert "phone" not in ask(address, "state?screen=phone")
    tab.goto(address + "#phone")
    expect(tab.locator("#code")).to_be_visible()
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
