"""The referee's voice. No method waits for speech or for the speaker, and neither can stop a game."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import Self

from referee.app.voice import recordings
from referee.app.voice.playlist import Line, Playlist
from referee.app.voice.speaker import Fill, Speaker
from referee.app.voice.speech import Speech
from referee.common.errors import RefereeError
from referee.games.events.calls import Call

_FIRST_RETRY_S, _LONGEST_RETRY_S = 1.0, 15.0
_LAST_WORDS_S = 10.0


class Voice:
    def __init__(
        self, report: Callable[[str], None], muted: bool = False, open_speaker: Callable[[Fill], Speaker] = Speaker
    ) -> None:
        """`report` is told once when the sound fails, with how to fix it, and once when it is back."""
        self.trouble: str | None = None
        self._muted = muted
        self._report = report
        self._open_speaker = open_speaker
        self._speaker: Speaker | None = None
        self.speech = Speech()
        self._to_prepare: deque[str] = deque()
        self._playlist = Playlist()
        self._wake, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep, name="voice", daemon=True)
        self._thread.start()

    def prepare(self, voice_id: str | None, phrases: Iterable[str], language: str = "en") -> None:
        """Choose the voice, and have these phrases rendered before they are needed. Recordings are read afresh."""
        if (voice_id, language) != (self.speech.voice_id, self.speech.language):
            self.speech = Speech(voice_id, language)
        else:
            self.speech.recorded = recordings.load(language)
        self._to_prepare = deque(phrases)
        self._wake.set()

    def say(self, *calls: Call) -> None:
        if not self._muted:
            self.test(*calls)

    def test(self, *calls: Call) -> None:
        """Say these even when muted."""
        self._playlist.add([Line(call, self.speech.cached(call)) for call in calls])
        self._wake.set()

    def hush(self) -> None:
        """Drop whatever has not been said yet."""
        self._playlist.drop(lambda _: True)

    @property
    def muted(self) -> bool:
        return self._muted

    def mute(self, muted: bool) -> None:
        self._muted = muted
        if muted:
            self.hush()
        self._wake.set()

    @property
    def ready(self) -> bool:
        """Every prepared phrase can start at once."""
        return self._speaker is not None and not self._to_prepare and not self.trouble

    def finish(self) -> None:
        """Wait until the last call has been heard."""
        deadline = time.monotonic() + _LAST_WORDS_S
        while not (self._playlist.empty or self.trouble) and time.monotonic() < deadline:
            time.sleep(0.02)

    def close(self) -> None:
        self._closed.set()
        self._wake.set()
        self._thread.join(2.0)  # a device or an engine that hangs must not keep the program from ending

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _keep(self) -> None:
        speech, retry_s = self.speech, _FIRST_RETRY_S
        while not self._closed.is_set():
            self._wake.clear()
            if speech is not self.speech:
                speech.close()
                speech = self.speech
            is_wanted = not (self._muted and self._playlist.empty)
            try:
                busy = is_wanted and self._step(speech)
            except RefereeError as error:
                self._playlist.drop(lambda line: line.samples is None or self._speaker is None)
                self._set_trouble(str(error))
                self._closed.wait(retry_s)
                retry_s = min(2 * retry_s, _LONGEST_RETRY_S)
                continue
            if is_wanted:
                self._set_trouble(None)
            retry_s = _FIRST_RETRY_S
            if not busy:
                self._wake.wait(0.5)
        speech.close()
        if self._speaker:
            self._speaker.close()

    def _step(self, speech: Speech) -> bool:
        """Do the most pressing thing, and say whether there was any."""
        if self._speaker and not self._speaker.playing:
            gone, self._speaker = self._speaker, None
            gone.close()
        self._speaker = self._speaker or self._open_speaker(self._playlist.fill)
        if line := self._playlist.unrendered():
            line.samples = speech.render(line.call)
        elif phrases := self._to_prepare:
            speech.render(Call((phrases[0],)))
            if speech is self.speech:
                phrases.popleft()
        else:
            if self.trouble:
                speech.check()
            return False
        return True

    def _set_trouble(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self._report(f"No sound, so calls are only shown. {trouble}" if trouble else "The sound is back.")
        self.trouble = trouble
