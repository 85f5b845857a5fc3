"""The real engine behind the real page."""

import threading
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

from playwright.sync_api import expect

from referee.app.live import LiveGame, Setup
from referee.app.page.attach import live_page
from referee.app.page.keeper import Keeper
from referee.app.page.recording import Recorder
from referee.app.voice import Voice
from referee.engine import Referee
from referee.games.events.event import Event
from referee.games.events.log import EventLog, read_log
from referee.games.record.header import header_for
from referee.rules import Rules
from referee.sources import Film, open_video
from tests.support.ear import Ear

NAMES = {"A": "Ann", "B": "Bo"}
AS_SAFARI_KEEPS_AWAKE = """navigator.wakeLock.request = async () => {
    if (window.event?.type !== "click") throw new DOMException("Not without a click", "NotAllowedError");
    return { released: false, async release() { this.released = true; } };
}"""


@contextmanager
def game_at_the_table(video_path, names, log_path, until_s, port=0, turn=lambda image: image):
    """Plays the video as far as `until_s`, never outrunning the engine, and then holds its last picture."""

    def pictures():
        with open_video(video_path) as video:
            for frame in video:
                yield frame.t, turn(frame.image)
                if frame.t >= until_s:
                    break
        yield from ((frame.t + step / 15, turn(frame.image)) for step in count(1))

    ear = Ear()
    header = header_for("live", "film", names, Rules(), None)
    with Voice(print, muted=True, open_speaker=ear.open_speaker) as voice, EventLog(log_path, **header) as log:
        game = LiveGame(Setup("film", names), Film("film", pictures()), voice, log, skips_nothing=True)
        recorder = Recorder(False, game.status, print)
        game.attach(recorder)
        with Keeper(game, header, log) as keeper, live_page(game, recorder, keeper, port) as door:
            engine = threading.Thread(target=game.run)
            engine.start()
            try:
                yield SimpleNamespace(
                    address=door.address, door=door, game=game, ear=ear, logged=lambda: read_log(log_path)[1]
                )
            finally:
                game.stop()
                engine.join()


def happen(table, kind, **facts):
    t = table.game.status().t
    return table.game.submit(lambda _: [Event(kind, t, t, **facts)]).result()[0]


def believe(monkeypatch, **facts):
    """For a state that would take minutes of film to reach."""
    game = Referee.game
    monkeypatch.setattr(Referee, "game", lambda referee: replace(game(referee), **facts))


def logged(table, kind):
    return [event for event in table.logged() if event.type == kind]


def save_set_up(tab, tick=(), untick=()):
    tab.get_by_role("button", name="Set-up").click()
    for words in (*tick, *untick):
        tab.get_by_label(words, exact=True).set_checked(words in tick)
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator("dialog[open]")).to_have_count(0)
