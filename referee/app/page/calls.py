"""What the page remembers of a live game: the latest picture, the banner, and every call's replay."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from referee.app.display.clips import clip_name, has_clip
from referee.app.display.wording import CORRECTED, clock, describe, title, tone, why_json
from referee.app.live import Listener, Status
from referee.app.page.banner import Banner
from referee.app.page.replays import Replays, Shelved, to_jpeg
from referee.games.events.calls import Call, call_for
from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS, Ruling
from referee.games.record.sitting import Sitting
from referee.sources import Frame

_LINGER_S, _LONGEST_LINGER_S = 1.2, 8.0


@dataclass
class MadeCall:
    ruling: Ruling
    text: str
    clip: Future[Shelved]
    game: int

    @property
    def event(self) -> Event:
        return self.ruling.called


class CallBook(Listener):
    """Written on its listener thread and read by the server. A call's place in `calls` is its id."""

    def __init__(
        self, status: Callable[[], Status], sitting: Sitting, on_call: Callable[[MadeCall], None] = lambda _: None
    ) -> None:
        self._status, self.sitting, self._on_call = status, sitting, on_call
        self.replays, self.banner = Replays(), Banner()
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

    @property
    def game(self) -> int:
        """How many games came before this one."""
        return len(self.sitting.all_games) - 1

    @property
    def games_played(self) -> int:
        """Of those, the ones in which a card was played."""
        return sum(game.was_played for game in self.sitting.all_games[:-1])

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
        setup = (status := self._status()).setup
        if event.type == "correction" and event.reason == "count":
            counts = replace(event, type="counts", estimated=status.game.estimated)
            self.banner.follow(event, call_for(counts, setup.names, setup.words))
        else:
            self.banner.follow(event, call or CORRECTED.get(event.reason or ""))
        if has_clip(event) and (call or (event.buried and "illegal-plays" not in setup.calls_off)):
            ruling = self.sitting.all_games[-1].ledger.rulings[-1]
            text = call.text if call else describe(event, setup.names)
            self.calls.append(MadeCall(ruling, text, self.replays.keep(event), self.game))
            self._on_call(self.calls[-1])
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
                "why": why_json(call.event),
                "overruled": call.ruling.is_struck,
                "can_overrule": call.ruling.can_overrule,
                "can_reinstate": call.ruling.can_reinstate,
            }
            for index, call in enumerate(self.calls)
        ]
