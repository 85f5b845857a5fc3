"""`spit-referee demo`: referee a simulated game, from its pixels alone."""

from referee.cli import options
from referee.events.switches import kinds_named


def demo(
    events: options.Events = None,
    players: options.Players = None,
    no_call: options.NoCall = None,
    mute: options.Mute = False,
    no_page: options.NoPage = False,
    port: options.Port = 0,
) -> None:
    """Watch and hear the referee at work on a simulated game. It needs no camera."""
    from referee.cli.table_side import play
    from referee.live import Setup
    from referee.simulator import demo_film
    from referee.source import Film

    film = Film("a simulated game", demo_film())
    setup = Setup(film.name, options.names_from(players), calls_off=kinds_named(no_call or ()))
    play("demo", setup, film, events, mute, None if no_page else port)
