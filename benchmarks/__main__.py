"""python -m benchmarks DATA [PART...]"""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

USUAL = ("games", "kitchen", "photos", "speed", "cards", "own_games", "blind_games")
OTHERS = ("validation", "new_deck", "tilt", "formats", "outages", "report", "endurance")


def main(
    data: Annotated[
        Path,
        typer.Argument(exists=True, file_okay=False, help="The data folder, with the scorers in tools/ beside it."),
    ],
    parts: Annotated[
        list[str] | None, typer.Argument(help=f"By default {', '.join(USUAL)}. Also {', '.join(OTHERS)}.")
    ] = None,
) -> None:
    """Print the figures that the documentation quotes."""
    if unknown := set(parts or ()) - {*USUAL, *OTHERS}:
        raise typer.BadParameter(f"there is no part {min(unknown)!r}")
    for part in parts or USUAL:
        import_module(f"benchmarks.{part}").run(data.resolve())


if __name__ == "__main__":
    typer.run(main)
