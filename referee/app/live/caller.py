"""Turns a live game's events into calls, and has the voice say them."""

from collections.abc import Mapping, Sequence

from referee.app.live.pace import TOO_BUSY
from referee.app.live.status import Setup
from referee.app.voice import Voice
from referee.games.events.calls import Call, call_for, score_call, sound_check, urgent_phrases
from referee.games.events.event import Event
from referee.games.events.switches import Switchboard


class Caller:
    def __init__(self, voice: Voice, setup: Setup) -> None:
        self._voice, self._switchboard = voice, Switchboard()
        self.configure(setup)

    def configure(self, setup: Setup) -> None:
        self._setup = setup
        # A computer that is too busy would be slow to render the words that say so.
        phrases = [*setup.words.notice(TOO_BUSY), *urgent_phrases(setup.names, setup.words)]
        self._voice.prepare(setup.voice, phrases, setup.words.language)

    def call(self, events: Sequence[Event]) -> list[Call | None]:
        """Returns what is said for each."""
        calls = [self._call_for(event) for event in events]
        if any(event.reason in ("overrule", "reinstate") for event in events):
            self._voice.hush()  # what followed from the call may still be waiting to be said
        self._voice.say(*filter(None, calls))
        return calls

    def say_score(self, wins: Mapping[str, int]) -> None:
        self._voice.say(score_call(wins, self._setup.words))

    def test_sound(self) -> None:
        self._voice.test(sound_check(self._setup.words))

    def _call_for(self, event: Event) -> Call | None:
        is_on = self._switchboard.lets_through(event, self._setup.calls_off)
        return call_for(event, self._setup.names, self._setup.words) if is_on else None
