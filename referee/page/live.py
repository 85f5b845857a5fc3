"""The page at the table: what it is shown, and what its buttons do."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.display.clips import clip_span_s
from referee.display.wording import table_json
from referee.engine import Referee
from referee.errors import RefereeError
from referee.events.event import Event
from referee.live import LiveGame
from referee.page.calls import CallBook, MadeCall
from referee.page.recording import Recorder
from referee.page.server import jpeg_response, posted
from referee.page.set_up import SetUp
from referee.rules import Card, Player, Side

_CLIP_PATIENCE_S = 2.0
"""A clip's last frames never come from a lost camera or a paused recording. After this long it is cut without them."""


class Nothing(BaseModel):
    pass


class Switch(BaseModel):
    on: bool


class Overruling(BaseModel):
    id: int


class CountCorrection(BaseModel):
    player: Player
    cards: Annotated[int, Field(ge=0, le=104)]


class CardCorrection(BaseModel):
    card: str
    was: str | None = None
    """The card that the page showed there when it was clicked."""
    pile: Side | None = None
    player: Player | None = None
    place: Annotated[int, Field(ge=0)] | None = None

    @model_validator(mode="after")
    def _names_a_card_and_one_place(self) -> Self:
        for name in (self.card, self.was or self.card):
            Card.parse(name)
        if not (self.pile is None) == (self.player is not None) == (self.place is not None):
            raise ValueError("give either a pile, or a player and a place")
        return self


class LivePage:
    def __init__(self, game: LiveGame, book: CallBook, recorder: Recorder, is_demo: bool) -> None:
        self._game, self._book, self._recorder = game, book, recorder
        self._set_up = SetUp(game, recorder, is_demo)

    def routes(self) -> list[Route]:
        return [
            Route("/state", self._state),
            Route("/picture.jpg", self._picture),
            Route("/clip/{id:int}", self._clip),
            Route("/set-up", self._set_up.offer),
            posted("/set-up", self._set_up.choose),
            posted("/rules", self._set_up.choose_rules),
            posted("/voice", self._set_up.try_voice),
            posted("/pause", self._pause),
            posted("/mute", self._mute),
            posted("/hold", self._hold),
            posted("/new-game", self._new_game),
            posted("/overrule", self._overrule),
            posted("/card", self._correct_card),
            posted("/count", self._correct_count),
        ]

    async def _state(self, request: Request) -> Response:
        status, book = self._game.status(), self._book
        book.watched_at = time.monotonic()
        sound = status.sound_trouble and not status.muted and f"No sound. {status.sound_trouble}"
        state = {
            "names": dict(status.setup.names),
            "table": table_json(status.game),
            "marks": [asdict(mark) for mark in status.camera.marks],
            "advice": [text for text in (*status.camera.advice, self._recorder.trouble, sound) if text],
            "suggested_rules": status.camera.suggested_rules,
            "caption": book.caption_json(),
            "source": status.source_name,
            "fps": status.fps,
            "trouble": status.trouble,
            "paused": status.paused,
            "muted": status.muted,
            "recording": self._recorder.on,
            "ended": book.closed,
        }
        if request.query_params.get("calls") != str(version := book.version):
            state |= {"calls": book.calls_json(), "calls_version": version}
        return JSONResponse(state)

    async def _picture(self, request: Request) -> Response:
        return jpeg_response(self._book.replays.latest_jpeg)

    async def _clip(self, request: Request) -> Response:
        call = self._call(request.path_params["id"])
        clip = asyncio.wrap_future(call.clip)
        await asyncio.wait([clip], timeout=_CLIP_PATIENCE_S)
        self._book.replays.cut(clip_span_s(call.event)[1])
        shelved = await clip
        if shelved is None:
            raise RefereeError("There is no replay of this call: its pictures could not be kept.")
        return Response(await asyncio.wrap_future(self._book.replays.read(*shelved)), media_type="application/json")

    # Each of these runs on a worker thread, where it may wait for the engine.

    def _pause(self, switch: Switch) -> None:
        self._game.pause(switch.on).result()

    def _mute(self, switch: Switch) -> None:
        self._game.mute(switch.on)

    def _hold(self, switch: Switch) -> None:
        self._judge(lambda referee: referee.hold(switch.on))

    def _new_game(self, _: Nothing) -> None:
        self._judge(Referee.new_game)

    def _overrule(self, overruling: Overruling) -> None:
        call = self._call(overruling.id)

        def overrule(referee: Referee) -> list[Event]:
            if not call.can_overrule:
                raise RefereeError("That call cannot be overruled.")
            events = referee.overrule(call.event)
            self._book.strike(call)
            return events

        self._judge(overrule)

    def _correct_card(self, fix: CardCorrection) -> None:
        def correct(referee: Referee) -> list[Event]:
            if fix.player and (fix.place or 0) >= len(referee.game().rows.get(fix.player, ())):
                raise RefereeError("There is no such place in the row.")
            was = Card.parse(fix.was) if fix.was else None
            return referee.correct_card(
                Card.parse(fix.card), pile=fix.pile, player=fix.player, place=fix.place, was=was
            )

        self._judge(correct)

    def _correct_count(self, fix: CountCorrection) -> None:
        self._judge(lambda referee: referee.correct_count(fix.player, fix.cards))

    def _judge(self, request: Callable[[Referee], list[Event]]) -> None:
        self._game.submit(request).result()

    def _call(self, call_id: int) -> MadeCall:
        if not 0 <= call_id < len(self._book.calls):
            raise RefereeError("There is no such call.")
        return self._book.calls[call_id]
