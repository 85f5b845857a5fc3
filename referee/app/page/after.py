"""The live page's report, and "Save this mistake"."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from referee.app.live import LiveGame
from referee.app.page.history import history_routes, report_response
from referee.app.page.keeper import Keeper
from referee.app.page.server import posted
from referee.common.errors import RefereeError
from referee.games.mistakes.file import save_mistake
from referee.games.mistakes.footage import Footage
from referee.games.mistakes.mistake import LAST_SECONDS, LONGEST_WORDS, Claim, Missed
from referee.rules import Player

_DECIDING_S = 3.0
"""A mistake's clip goes on for at least this long after it, so that a replay has time to decide."""


class Complaint(BaseModel):
    said: Annotated[str, Field(max_length=LONGEST_WORDS)]
    call: str | None = None
    """The name of the wrong call's clip. Without it, the ten seconds up to `t` are meant."""
    t: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.0
    missed: Missed | None = None
    player: Player | None = None


class AfterTheGame:
    def __init__(self, game: LiveGame, keeper: Keeper, footage: Footage) -> None:
        self._game, self._keeper, self._footage = game, keeper, footage
        self._saved: dict[str, Path] = {}

    def routes(self) -> list[Route]:
        return [
            Route("/report", self._report),
            posted("/mistake", self._save_mistake),
            Route("/mistake/{name}", self._copy_of_mistake),
            *history_routes(),
        ]

    def _report(self, request: Request) -> Response:
        book, response = self._keeper.book, Response("There is no game to report on.", media_type="text/plain")
        book.is_reporting = True  # a referee that has stopped waits for it
        if games := self._keeper.games():
            response = report_response(games[-1:], self._keeper.clip_of, to_save="save" in request.query_params)
        response.background = BackgroundTask(setattr, book, "is_reporting", False)
        return response

    def _save_mistake(self, complaint: Complaint) -> dict[str, str]:
        if complaint.call is None:
            t = min(complaint.t, self._game.status().t)
            about = complaint.model_dump(include={"said", "missed", "player"})
            claim = Claim(from_t=t - LAST_SECONDS, to_t=t, **about)
        elif call := self._keeper.call_named(complaint.call):
            claim = Claim.about(call.event, complaint.said)
        else:
            raise RefereeError("That call is from before the referee was last started, and its video is gone.")
        time.sleep(max(0.0, claim.to_t + _DECIDING_S - self._game.status().t))
        setup = self._game.setup_at(claim.from_t)
        setup = replace(setup, deck=setup.deck or self._game.status().camera.deck)
        path = save_mistake(claim, self._footage, self._keeper.header, self._game.lines[:], setup)
        self._saved[path.name] = path
        return {"path": str(path).encode(errors="replace").decode(), "name": path.name}

    def _copy_of_mistake(self, request: Request) -> Response:
        path = self._saved.get(request.path_params["name"])
        if not (path and path.is_file()):
            return PlainTextResponse("There is no such file.", 404)
        return FileResponse(path, filename=path.name)
