"""A good camera over a dealt table, on a computer that has time for three frames a second."""

import json
import threading
import time
from types import SimpleNamespace
from urllib.request import urlopen

import pytest

from referee import Referee, open_video
from referee.app.live import LiveGame, Setup
from referee.app.page.attach import live_page
from referee.app.page.keeper import Keeper
from referee.app.page.recording import Recorder
from referee.app.voice import Voice
from referee.games.events.log import EventLog, read_log
from referee.sources import open_source
from tests.support.cameras import Scene, Webcams, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def starved(opening_video, tmp_path_factory):
    with open_video(opening_video) as video:
        dealt = next(iter(video)).image
    path, said, judged, update = tmp_path_factory.mktemp("starved") / "log", [], [], Referee.update

    def slowly(referee, frame):
        time.sleep(0.3)
        judged.append(frame.t)
        return update(referee, frame)

    with pytest.MonkeyPatch.context() as patch, Voice(print, muted=True) as voice, EventLog(path) as log:
        Webcams(patch, ("Desk Cam", Scene(lambda number: dealt ^ number % 2)))
        patch.setattr(Referee, "update", slowly)
        patch.setattr(voice, "say", lambda *calls: said.extend(call.text for call in calls))
        game = LiveGame(Setup("0"), open_source("0"), voice, log)
        with Keeper(game, {}) as keeper, live_page(game, Recorder(False, game.status, print), keeper) as door:
            engine = threading.Thread(target=game.run)
            engine.start()
            try:
                wait_until(lambda: len(judged) > 13)
                with urlopen(f"{door.address}state") as answer:
                    page = json.load(answer)
            finally:
                game.stop()
                engine.join()
    return SimpleNamespace(said=said, page=page, logged=read_log(path)[1], status=game.status())


def test_it_says_aloud_that_the_computer_is_too_busy(starved):
    assert any("too busy" in text for text in starved.said)


def test_the_page_says_so_too(starved):
    assert "too busy" in str(starved.page["trouble"])


def test_the_page_blames_neither_the_camera_nor_the_light(starved):
    assert starved.page["advice"] == []
    assert not starved.page["camera_has_failed"]


def test_the_log_says_so_and_ends_with_the_time_that_was_missed(starved):
    assert [event.reason for event in starved.logged if event.type == "notice"] == ["too_few_frames", "missed"]
    assert starved.status.missed_s > 1.7
