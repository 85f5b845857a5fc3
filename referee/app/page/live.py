"""The page at the table: its routes, and what its buttons do."""

import asyncio
import time
from collections.abc import Callable
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.app.page.calls import MadeCall
from referee.app.page.server import jpeg_response, posted
from referee.app.page.set_up import SetUp
from referee.app.page.state import TableState
from referee.common.errors import RefereeError
from referee.engine import Referee
from referee.games.events.event import Event
from referee.games.events.standing import Ledger
from referee.rules import Card, Player, Side

_CLIP_PATIENCE_S = 2.0
"""A clip's last frames never come from a lost camera or a paused recording. After this long it is shown without."""


class Nothing(BaseModel):
    pass


class Overruling(BaseModel):
    id: int
    undo: bool = False


class CountCorrection(BaseModel):
    player: Player
    cards: Annotated[int, Field(ge=0, le=104)]


class StartingCounts(BaseModel):
    A: Annotated[int, Field(ge=1, le=104)]
    B: Annotated[int, Field(ge=1, le=104)]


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
    def __init__(self, state: TableState) -> None:
        self._table, self._game, self._book = state, state.game, state.keeper.book
        self._set_up = SetUp(state.game, state.recorder, state.is_demo)

    def routes(self) -> list[Route]:
        return [
            Route("/state", self._state),
            Route("/picture.jpg", self._picture),
            Route("/clip/{id:int}", self._clip),
            Route("/set-up", self._set_up.offer),
            posted("/set-up", self._set_up.choose),
            Route("/players", self._set_up.offer_players),
            posted("/players", self._set_up.choose_players),
            posted("/next-game", self._set_up.start_next_game),
            posted("/rules", self._set_up.choose_rules),
            posted("/keep-rule", self._set_up.keep_rule),
            posted("/voice", self._set_up.try_voice),
            posted("/pause", self._pause),
            posted("/mute", self._mute),
            posted("/hold", self._hold),
            posted("/new-game", self._new_game),
            posted("/overrule", self._overrule),
            posted("/card", self._correct_card),
            posted("/count", self._correct_count),
            posted("/starting-counts", self._give_counts),
        ]

    async def _state(self, request: Request) -> Response:
        self._book.watched_at = time.monotonic()
        return JSONResponse(self._table.to_json(request.query_params.get("calls")))

    async def _picture(self, request: Request) -> Response:
        return jpeg_response(self._book.replays.latest_jpeg)

    async def _clip(self, request: Request) -> Response:
        call, replays = self._call(request.path_params["id"]), self._book.replays
        self._book.fetched_at = time.monotonic()
        await asyncio.wait([asyncio.wrap_future(call.clip)], timeout=_CLIP_PATIENCE_S)
        data = None
        if not call.clip.done():
            data = await asyncio.wrap_future(replays.so_far(call.event))
        elif shelved := call.clip.result():
            data = await asyncio.wrap_future(replays.read(*shelved))
        if data is None:
            raise RefereeError("There is no replay of this call: its pictures could not be kept.")
        return Response(data, media_type="application/json")

    # Each of these runs on a worker thread, where it may wait for the engine.

    # The switches are flipped here, as the page's idea of one may be a press behind.

    def _pause(self, _: Nothing) -> None:
        self._game.toggle_pause().result()

    def _mute(self, _: Nothing) -> None:
        self._game.toggle_mute().result()

    def _hold(self, _: Nothing) -> None:
        self._game.toggle_hold().result()

    def _new_game(self, _: Nothing) -> None:
        self._game.new_game().result()

    def _overrule(self, overruling: Overruling) -> None:
        call = self._call(overruling.id).event

        def overrule(referee: Referee) -> list[Event]:
            # From the engine's own lines, as the book may be a moment behind.
            ledger = Ledger(line for line in self._game.lines if isinstance(line, Event))
            ruling = next(ruling for ruling in ledger.rulings if ruling.called is call)
            if not (ruling.can_reinstate if overruling.undo else ruling.can_overrule):
                raise RefereeError(
                    "That can no longer be undone." if overruling.undo else "That call cannot be overruled."
                )
            return referee.reinstate(call) if overruling.undo else referee.overrule(call)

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

    def _give_counts(self, counts: StartingCounts) -> None:
        self._judge(lambda referee: referee.give_counts({"A": counts.A, "B": counts.B}))

    def _judge(self, request: Callable[[Referee], list[Event]]) -> None:
        self._game.submit(request).result()

    def _call(self, call_id: int) -> MadeCall:
        if not 0 <= call_id < len(self._book.calls):
            raise RefereeError("There is no such call.")
        return self._book.calls[call_id]
