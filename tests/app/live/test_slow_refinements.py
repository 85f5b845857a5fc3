"""A refinement of a pile can take half a second, and a camera's game goes on meanwhile."""

import threading

import pytest

from referee import Referee, open_video
from referee.app.live import LiveGame, Setup
from referee.app.voice import Voice
from referee.sources import LiveSource
from referee.table.piles import PileRegion
from referee.tracking.gate import Gate
from tests.support.cameras import wait_until

pytestmark = pytest.mark.slow

REFINEMENT_S = 0.6


class SteppedCamera(LiveSource):
    """Gives a frame once the last was judged. Each refinement ends after `REFINEMENT_S` of film, on any machine."""

    name = "camera"

    def __init__(self, video, monkeypatch):
        self.video, self.game = video, None
        self.judged, self.refinements, self.held_up = [], [], []
        update, refine, passes = Referee.update, PileRegion.refine, Gate.passes

        def counted(referee, frame):
            events = update(referee, frame)
            self.judged.append(frame.t)
            return events

        def slow(region, start_t, end_t):
            job, may_end, ended = refine(region, start_t, end_t), threading.Event(), threading.Event()
            self.refinements.append((self.judged[-1] + REFINEMENT_S, may_end, ended))

            def run():
                self.held_up.append(not may_end.wait(10))
                found = job()
                ended.set()
                return found

            return run

        monkeypatch.setattr(Referee, "update", counted)
        monkeypatch.setattr(PileRegion, "refine", slow)
        # As with a card that is hard to read, the gate doubts until a refinement has ended.
        monkeypatch.setattr(Gate, "passes", lambda *asked: passes(*asked) and bool(self.held_up))

    def __iter__(self):
        for frame in self.video:
            yield frame
            wait_until(lambda t=frame.t: t in self.judged, step_s=0.002)
            for due_t, may_end, ended in self.refinements:
                if frame.t >= due_t:
                    may_end.set()
                    ended.wait(30)
        self.game.stop()

    def reconnect(self):
        raise NotImplementedError

    def close(self):
        for _, may_end, _ in self.refinements:
            may_end.set()


def test_a_camera_is_watched_during_the_second_look_and_the_call_follows_it(opening_video, monkeypatch):
    monkeypatch.setattr("referee.app.live.watch.BLIND_S", 600)  # this camera stops its clock, but not the wall's
    with open_video(opening_video) as video, Voice(print, muted=True) as voice:
        camera = SteppedCamera(video, monkeypatch)
        camera.game = LiveGame(Setup(), camera, voice)
        camera.game.run()
    assert camera.held_up
    assert not any(camera.held_up)
    [call] = [line for line in camera.game.lines if getattr(line, "type", None) == "illegal_play"]
    assert call.decided >= camera.refinements[-1][0]
