"""The page at the table, as a part of the start page: one game after another at the same address."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from starlette.responses import JSONResponse, RedirectResponse
from starlette.routing import Router
from starlette.types import Receive, Scope, Send

from referee.app.live import LiveGame
from referee.app.page.attach import live_routes
from referee.app.page.keeper import Keeper
from referee.app.page.keys import new_key
from referee.app.page.recording import Recorder
from referee.app.page.server import with_files
from referee.games.mistakes.footage import Footage


class TablePage:
    def __init__(self) -> None:
        self.game: LiveGame | None = None
        self.is_demo = False
        self._router: Router | None = None
        self.left = threading.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        no_game = RedirectResponse("../") if scope["path"].endswith("/") else JSONResponse({"left": True})
        await (self._router or no_game)(scope, receive, send)

    @contextmanager
    def showing(self, game: LiveGame, recorder: Recorder, keeper: Keeper) -> Iterator[None]:
        """A film that has run out stays on show, with its replays and report, until the user leaves."""
        with closing(Footage()) as footage:
            game.attach(footage)
            routes = live_routes(game, recorder, keeper, footage, self.is_demo, new_key(), has_start_page=True)
            self._router, self.game = Router(with_files("live.html", routes)), game
            if self.left.is_set():  # while the game was starting
                self.leave()
            try:
                yield
                if not (game.ran_to_the_end or self.left.is_set()):
                    raise KeyboardInterrupt  # Ctrl-C ended the game, and ends the program too
                while not self.left.wait(0.2):  # on Windows, Ctrl-C cannot break into a longer wait
                    pass
            finally:
                self._router = self.game = None

    def expect_game(self) -> None:
        self.left.clear()

    def leave(self) -> None:
        self.left.set()
        if game := self.game:
            self._router = self.game = None
            game.stop()

    def is_in_view(self) -> bool:
        return self.game is not None and self.game.status().camera.places is not None
