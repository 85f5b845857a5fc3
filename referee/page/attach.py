"""Attaches the page to a live game."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from referee.live import LiveGame
from referee.page.calls import CallBook
from referee.page.host import hosting
from referee.page.keys import Door
from referee.page.recording import Recorder

if TYPE_CHECKING:
    from uvicorn import Server


@contextmanager
def live_page(game: LiveGame, recorder: Recorder, port: int = 0, is_demo: bool = False) -> Iterator[Door]:
    """Serve the page while the game runs."""
    book = CallBook(game.status)

    def server(door: Door) -> "Server":
        from referee.page.live import LivePage
        from referee.page.server import make_server

        return make_server("live.html", LivePage(game, book, recorder, is_demo, door.run).routes(), door)

    with closing(book.replays), hosting(server, port) as door:
        game.attach(book)
        yield door
        book.linger()
