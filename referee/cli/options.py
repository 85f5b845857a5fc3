"""Options that several commands share."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from referee.app.settings import Settings, load_settings, player_names, save_settings
from referee.cli.terminal import warn
from referee.common.area import TableArea
from referee.common.errors import RefereeError
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.phrasebook import LANGUAGES, Phrasebook, built_in, language_named, load_phrasebook
from referee.games.events.switches import CALL_KINDS
from referee.rules import HOUSE_RULES, Player

Source = Annotated[
    str | None,
    typer.Option("--source", metavar="0|URL|FILE", help="A camera's number or name, a stream, or a video file."),
]
Deck = Annotated[str | None, typer.Option("--deck", metavar="NAME", help="Read cards with a deck learned by `train`.")]
Model = Annotated[
    Path | None,
    typer.Option("--model", metavar="FILE", help="Your own models: a folder from `models rebuild`, or an OBB .onnx."),
]
Players = Annotated[
    tuple[str, str] | None,
    typer.Option("--players", metavar="NAME NAME", help="First the player at the bottom (or left) of the picture."),
]
Rule = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME", help=f"A house rule; repeat it for more. {', '.join(HOUSE_RULES)}."),
]
NoCall = Annotated[
    list[str] | None,
    typer.Option(
        "--no-call",
        metavar="KIND",
        help=f"A kind of call to log but not make; repeat it for more. {', '.join(CALL_KINDS)}.",
    ),
]
Language = Annotated[
    str | None,
    typer.Option("--language", metavar="CODE", help=f"The language of the calls, from now on: {', '.join(LANGUAGES)}."),
]
Profile = Annotated[str | None, typer.Option("--profile", metavar="NAME", help="Use a table saved by `calibrate`.")]
Events = Annotated[Path | None, typer.Option("--events", metavar="FILE", help="Write the event log here.")]
Mute = Annotated[bool, typer.Option("--mute", help="Print the calls without saying them.")]
NoPage = Annotated[bool, typer.Option("--no-page", help="Do without the browser page.")]
Port = Annotated[
    int,
    typer.Option(
        "--port", metavar="N", min=0, max=65535, show_default=False, help="The page's port; by default any free one."
    ),
]


def names_from(players: tuple[str, str] | None) -> Mapping[Player, str]:
    return DEFAULT_NAMES if players is None else player_names(*players)


def language_from(code: str | None = None) -> str:
    """The one that is given, which is remembered, or else the one that was. Bad settings do not stop a review."""
    given = None if code is None else language_named(code)
    try:
        settings = load_settings()
        if given and given != settings.language:
            save_settings(replace(settings, language=given))
    except RefereeError as error:
        warn(f"The language is not remembered. {error}")
        settings = Settings()
    return given or settings.language


def words_for(language: str) -> Phrasebook:
    """A mistake in the family's own words does not stop a game."""
    try:
        return load_phrasebook(language)
    except RefereeError as error:
        warn(f"{error} Using the usual words.")
        return built_in(language)


def area_from(profile: str | None) -> TableArea | None:
    from referee.table.profile import load_profile

    return None if profile is None else load_profile(profile)
