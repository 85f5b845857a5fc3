"""`spit-referee` with no command: the start page."""

from contextlib import suppress

from referee.app.page.host import hosting
from referee.app.page.server import make_server
from referee.app.page.start.dropped import DroppedVideo
from referee.app.page.start.lobby import Games, Lobby
from referee.app.page.start.routes import StartPage
from referee.cli.browser import announce
from referee.cli.demo import play_demo
from referee.cli.remembered import remembered_setup
from referee.cli.table_side import play
from referee.cli.terminal import show
from referee.sources.phone import home_addresses


def start(port: int, mute: bool, phone_address: str | None) -> None:
    games = Games(
        demo=lambda page: play_demo(page, mute=mute),
        live=lambda setup, source, page, record: play("live", setup, source, None, mute, page, record=record),
        setup=lambda settings, source: remembered_setup(settings, source, None, None, None, None),
    )
    lobby, dropped = Lobby(games), DroppedVideo()
    page = StartPage(lobby, dropped, (lambda: [phone_address]) if phone_address else home_addresses)
    try:
        with hosting(lambda door: make_server("start.html", page.routes(), door), port) as door:
            announce(door)
            show("Leave this window open while you play. Quit on the page, or with Ctrl-C.")
            with suppress(KeyboardInterrupt):
                lobby.run()
    finally:
        dropped.cancel()
