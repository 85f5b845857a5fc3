"""Attaches the page to a live game."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from referee.live import LiveGame
from referee.page.calls import CallBook
from referee.page.host import hosting
from referee.page.recording import Recorder

if TYPE_CHECKING:
    from uvicorn import Server


@contextmanager
def live_page(game: LiveGame, recorder: Recorder, port: int = 0, is_demo: bool = False) -> Iterator[str]:
    """Serve the page while the game runs, and yield its address."""
    book = CallBook()

    def server(port: int) -> "Server":
        from referee.page.live import LivePage
        from referee.page.server import make_server

        return make_server("live.html", LivePage(game, book, recorder, is_demo).routes(), port)

    with closing(book.replays), hosting(server, port) as address:
        game.attach(book)
        yield address
        book.linger()
