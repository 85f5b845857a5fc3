"""What `review` writes for people: the report, in Chromium, and the MP4."""

import subprocess
import sys

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.events.calls import call_for
from referee.events.log import read_log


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
    expect(tab.locator("#statistics thead th")).to_contain_text(list(names.values()))
    expect(tab.locator("#counts .bar span")).to_have_text(["26", "26"])
    plays = tab.locator("#statistics tr", has_text="Legal cards laid").locator("td")
    expect(plays).to_have_text(["1", "0"] if play["player"] == "A" else ["0", "1"])
    assert tab.locator("bdi *, .text *, .name *").count() == 0

    events = tab.locator("#timeline li:visible")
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
    expect(tab.locator("#replay output")).not_to_contain_text("Frame 1 of")

    tab.get_by_label("Player", exact=True).select_option("A" if illegal["player"] == "B" else "B")
    expect(events).to_have_text(["No event matches."])
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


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
