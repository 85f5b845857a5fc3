"""Attaches the page to a live game."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import TYPE_CHECKING, TypeAlias

from referee.app.live import LiveGame
from referee.app.page.host import hosting
from referee.app.page.keeper import Keeper
from referee.app.page.keys import Door
from referee.app.page.recording import Recorder
from referee.games.mistakes.footage import Footage

if TYPE_CHECKING:
    from starlette.routing import Route
    from uvicorn import Server

Page: TypeAlias = Callable[[LiveGame, Recorder, Keeper], AbstractContextManager[None]]
"""Shows a game for as long as it is entered."""


def live_routes(
    game: LiveGame,
    recorder: Recorder,
    keeper: Keeper,
    footage: Footage,
    is_demo: bool,
    run: str,
    has_start_page: bool = False,
) -> list["Route"]:
    from referee.app.page.after import AfterTheGame
    from referee.app.page.live import LivePage
    from referee.app.page.state import TableState
    from referee.app.page.teaching import TeachingPage
    from referee.app.page.voice import VoicePage

    page = LivePage(TableState(game, recorder, keeper, run, is_demo, has_start_page))
    others = (
        AfterTheGame(game, keeper, footage),
        VoicePage(lambda: game),
        TeachingPage(lambda: game, lambda: game.picture),
    )
    return [route for each in (page, *others) for route in each.routes()]


@contextmanager
def live_page(
    game: LiveGame, recorder: Recorder, keeper: Keeper, port: int = 0, is_demo: bool = False
) -> Iterator[Door]:
    """Serve the page while the game runs."""
    book, footage = keeper.book, Footage()

    def server(door: Door) -> "Server":
        from referee.app.page.server import make_server

        return make_server("live.html", live_routes(game, recorder, keeper, footage, is_demo, door.run), door)

    with closing(footage), hosting(server, port) as door:
        game.attach(footage)
        yield door
        book.linger()
