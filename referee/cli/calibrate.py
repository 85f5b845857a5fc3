"""`spit-referee calibrate`: check the table that the referee finds, correct it, and save it as a profile."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import options
from referee.cli.browser import announce
from referee.cli.terminal import show, warn
from referee.table.profile import profile_path, unused_profile_name

if TYPE_CHECKING:
    from referee.common.pixels import Image
    from referee.sources import Source

_HELD_FPS = 30


def calibrate(
    source: options.Source = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="The profile's name.")] = None,
    rule: options.Rule = None,
    deck: options.Deck = None,
    port: options.Port = 0,
) -> None:
    """Show the table as the referee finds it, to correct and save. It is never required."""
    name = unused_profile_name() if name is None else name
    profile_path(name)

    from referee.app.live import LiveGame
    from referee.app.page.calibrate import CalibrationPage
    from referee.app.page.host import hosting
    from referee.app.page.server import make_server
    from referee.app.settings import load_settings
    from referee.app.voice import Voice
    from referee.cli.remembered import remembered_setup
    from referee.sources import Film, LiveSource, open_source

    setup = remembered_setup(load_settings(), source, None, rule, deck, None)
    frames = open_source(setup.source)
    if not isinstance(frames, LiveSource):
        frames = Film(frames.name, _held_still(frames, lambda: game.status().game.phase != "searching"))
    with Voice(warn, muted=True) as voice:
        game = LiveGame(setup, frames, voice)
        page = CalibrationPage(game, name, show)
        game.attach(page)
        with hosting(lambda door: make_server("calibrate.html", page.routes(), door), port) as door:
            announce(door)
            show("Ctrl-C stops.")
            with suppress(KeyboardInterrupt):
                game.run()


def _held_still(video: "Source", has_table: Callable[[], bool]) -> Iterator[tuple[float, "Image"]]:
    """A recording plays until the rows are dealt, and then stays on that picture."""
    with video:
        for frame in video:
            yield frame.t, frame.image
            if has_table():
                break
    for step in count(1):
        yield frame.t + step / _HELD_FPS, frame.image
