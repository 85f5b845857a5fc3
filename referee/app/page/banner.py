"""The latest call, for as long as it is worth showing, and what the page says beside it."""

import math
import time
from dataclasses import dataclass, replace
from typing import Any

from referee.app.display.wording import tone, why_json
from referee.app.voice.clips import COUNT_IN_BEAT_S
from referee.common.view import GameView, Phase
from referee.games.events.calls import UNREADABLE_DECK, Call
from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS

ZOOMS_BY_ITSELF = "The picture moved. If it zooms by itself, switch off Center Stage (Mac) or Studio Effects (Windows)."
_TOGETHER_S = 0.2
_FRESH_S = 4.0
"""How long a call fills the banner with its colour."""
_NOTICE_S, _ADVICE_S = 12.0, 45.0


@dataclass(frozen=True)
class _Caption:
    event: Event
    call: Call
    shown_at: float

    @property
    def age_s(self) -> float:
        return time.monotonic() - self.shown_at


class Banner:
    def __init__(self) -> None:
        self._caption: _Caption | None = None
        self._notice: _Caption | None = None
        self._stall_was_called = False
        self.deck_is_unreadable = False
        self._camera_moved_at = -math.inf

    def follow(self, event: Event, call: Call | None) -> None:
        if event.type in ("deal", "correction") and event.reason != "card":
            self._caption = None  # it is about the last deal, the old rules, or a call that no longer stands
        if event.type in ("deal", "stall", *LANDINGS):
            self._stall_was_called = event.type == "stall" and call is not None
        if event.text == UNREADABLE_DECK or event.reason == "new_game":
            self.deck_is_unreadable = event.type == "notice"
        if event.reason == "camera_moved":
            self._camera_moved_at = time.monotonic()
        if call is None:
            return
        last, caption = self._caption, _Caption(event, call, time.monotonic())
        if event.type == "notice":
            self._notice = caption
        if last and call.lets_stand and last.call.orders_back not in (None, call.lets_stand) and last.age_s < _FRESH_S:
            return  # another card is still to go back
        # Calls that come together, such as a slap and the counts, are shown together.
        if last and last.age_s < _TOGETHER_S and not (call.count_in or last.call.count_in or call.lets_stand):
            caption = replace(
                caption, event=last.event, call=replace(last.call, phrases=last.call.phrases + call.phrases)
            )
        self._caption = caption

    def phase(self, game: GameView) -> Phase:
        """The engine also counts the wait for a second spit card as a stall, and one that is not to be called."""
        return "playing" if game.phase == "stalled" and not self._stall_was_called else game.phase

    @property
    def recent_notice(self) -> str | None:
        return self._notice.call.text if self._notice and self._notice.age_s < _NOTICE_S else None

    @property
    def advice(self) -> str | None:
        return ZOOMS_BY_ITSELF if time.monotonic() - self._camera_moved_at < _ADVICE_S else None

    def to_json(self, game: GameView) -> dict[str, Any] | None:
        if (caption := self._caption) is None or self._is_spent(caption, game):
            return None
        # With the sound off a count-in starts the race, so the banner turns green only on its last word.
        is_counting_in = caption.call.count_in and caption.age_s < COUNT_IN_BEAT_S
        return {
            "text": caption.call.phrases[0] if is_counting_in else caption.call.text,
            "tone": "plain" if is_counting_in else tone(caption.event),
            "why": why_json(caption.event),
            "is_fresh": caption.age_s < _FRESH_S,
            "is_notice": caption.event.type == "notice",
        }

    def _is_spent(self, caption: _Caption, game: GameView) -> bool:
        """An order to spit goes once it is held back or obeyed, and an order to wait once it is lifted."""
        if caption.event.held:
            return not (game.held and game.phase == "ready")
        if tone(caption.event) != "go":
            return False
        return game.held if game.phase == "ready" else self.phase(game) != "stalled" and caption.age_s > _FRESH_S
