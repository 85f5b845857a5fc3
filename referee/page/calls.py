"""What the page remembers of a live game: the latest picture, the latest call, and every call's replay."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from referee.display.clips import clip_name, has_clip
from referee.display.wording import CORRECTED, clock, title, tone
from referee.events.calls import Call, call_for
from referee.events.event import Event
from referee.events.standing import LANDINGS, Ruling
from referee.live import Listener, Status
from referee.page.replays import Replays, Shelved, to_jpeg
from referee.record.sitting import Sitting
from referee.source import Frame
from referee.voice.clips import COUNT_IN_BEAT_S

_LINGER_S, _LONGEST_LINGER_S = 1.2, 8.0
_TOGETHER_S = 0.2
_NOTICE_S = 12.0


@dataclass
class MadeCall:
    ruling: Ruling
    text: str
    clip: Future[Shelved]
    game: int

    @property
    def event(self) -> Event:
        return self.ruling.called


@dataclass(frozen=True)
class Caption:
    call: Call
    tone: str
    shown_at: float


class CallBook(Listener):
    """Written on its listener thread and read by the server. A call's place in `calls` is its id."""

    def __init__(
        self, status: Callable[[], Status], sitting: Sitting, on_call: Callable[[MadeCall], None] = lambda _: None
    ) -> None:
        self._status, self.sitting, self._on_call = status, sitting, on_call
        self.replays = Replays()
        self.calls: list[MadeCall] = []
        self.trouble: str | None = None
        """Why some replays are not kept."""
        self.played = False
        """A card has been played, so there is a report."""
        self.closed = False
        self.watched_at = -math.inf
        """When a tab last asked for the state."""
        self.fetched_at = -math.inf
        """When a tab last asked for a replay."""
        self.is_reporting = False
        """A tab is being sent the report."""
        self._changes = 0
        self._listed = (0, 0, 0)
        self._numbers = count()
        self._caption: Caption | None = None
        self._notice: Caption | None = None

    @property
    def game(self) -> int:
        """How many games came before this one."""
        return len(self.sitting.all_games) - 1

    @property
    def version(self) -> int:
        """Rises whenever `calls` changes, a replay is ready, or the players correct something."""
        return self._changes + sum(call.clip.done() for call in self.calls)

    def on_frame(self, frame: Frame) -> None:
        self.replays.add(frame)

    def on_paused_frame(self, frame: Frame) -> None:
        self.replays.latest_jpeg = to_jpeg(frame.image)

    def on_event(self, event: Event, call: Call | None) -> None:
        self.sitting.add(next(self._numbers), event)
        self.played |= event.type in LANDINGS
        if event.type in ("deal", "correction") and event.reason != "card":
            self._caption = None  # it is about the last deal, the old rules, or a call that no longer stands
        if shown := call or CORRECTED.get(event.reason or ""):
            self._show(event, shown)
        if call and event.type == "notice":
            self._notice = Caption(call, tone(event), time.monotonic())
        if call and has_clip(event):
            ruling = self.sitting.all_games[-1].ledger.rulings[-1]
            self.calls.append(MadeCall(ruling, call.text, self.replays.keep(event), self.game))
            self._on_call(self.calls[-1])
        elif event.type == "correction" and event.reason == "count":
            status = self._status()
            counts = call_for(replace(event, type="counts", estimated=status.game.estimated), status.setup.names)
            self._caption = Caption(counts, "plain", time.monotonic()) if counts else None
        allowed = sum(made.ruling.can_overrule + made.ruling.can_reinstate for made in self.calls)
        listed, self._listed = self._listed, (len(self.calls), self.game, allowed)
        self._changes += event.type == "correction" or listed != self._listed

    def on_close(self) -> None:
        self.replays.cut()
        wait([call.clip for call in self.calls], _LINGER_S)
        self.closed = True

    def linger(self) -> None:
        """Give an open tab the time to fetch the end of the game, its last replays and its report."""
        ended_at = time.monotonic()
        if ended_at - max(self.watched_at, self.fetched_at) < 2 * _LINGER_S or self.is_reporting:
            while (now := time.monotonic()) < ended_at + _LONGEST_LINGER_S:
                if now > max(ended_at, self.fetched_at) + _LINGER_S and not self.is_reporting:
                    break
                time.sleep(0.05)

    def _show(self, event: Event, call: Call) -> None:
        """Calls that come together, such as a slap and the counts, are shown together."""
        last, now = self._caption, time.monotonic()
        if last and now - last.shown_at < _TOGETHER_S and not (call.count_in or last.call.count_in):
            self._caption = Caption(Call(last.call.phrases + call.phrases), last.tone, now)
        else:
            self._caption = Caption(call, tone(event), now)

    def recent_notice(self) -> str | None:
        notice = self._notice
        return notice.call.text if notice and time.monotonic() - notice.shown_at < _NOTICE_S else None

    def caption_json(self) -> dict[str, Any] | None:
        if (caption := self._caption) is None:
            return None
        age_s = time.monotonic() - caption.shown_at
        if caption.call.count_in and age_s < COUNT_IN_BEAT_S:
            # With the sound off this starts the race, so the banner turns green only on the last word.
            return {"text": caption.call.phrases[0], "tone": "plain", "age_s": age_s}
        return {"text": caption.call.text, "tone": caption.tone, "age_s": age_s}

    def calls_json(self) -> list[dict[str, Any]]:
        return [
            {
                "id": index,
                "name": clip_name(call.event),
                "game": call.game,
                "has_replay": call.clip.done(),
                "clock": clock(call.event.t),
                "title": title(call.event),
                "tone": tone(call.event),
                "text": call.text,
                "overruled": call.ruling.is_struck,
                "can_overrule": call.ruling.can_overrule,
                "can_reinstate": call.ruling.can_reinstate,
            }
            for index, call in enumerate(self.calls)
        ]
