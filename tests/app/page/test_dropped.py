"""Videos that are dropped on the start page."""

import os
import shutil
import threading

import pytest
from playwright.sync_api import expect

from referee.app.page.start import dropped
from referee.app.report.reviewing import Review
from referee.games.history.keeping import Added
from tests.support.films import chart_video
from tests.support.start_page import ask, press

pytestmark = pytest.mark.slow


def test_a_dropped_video_gets_its_report_and_leaves_no_copy(tab, address, short_video, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    video = shutil.copy(short_video, tmp_path)
    os.utime(video, (1_700_000_000,) * 2)
    (notes := tmp_path / "A&amp;B.pdf").write_bytes(b"%PDF-1.7")
    press(tab, "Referee a video")
    tab.set_input_files("#file", [notes, video])
    expect(tab.locator("#problem")).to_contain_text("A&amp;B.pdf is not a video")
    with tab.expect_popup(timeout=120_000) as report:
        tab.get_by_text("Open the report").click(timeout=120_000)
    expect(report.value.locator("body")).to_contain_text("Player B takes back")
    assert ask(address, "history.json")["games"][0]["date"].startswith("2023-11-1")
    assert not list(scratch.iterdir())

    press(tab, "Back")
    press(tab, "Referee a video")
    expect(tab.locator("#problem")).to_be_hidden()
    monkeypatch.setattr(dropped, "LARGEST_VIDEO_BYTES", 1000)
    tab.set_input_files("#file", video)
    expect(tab.locator("#problem")).to_contain_text("too large")


def test_in_two_tabs_videos_take_turns_and_each_has_its_own_report(tab, browser, address, tmp_path, monkeypatch):
    may_end = threading.Event()

    def judge(_, on_second):
        while not may_end.wait(0.05):
            on_second(0)

    monkeypatch.setattr(Review, "judge", judge)
    monkeypatch.setattr(dropped, "add_games", lambda sitting, _: Added([sitting.header["source"]]))
    with browser.new_page() as other:
        for page, names in ((tab, ["one.mp4"]), (other, ["two.mp4", "three.mp4"])):
            page.goto(address + "#video")
            page.set_input_files("#file", [chart_video(tmp_path, name, count=2) for name in names])
            expect(page.locator("#videos")).to_contain_text("Refereeing one.mp4")
        expect(other.locator("#videos")).to_contain_text("three.mp4 waits its turn")
        press(tab, "Back")
        press(tab, "Quit")
        expect(tab.locator("#question")).to_contain_text("A video is being refereed")
        press(tab, "Cancel")
        press(tab, "Referee a video")
        press(tab, "Stop")
        expect(tab.locator("#videos span")).to_have_text("Refereeing two.mp4…")
        may_end.set()
        for page, name in ((tab, "two.mp4"), (tab, "three.mp4"), (other, "two.mp4")):
            expect(page.locator("#videos li", has_text=name).get_by_role("link")).to_have_attribute(
                "href", f"history-report?id={name}"
            )
