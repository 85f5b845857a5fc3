"""`python -m benchmarks.live_probe RESULT.json ARGUMENTS...` runs spit-referee, timing its engine and voice.

The sound goes to miniaudio's null device, which asks for samples at true speed.
"""

import json
import sys
import time
from pathlib import Path
from unittest.mock import patch

from miniaudio import Backend

from referee.app.live import game
from referee.app.voice import Samples, Speaker, Voice
from referee.app.voice.playlist import Line
from referee.app.voice.speaker import Fill
from referee.cli import main, table_side
from referee.engine import Referee
from referee.games.events.calls import Call
from referee.games.events.event import Event
from referee.sources import Frame

judged: list[tuple[float, float, float]] = []
"""Each frame's own time, and when the engine took it and was done with it."""
to_audio_s: list[float] = []


class TimedReferee(Referee):
    def update(self, frame: Frame) -> list[Event]:
        taken_at = time.time()
        events = super().update(frame)
        judged.append((frame.t, taken_at, time.time()))
        return events


class TimedVoice(Voice):
    def __init__(self, _report: object, muted: bool) -> None:
        self._awaited: tuple[Line, float] | None = None
        super().__init__(print, muted, self._open_null_speaker)

    def say(self, *calls: Call) -> None:
        """Other calls wait their turn, so only urgent ones are timed."""
        super().say(*calls)
        if any(call.urgent for call in calls):
            self._awaited = self._playlist._lines[0], judged[-1][2]

    def _open_null_speaker(self, fill: Fill) -> Speaker:
        def timed(count: int) -> Samples:
            samples = fill(count)
            if (awaited := self._awaited) and awaited[0].played:
                to_audio_s.append(time.time() - awaited[1])
                self._awaited = None
            return samples

        return Speaker(timed, [Backend.NULL])


if __name__ == "__main__":
    result = Path(sys.argv.pop(1))
    try:
        with patch.object(game, "Referee", TimedReferee), patch.object(table_side, "Voice", TimedVoice):
            main()
    finally:
        result.write_text(json.dumps({"judged": judged, "to_audio_s": to_audio_s}))
