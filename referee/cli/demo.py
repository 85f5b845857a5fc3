"""`spit-referee demo`: referee a simulated game, from its pixels alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from referee.cli import options
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.switches import kinds_named
from referee.rules import Player

if TYPE_CHECKING:
    from referee.app.page.attach import Page

CLIP = Path(__file__).with_name("demo.mp4")
"""Filmed by the simulator, from drawn art."""


def demo(
    events: options.Events = None,
    players: options.Players = None,
    no_call: options.NoCall = None,
    language: options.Language = None,
    mute: options.Mute = False,
    no_page: options.NoPage = False,
    port: options.Port = 0,
) -> None:
    """Watch and hear the referee at work on a simulated game. It needs no camera."""
    from referee.cli.table_side import own_page

    page = None if no_page else own_page(port, is_demo=True)
    play_demo(page, options.names_from(players), kinds_named(no_call or ()), events, mute, language)


def play_demo(
    page: "Page | None",
    names: Mapping[Player, str] = DEFAULT_NAMES,
    calls_off: tuple[str, ...] = (),
    events: Path | None = None,
    mute: bool = False,
    language: str | None = None,
) -> None:
    from referee.app.live import Setup
    from referee.cli.table_side import play
    from referee.sources import Film, open_video

    words = options.words_for(options.language_from(language))
    with open_video(CLIP) as clip:
        # As a video it would skip frames to keep up, and on a slow computer the demo would miss its calls.
        film = Film("a simulated game", ((frame.t, frame.image) for frame in clip))
        play("demo", Setup(film.name, names, calls_off=calls_off, words=words), film, events, mute, page)
