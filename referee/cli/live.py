"""`spit-referee live`: referee a game as it is played."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from referee.cli import options
from referee.cli.outputs import refuse_clashes, unused_names
from referee.settings import load_settings
from referee.storage import user_folder


def live(
    source: options.Source = None,
    events: options.Events = None,
    players: options.Players = None,
    rule: options.Rule = None,
    deck: options.Deck = None,
    profile: options.Profile = None,
    mute: options.Mute = False,
    record: Annotated[
        bool | None, typer.Option("--record/--no-record", help="Save the video, for `review` to read later.")
    ] = None,
    no_page: options.NoPage = False,
    port: options.Port = 0,
) -> None:
    """Referee a game from a camera, and call it aloud."""
    refuse_clashes([Path(source)] if source else [], [events])
    if events is None:
        [events] = unused_names(user_folder() / "games" / f"{datetime.now():%Y-%m-%d-%H%M%S}", [".events.jsonl"])

    from referee.cli.remembered import remembered_setup
    from referee.cli.table_side import play
    from referee.source import open_source

    settings = load_settings()
    setup = remembered_setup(settings, source, players, rule, deck, profile)
    record = settings.record if record is None else record
    play(setup, open_source(setup.source), events, mute, None if no_page else port, record=record)
