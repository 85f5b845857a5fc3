"""What `review` writes for people: the report, in Chromium, and the MP4."""

import re
import subprocess
import sys

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.app.report.html import write_report
from referee.games.events.calls import call_for
from referee.games.events.log import read_log
from referee.rules import Rules
from tests.support.logs import event, games_of, row, short_match

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reviewed(short_video, names, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    outputs = ["--events", "log.jsonl", "--report", "report.html", "--mp4", "game.mp4"]
    arguments = ["review", short_video, "--players", *names.values(), *outputs]
    subprocess.run([sys.executable, "-m", "referee", *arguments], cwd=folder, check=True)
    return folder


def test_the_timeline_is_filtered_steps_the_table_and_plays_the_evidence(tab, reviewed, short_game, short_video, names):
    *_, play, illegal, _ = short_game.truth
    tab.goto((reviewed / "report.html").as_uri())
    expect(tab.locator("header .hint")).to_contain_text(short_video.name)
    expect(tab.locator(".statistics thead th")).to_contain_text(list(names.values()))
    expect(tab.locator(".counts .bar span")).to_have_text(["26", "26"])
    plays = tab.locator(".statistics tr", has_text="Legal cards laid").locator("td")
    expect(plays).to_have_text(["1", "0"] if play["player"] == "A" else ["0", "1"])
    assert tab.locator("bdi *, .text *, .name *").count() == 0

    events = tab.locator(".timeline li:visible")
    expect(events).to_have_count(len(short_game.truth))
    expect(tab.locator(".piles .empty")).to_have_count(2)
    events.first.click()
    tab.keyboard.press("ArrowDown")
    tab.get_by_role("button", name="↓ Next").click()
    expect(tab.locator(".piles .face")).to_have_count(2)

    tab.get_by_label("Kind of event").select_option("Illegal play")
    expect(events).to_have_count(1)
    expect(tab.locator(".card.marked span").first).to_have_text(illegal["card"][:-1])
    events.click()
    expect(tab.locator("video")).to_have_js_property("videoWidth", 854)
    expect(tab.locator("video")).to_have_js_property("paused", False)
    expect(tab.locator(".replay output")).not_to_contain_text("Frame 1 of")

    tab.get_by_label("Player", exact=True).select_option("A" if illegal["player"] == "B" else "B")
    expect(events).to_have_text(["No event matches."])
    expect(tab.locator("video")).to_be_hidden()
    expect(tab.locator("video")).to_have_js_property("paused", True)


def test_the_keys_work_wherever_the_focus_is_and_space_pauses(tab, reviewed):
    tab.goto((reviewed / "report.html").as_uri())
    tab.keyboard.press("ArrowDown")
    expect(tab.locator(".chosen")).to_contain_text("spits")
    tab.locator(".timeline [data-tone=fault]").click()
    expect(tab.locator(".replay output")).not_to_contain_text("Frame 1 of")
    tab.keyboard.press("Space")
    expect(tab.locator("video")).to_have_js_property("paused", True)
    assert tab.evaluate("document.querySelector('video').currentTime") > 0.05
    tab.get_by_role("button", name="The moment").click()
    tab.locator(".chosen").click()
    frame = int(tab.locator(".replay input").input_value())
    tab.keyboard.press("ArrowLeft")
    expect(tab.locator(".replay input")).to_have_value(str(frame - 1))
    tab.keyboard.press("Space")
    expect(tab.locator("video")).to_have_js_property("paused", False)


def test_the_keys_leave_alone_a_timeline_and_a_clip_that_are_out_of_sight(tab, reviewed):
    tab.set_viewport_size({"width": 1366, "height": 400})
    tab.goto((reviewed / "report.html").as_uri())
    chosen = tab.text_content(".chosen")
    tab.keyboard.press("Space")
    assert tab.evaluate("document.querySelector('video').paused")
    tab.locator(".coaching summary").first.focus()
    tab.keyboard.press("ArrowDown")
    expect(tab.locator(".coaching summary").nth(1)).to_be_focused()
    assert tab.text_content(".chosen") == chosen


def test_on_a_phone_a_tapped_clip_plays_in_view(tab, reviewed):
    tab.set_viewport_size({"width": 360, "height": 640})
    tab.goto((reviewed / "report.html").as_uri())
    tab.locator(".timeline [data-tone=fault]").click()
    expect(tab.locator("video")).to_have_js_property("videoWidth", 854)
    expect(tab.locator("video")).to_be_in_viewport(ratio=0.95)


def test_without_scripts_it_shows_the_result_the_statistics_and_a_still_of_each_call(browser, reviewed):
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto((reviewed / "report.html").as_uri())
        for part in ("h1", ".statistics", "text=open this file in a web browser"):
            expect(tab.locator(part)).to_be_visible()
        expect(tab.locator("figure:visible b")).to_have_text(["Deal", "Illegal play"])
        assert tab.locator("figure img").last.evaluate("image => image.naturalWidth") == 640
        expect(tab.locator("select:visible")).to_have_count(0)


def open_report(tab, folder, lines, **facts):
    write_report(folder / "report.html", games_of(lines, **facts))
    tab.goto((folder / "report.html").as_uri())


def test_the_diagram_marks_each_events_own_card_though_the_next_had_landed_when_it_was_logged(tab, tmp_path):
    quick = [
        event(3.2, "illegal_play", "B", "6D", "6S", "right", reason="too_late"),
        event(3.8, "take_back", "B", "6D", pile="right"),
    ]
    open_report(tab, tmp_path, [*short_match()[:3], *quick, short_match()[3]])
    for card in ("5 of hearts", "jack of clubs", "6 of spades", "6 of diamonds", "6 of diamonds"):
        tab.keyboard.press("ArrowDown")
        expect(tab.locator(".card.marked")).to_have_attribute("aria-label", re.compile(card))


def test_a_buried_card_counts_against_its_player_and_a_whistled_one_is_played_on(tab, tmp_path):
    wrong = [
        event(3.2, "illegal_play", "B", "9D", "6S", "right", reason="rank", buried=True),
        event(3.4, "illegal_play", "B", "2C", "9D", "right", reason="rank"),
        event(3.8, "play_on", "B", "2C", pile="right"),
    ]
    open_report(tab, tmp_path, [*short_match()[:4], *wrong], rules=Rules.named(["no-wrap"]))
    expect(tab.locator("header .hint")).to_contain_text("House rules: Ace is low")
    expect(tab.locator("tr", has_text="Illegal plays").locator("td")).to_have_text(["0", "2"])
    expect(tab.locator(".timeline [data-tone=fault] b")).to_have_text(["Illegal play"] * 2)
    expect(tab.locator(".timeline [data-tone=fault]").first).to_contain_text("It is played on, so it stands.")
    expect(tab.locator(".timeline [data-title='Play on']")).to_contain_text(re.compile("2♣. stands"))


def test_each_game_has_its_own_tab_and_the_longest_names_fit_a_phone(tab, tmp_path):
    tab.set_viewport_size({"width": 320, "height": 640})
    open_report(tab, tmp_path, [*short_match(), *short_match(60, "B")], a="W" * 60, b="M" * 43)
    expect(tab.locator("h1:visible")).to_have_text("W" * 60 + " wins")
    tab.get_by_role("link", name="Game 2").click()
    expect(tab.locator("h1:visible")).to_have_text("M" * 43 + " wins")
    expect(tab.locator(".chosen:visible")).to_contain_text("1:00")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320


def test_coaching_opens_the_table_at_that_moment(tab, tmp_path):
    open_report(tab, tmp_path, [*row(0, "A", "6S 8S 8H 2C 9D"), *row(0, "B", "4D QD AC 9C 9H"), *short_match()])
    coaching = tab.locator(".coaching [data-player=B]")
    coaching.get_by_text("Chances that the opponent took first").click()
    coaching.get_by_role("button", name="but Ann played first").click()
    expect(coaching.locator(".card.marked")).to_have_text([re.compile("^5♥"), re.compile("^4♦")][::-1])
    expect(coaching.locator(".verdict")).to_contain_text("Being beaten to the pile cost about 1 card.")


def test_the_mp4_shows_and_says_each_call_when_it_is_made(reviewed):
    first, second = [event.decided for event in read_log(reviewed / "log.jsonl")[1] if call_for(event)]
    with av.open(reviewed / "game.mp4") as video:
        assert [stream.codec_context.name for stream in video.streams] == ["aac", "h264"]
        rate = video.streams.audio[0].rate
        sound = np.concatenate([frame.to_ndarray()[0] for frame in video.decode(audio=0)])
        video.seek(0)
        strips = {frame.time: frame.to_ndarray(format="gray")[-70:, 300:-300].mean() for frame in video.decode(video=0)}

    def heard_and_seen(t):
        loudest = np.abs(sound[int(t * rate) : int((t + 0.4) * rate)]).max()
        return loudest > 0.05, next(strip for at, strip in strips.items() if at > t + 0.2) > 80

    assert heard_and_seen(first) == heard_and_seen(second) == (True, True)
    assert heard_and_seen(second - 0.6) == (False, False)
