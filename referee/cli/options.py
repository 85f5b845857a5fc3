"""Options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from referee.errors import RefereeError
from referee.events.calls import DEFAULT_NAMES
from referee.rules import HOUSE_RULES, PLAYERS, Player
from referee.table.area import TableArea

MAX_NAME_LENGTH = 60

Source = Annotated[
    str, typer.Option("--source", metavar="0|URL|FILE", help="A camera's number or name, a stream, or a video file.")
]
Deck = Annotated[str | None, typer.Option("--deck", metavar="NAME", help="Read cards with a deck learned by `train`.")]
Players = Annotated[
    tuple[str, str] | None,
    typer.Option("--players", metavar="NAME NAME", help="First the player at the bottom (or left) of the picture."),
]
Rule = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME", help=f"A house rule; repeat it for more. {', '.join(HOUSE_RULES)}."),
]
Profile = Annotated[str | None, typer.Option("--profile", metavar="NAME", help="Use a table saved by `calibrate`.")]
Events = Annotated[Path | None, typer.Option("--events", metavar="FILE", help="Write the event log here.")]
Mute = Annotated[bool, typer.Option("--mute", help="Print the calls without saying them.")]


def names_from(players: tuple[str, str] | None) -> Mapping[Player, str]:
    if players is None:
        return DEFAULT_NAMES
    names = [" ".join(name.split()) for name in players]
    if not all(0 < len(name) <= MAX_NAME_LENGTH for name in names):
        raise RefereeError(f"Each player's name needs 1 to {MAX_NAME_LENGTH} characters.")
    if names[0].casefold() == names[1].casefold():
        raise RefereeError("The players need different names, or a call would not say who it is for.")
    return dict(zip(PLAYERS, names, strict=True))


def area_from(profile: str | None) -> TableArea | None:
    from referee.table.profile import load_profile

    return None if profile is None else load_profile(profile)
