"""The page at the table, in Chromium, against the real engine."""

import http.client
import json
import mimetypes
import queue
import re
import socket
import sys
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from referee.app.live.pace import TOO_BUSY, Pace
from referee.app.page.host import hosting
from referee.app.settings import Settings, load_settings, save_settings, settings_path
from referee.cli.browser import announce
from referee.common.errors import RefereeError
from referee.engine import Referee
from referee.games.events.event import Event
from referee.rules import Rules
from tests.support.cameras import wait_until
from tests.support.live_page import game_at_the_table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def dealt(short_video, names, tmp_path_factory):
    """Both rows are dealt, and nobody has spat."""
    with game_at_the_table(short_video, names, tmp_path_factory.mktemp("log") / "log.jsonl", 1) as table:
        yield table


def test_a_call_appears_is_replayed_and_is_overruled(tab, short_game, short_video, names, tmp_path):
    illegal = next(record for record in short_game.truth if record["type"] == "illegal_play")
    with game_at_the_table(short_video, names, tmp_path / "log.jsonl", short_game.duration_s) as table:
        # A tab that has stopped reading is open all along.
        stuck = socket.create_connection(("127.0.0.1", table.door.port))
        stuck.sendall(
            f"GET /{table.door.key}/picture.jpg HTTP/1.1\r\nHost: 127.0.0.1:{table.door.port}\r\n\r\n".encode() * 300
        )
        tab.goto(table.address)
        call = tab.locator("#calls li", has_text="Illegal play")
        expect(call).to_contain_text(names[illegal["player"]])
        expect(tab.locator("#call")).to_contain_text(names[illegal["player"]])
        expect(tab.locator(".seat.A .name")).to_have_text(names["A"])
        assert tab.locator("#diagram b, #call b, #call i, #calls i").count() == 0

        call.click()
        video = tab.locator("#replay video")
        expect(video).to_have_js_property("videoWidth", 854)
        expect(video).to_have_js_property("playbackRate", 0.25)
        expect(tab.locator("#replay output")).not_to_contain_text("Frame 1 of")
        tab.get_by_label("Go to the moment").click()
        frame = int(tab.get_by_label("Frame", exact=True).input_value())
        tab.keyboard.press("ArrowRight")
        expect(tab.get_by_label("Frame", exact=True)).to_have_value(str(frame + 1))
        expect(video).to_have_js_property("paused", True)

        tab.get_by_role("button", name="Overrule").click()
        expect(tab.locator("#calls li.overruled")).to_contain_text("Overruled")
        expect(tab.locator("dialog[open]")).to_have_count(0)

        pile = tab.locator(".piles .card").first
        pile.click()
        shown = tab.locator("#deck [aria-current=true]").get_attribute("aria-label")
        with tab.expect_request("**/card") as sent:
            tab.locator("#deck").get_by_label("queen of hearts").click()
        assert sent.value.post_data_json["was"][-1] == shown.split()[-1][0].upper()
        expect(pile).to_have_accessible_name(re.compile("The left spit pile: queen of hearts"))
        expect(tab.locator("dialog[open]")).to_have_count(0)

        overruled, corrected = [event for event in table.logged() if event.type == "correction"]
        assert overruled.overruled == pytest.approx(illegal["t"], abs=0.5)
        assert (corrected.reason, str(corrected.card), corrected.pile) == ("card", "QH", "left")
        stuck.close()
        tab.goto("about:blank")


def test_a_count_is_corrected_and_a_new_game_started_from_the_keyboard(tab, dealt):
    tab.goto(dealt.address)
    expect(tab.locator("#phase")).to_have_text("Ready")
    tab.locator(".seat.A .count").press("Enter")
    tab.keyboard.type("52\n")
    expect(tab.locator("#count-dialog .error")).to_contain_text("holds from")
    tab.locator("#count-dialog input").fill("20")
    tab.keyboard.press("Enter")
    expect(tab.locator(".seat.B .count")).to_have_text("32 cards")
    expect(tab.locator("dialog[open]")).to_have_count(0)

    for key, button in (("p", "#pause"), ("h", "#hold")):
        for pressed in ("true", "false"):
            tab.keyboard.press(key)
            expect(tab.locator(button)).to_have_attribute("aria-pressed", pressed)

    tab.keyboard.press("n")
    tab.keyboard.press("Enter")
    expect(tab.locator(".seat.B .count")).to_have_text("26 cards")
    expect(tab.locator("dialog[open]")).to_have_count(0)
    assert [event.reason for event in dealt.logged() if event.type == "correction"] == ["count", "new_game"]


def test_the_rules_that_would_fit_the_table_are_taken_with_one_press(tab, short_video, names, tmp_path, monkeypatch):
    camera, suggested = Referee.camera, ("four-piles", "stack-ranks")
    monkeypatch.setattr(Referee, "camera", lambda referee: replace(camera(referee), suggested_rules=suggested))
    save_settings(Settings(camera="Lamp"))
    with game_at_the_table(short_video, names, tmp_path / "log.jsonl", 1) as table:
        tab.goto(table.address)
        with tab.expect_response("**/rules"):
            tab.get_by_role("button", name="Play with: Stock piles of 1, 2, 3 and 4 cards; Cards of one rank").click()
        assert table.game.status().setup.rules.names == suggested
        assert load_settings() == Settings(camera="Lamp", rules=Rules.named(suggested))
        tab.goto("about:blank")


def test_too_few_frames_are_told_in_the_banner_but_hide_no_call(tab, short_video, names, tmp_path, monkeypatch):
    monkeypatch.setattr(Pace, "judged", lambda pace, *_: setattr(pace, "trouble", TOO_BUSY))
    with game_at_the_table(short_video, names, tmp_path / "log.jsonl", 1) as table:
        # Or the deal's own call could come just after the slap's, and take its place.
        table.game.submit(lambda referee: referee.hold(True))
        wait_until(lambda: table.game.status().game.phase == "ready")
        tab.goto(table.address)
        expect(tab.locator("#call")).to_have_text(TOO_BUSY)
        table.game.submit(lambda _: [Event("slap", 1, 1)])
        expect(tab.locator("#call")).to_contain_text("Too close to call.")
        tab.goto("about:blank")


def test_the_set_up_is_applied_and_remembered(tab, dealt, names):
    tab.goto(dealt.address)
    tab.get_by_role("button", name="Set-up").click()
    tab.get_by_label("Top or right").fill("Al")
    tab.get_by_label("Stock piles of 1, 2, 3 and 4").check()
    tab.get_by_label("one of 11").check()
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator("#set-up-dialog .error")).to_contain_text("Choose one of them")
    assert not settings_path().exists()

    tab.get_by_label("Stock piles of 1, 2, 3 and 4").uncheck()
    tab.get_by_label("Voice").select_option(index=1)
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.locator(".seat.B .name")).to_have_text("Al")
    saved, setup = load_settings(), dealt.game.status().setup
    assert saved.names == setup.names == {"A": names["A"], "B": "Al"}
    assert saved.rules.names == setup.rules.names == ("eleven-pile",)
    assert saved.voice == setup.voice is not None


@pytest.mark.parametrize("width", [360, 800, 1366])
def test_the_page_fits_the_screen(tab, dealt, width):
    tab.set_viewport_size({"width": width, "height": 700})
    tab.goto(dealt.address)
    expect(tab.locator(".seat.A .count")).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def request(table, path, headers=None, body=None, key=None):
    path = (f"/{table.door.key}" if key is None else key) + path
    with closing(http.client.HTTPConnection(urlsplit(table.address).netloc)) as connection:
        sent = {"Content-Type": "application/json"} | (headers or {})
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), sent)
        response = connection.getresponse()
        return SimpleNamespace(status=response.status, headers=response.headers, body=response.read())


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_other_sites_are_refused(dealt, headers):
    for path in ("/", "/state", "/picture.jpg", "/clip/0", "/set-up", "/static/live.js"):
        assert request(dealt, path, headers).status == 403
    assert request(dealt, "/pause", headers, {"on": True}).status == 403
    assert not dealt.game.status().paused


@pytest.mark.parametrize("key", ["", "/" + "0" * 32, "/%C3%A9"], ids=["none", "wrong", "not ASCII"])
def test_nothing_is_given_without_the_key(dealt, key):
    for path in ("/picture.jpg", "/", "/state", "/clip/0", "/set-up", "/history.json", "/static/live.js"):
        refusal = request(dealt, path, key=key)
        assert refusal.status == 403, path
        assert dealt.door.key.encode() not in refusal.body


@pytest.mark.parametrize("key", ["", "/" + "0" * 32], ids=["none", "wrong"])
def test_no_set_up_is_taken_without_the_key(dealt, key):
    choices = json.loads(request(dealt, "/set-up").body)["chosen"] | {"record": True}
    refusal = request(dealt, "/set-up", body=choices, key=key)
    assert not load_settings().record
    assert (refusal.status, settings_path().exists()) == (403, False)


def test_the_address_that_a_browser_is_started_with_works_once_and_for_this_account(tab, dealt, monkeypatch):
    opened = queue.SimpleQueue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    announce(dealt.door)
    address = opened.get(timeout=60)
    assert dealt.door.key not in address
    if sys.platform == "linux":
        with monkeypatch.context() as as_a_stranger:
            as_a_stranger.setattr("referee.app.page.keys._trusted_users", set)
            assert request(dealt, "/", key=f"/{dealt.door.ticket}").status == 403
    tab.goto(address)
    expect(tab.locator(".seat.A .count")).to_be_visible()
    assert tab.url == dealt.address
    assert request(dealt, "/", key=f"/{dealt.door.ticket}").status == 403


def test_a_bookmark_of_the_bare_port_works_only_in_a_browser_that_was_given_the_key(browser, dealt):
    bare = f"http://127.0.0.1:{dealt.door.port}/"
    with closing(browser.new_page()) as tab:
        tab.goto(bare)
        expect(tab.locator("p")).to_contain_text("Open the whole address")
        tab.goto(dealt.address)
        tab.goto(bare, wait_until="commit")
        expect(tab).to_have_url(dealt.address)


def test_only_a_chosen_port_keeps_its_key_for_the_next_run():
    def door_at(port):
        with hosting(lambda door: SimpleNamespace(run=lambda sockets: None), port) as door:
            return door

    first = door_at(0)
    assert first.key != door_at(first.port).key == door_at(first.port).key != door_at(0).key


def test_only_loopback_is_listened_on():
    listening_on = queue.SimpleQueue()
    server = SimpleNamespace(run=lambda sockets: listening_on.put([each.getsockname() for each in sockets]))
    with hosting(lambda port: server) as door:
        port = door.port
        assert listening_on.get(timeout=60) == [("127.0.0.1", port)]
        with pytest.raises(RefereeError, match=f"Port {port} is taken"), hosting(lambda port: server, port):
            pass


def test_the_page_cannot_be_framed_embedded_or_cached(dealt):
    for path in ("/", "/picture.jpg"):
        headers = request(dealt, path).headers
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert (headers["Cross-Origin-Resource-Policy"], headers["Cache-Control"]) == ("same-origin", "no-store")


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/pause", {"on": True}, {"Content-Type": "text/plain"}, 415),
        ("/pause", {"on": "x" * 30_000}, None, 413),
        ("/pause", [1], None, 400),
        ("/card", {"card": "1X", "pile": "left"}, None, 400),
        ("/card", {"card": "QH", "player": "A"}, None, 400),
        ("/count", {"player": "C", "cards": 3}, None, 400),
    ],
)
def test_malformed_requests_are_refused(dealt, path, body, headers, status):
    assert request(dealt, path, headers, body).status == status


def test_the_page_cannot_make_the_referee_open_a_file(dealt, short_video):
    choices = json.loads(request(dealt, "/set-up").body)["chosen"] | {"camera": str(short_video)}
    assert "camera" in json.loads(request(dealt, "/set-up", body=choices).body)["error"]
    assert dealt.game.status().source_name == "film"


def test_the_page_works_where_the_system_takes_scripts_for_plain_text(tab, short_video, names, tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with game_at_the_table(short_video, names, tmp_path / "log.jsonl", 1) as table:
        tab.goto(table.address)
        expect(tab.locator("#phase")).to_have_text("Ready")
        tab.goto("about:blank")


def test_the_screen_is_kept_awake_until_the_referee_stops(tab, short_video, names, tmp_path):
    tab.context.grant_permissions(["screen-wake-lock"])
    with game_at_the_table(short_video, names, tmp_path / "log.jsonl", 1) as table:
        tab.goto(table.address)
        expect(tab.locator("#phase")).to_have_text("Ready")
        assert tab.evaluate("wakeLock.released") is False
        table.game.stop()
        expect(tab.locator("#phase")).to_have_text("The referee has stopped")
        assert tab.evaluate("wakeLock.released") is True


def test_a_correction_names_the_card_that_was_shown_though_another_has_landed_since(
    short_game, short_video, names, tmp_path
):
    play = next(record for record in short_game.truth if record["type"] == "play")
    with game_at_the_table(short_video, names, tmp_path / "log.jsonl", short_game.duration_s) as table:
        wait_until(lambda: table.game.status().t > short_game.duration_s)
        request(table, "/card", body={"card": "AS", "was": play["on"], "pile": play["pile"]})
        [correction] = [event for event in table.logged() if event.type == "correction"]
        assert (str(correction.card), str(correction.on)) == ("AS", play["on"])
        assert str(table.game.status().game.piles[play["pile"]].card) == play["card"]
