"""The real engine behind the real page."""

import threading
import time
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace

from referee.events.log import EventLog, read_log
from referee.live import LiveGame, Setup
from referee.page.attach import live_page
from referee.page.keeper import Keeper
from referee.page.recording import Recorder
from referee.record.header import header_for
from referee.rules import Rules
from referee.source import Film, open_video
from referee.voice import Voice
from tests.support.ear import Ear


@contextmanager
def game_at_the_table(video_path, names, log_path, until_s, port=0, turn=lambda image: image):
    """Plays the video as far as `until_s`, never outrunning the engine, and then holds its last picture."""

    def pictures():
        with open_video(video_path) as video:
            for frame in video:
                while frame.t - game.status().t > 0.5 and not game.status().ended:
                    time.sleep(0.02)
                yield frame.t, turn(frame.image)
                if frame.t >= until_s:
                    break
        yield from ((frame.t + step / 15, turn(frame.image)) for step in count(1))

    ear = Ear()
    header = header_for("live", "film", names, Rules(), None)
    with Voice(print, muted=True, open_speaker=ear.open_speaker) as voice, EventLog(log_path, **header) as log:
        game = LiveGame(Setup("film", names), Film("film", pictures()), voice, log)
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
