"""`spit-referee live`: referee a game as it is played."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from referee.app.settings import load_settings
from referee.cli import options
from referee.cli.outputs import check_log, refuse_clashes


def live(
    source: options.Source = None,
    events: options.Events = None,
    players: options.Players = None,
    rule: options.Rule = None,
    no_call: options.NoCall = None,
    deck: options.Deck = None,
    model: options.Model = None,
    profile: options.Profile = None,
    language: options.Language = None,
    mute: options.Mute = False,
    record: Annotated[
        bool | None, typer.Option("--record/--no-record", help="Save the video, for `review` to read later.")
    ] = None,
    no_page: options.NoPage = False,
    port: options.Port = 0,
) -> None:
    """Referee a game from a camera, and call it aloud."""
    refuse_clashes([Path(source)] if source else [], [events])
    if events:
        check_log(events, "live", "")

    from referee.cli.remembered import remembered_setup
    from referee.cli.table_side import own_page, play
    from referee.sources import open_source

    settings = replace(load_settings(), language=options.language_from(language))
    setup = remembered_setup(settings, source, players, rule, deck, profile, no_call).with_model(model, deck)
    record = settings.record if record is None else record
    play("live", setup, open_source(setup.source), events, mute, None if no_page else own_page(port), record=record)
