"""python -m benchmarks [PART...] [--data DIR]"""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

DRAWN = (
    "speed",
    "hours",
    "starts",
    "speed_games",
    "tilt",
    "formats",
    "commands",
    "coaching",
    "history",
    "keeping",
    "endurance",
    "speech",
    "phone",
    "cards",
    "validation",
    "new_deck",
)
"""These need no data. Those that film games use drawn art, unless they are given some."""
NEED_DATA = ("games", "variants", "kitchen", "jointed", "photos", "outages", "as_camera", "busy")
USUAL = ("games", "kitchen", "jointed", "photos", "speed", "cards", "speed_games")


def main(
    parts: Annotated[
        list[str] | None,
        typer.Argument(help=f"{', '.join(DRAWN)}; and with --data, {', '.join(NEED_DATA)}. By default the usual ones."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="The data folder, with the scorers in tools/ beside it."),
    ] = None,
) -> None:
    """Print the figures that the documentation quotes."""
    for part in parts or ():
        if part not in (*DRAWN, *NEED_DATA):
            raise typer.BadParameter(f"there is no part {part!r}. A data folder goes after --data.")
        if part in NEED_DATA and not data:
            raise typer.BadParameter(f"{part} needs --data.")
    for part in parts or [part for part in USUAL if data or part in DRAWN]:
        import_module(f"benchmarks.{part}").run(data and data.resolve())


if __name__ == "__main__":
    typer.run(main)
