"""Attaches the page to a live game."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from referee.live import LiveGame
from referee.mistakes.footage import Footage
from referee.page.host import hosting
from referee.page.keeper import Keeper
from referee.page.keys import Door
from referee.page.recording import Recorder

if TYPE_CHECKING:
    from uvicorn import Server


@contextmanager
def live_page(
    game: LiveGame, recorder: Recorder, keeper: Keeper, port: int = 0, is_demo: bool = False
) -> Iterator[Door]:
    """Serve the page while the game runs."""
    book, footage = keeper.book, Footage()

    def server(door: Door) -> "Server":
        from referee.page.after import AfterTheGame
        from referee.page.live import LivePage
        from referee.page.server import make_server

        pages = LivePage(game, book, recorder, is_demo, door.run), AfterTheGame(game, keeper, footage)
        return make_server("live.html", [route for page in pages for route in page.routes()], door)

    with closing(footage), hosting(server, port) as door:
        game.attach(footage)
        yield door
        book.linger()
