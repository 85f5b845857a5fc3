import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

from datasets.simulator import CALM, Camera, film, play_game, write_video
from referee.learning.art import drawn_art
from referee.rules import Rules
from tests.support.cameras import Webcams
from tests.support.live_page import NAMES, game_at_the_table
from tests.support.start_page import start_page

PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def short_game():
    """A deal, two spit cards, a legal play and then an illegal one, which is taken back."""
    game = play_game(16, style=replace(CALM, illegal=0.35, left=0, overlooks=0, hovering=0), max_deals=1)
    taken_back_s = next(record["t"] for record in game.truth if record["type"] == "take_back")
    truth = [record for record in game.truth if record["t"] <= taken_back_s]
    assert [record["type"] for record in truth] == ["deal", "spit", "spit", "play", "illegal_play", "take_back"]
    return replace(game, duration_s=taken_back_s + 0.7, truth=truth)


@pytest.fixture(scope="session")
def short_video(short_game, tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "Zoë & Al.mp4"
    write_video(film(short_game, drawn_art(3, decks=1, surfaces=1, hands=2), 3, Camera(fps=15, noise=1)), path)
    return path


@pytest.fixture(scope="session")
def names():
    return {"A": '<b>Zoë</b> "O\'Neil"', "B": "</script><i>{{7*7}}"}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Where none is on the PATH, as on macOS and Windows, Playwright finds the installed Chrome.
        yield playwright.chromium.launch(executable_path=chromium, channel=None if chromium else "chrome")


@pytest.fixture
def tab(browser):
    """Fails the test if the console shows an error, or the page asks any other machine for anything."""
    tab, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    tab.set_default_timeout(PATIENCE_MS)

    def hear(message):
        # A tab finds out that the referee has stopped by asking, and Chromium reports each try.
        has_stopped = "/proof?" in message.location["url"] or "net::ERR_CONNECTION_" in message.text
        if message.type == "error" and not has_stopped:
            faults.append(message.text)

    tab.on("console", hear)
    tab.on("pageerror", lambda error: faults.append(str(error)))
    own = ("http://127.0.0.1:", "file:", "blob:", "data:")
    tab.on("request", lambda request: None if request.url.startswith(own) else faults.append(request.url))
    yield tab
    tab.close()
    assert faults == []


@pytest.fixture(scope="session")
def serve():
    """Runs a command that has a page, and yields the process and the page's address."""

    @contextmanager
    def serve(*arguments):
        command = [sys.executable, "-m", "referee", *map(str, arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace") as process:
            try:
                found = (re.search(r"http://127\.0\.0\.1:\d+/\w+/", line) for line in process.stdout)
                yield process, next(filter(None, found))[0]
            finally:
                process.kill()

    return serve


@pytest.fixture(scope="module")
def sideways(short_video, tmp_path_factory):
    """Both rows are dealt, and run up and down the picture."""
    log = tmp_path_factory.mktemp("log") / "log.jsonl"
    with game_at_the_table(short_video, NAMES, log, 1, turn=lambda image: cv2.rotate(image, 0)) as table:
        yield table


@pytest.fixture
def table(sideways, tab):
    """The tab shows a standard game that is ready to start."""
    game = sideways.game
    game.configure(replace(game.status().setup, rules=Rules(), kept_rules=(), calls_off=())).result()
    tab.goto(sideways.address)
    expect(tab.locator("#phase")).to_have_text("Ready")
    return sideways


@pytest.fixture
def webcams(monkeypatch):
    monkeypatch.setattr("referee.app.page.start.previews._LOOK_EVERY_S", 0.2)
    monkeypatch.setattr("referee.app.live.watch._WARM_UP_S", 0)
    return Webcams(monkeypatch)


@pytest.fixture
def address(webcams, monkeypatch, tab):
    """The tab shows the start page."""
    with start_page(monkeypatch) as address:
        tab.goto(address)
        yield address
        tab.goto("about:blank")
