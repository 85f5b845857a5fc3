"""`spit-referee models`: for people who train the shipped models, or their own."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.terminal import progress, show
from referee.errors import RefereeError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Rebuild the models, or export training scenes.")

ArtFolder = Annotated[
    Path | None,
    typer.Option("--art", exists=True, file_okay=False, help="Decks, tables and hands to add to the drawn ones."),
]
FontFolder = Annotated[
    Path | None, typer.Option("--fonts", exists=True, file_okay=False, help="More typefaces for the drawn decks.")
]


class Model(StrEnum):
    LOCATOR = "locator"
    READER = "reader"


@app.command()
def rebuild(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Where checkpoints and the finished models go.")],
    art: ArtFolder = None,
    fonts: FontFolder = None,
    minutes: Annotated[float, typer.Option(min=0.01, help="Training time for each model.")] = 180,
    only: Annotated[Model | None, typer.Option(help="Train one model of the two.")] = None,
    start_from: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Improve on the weights in this folder.")
    ] = None,
    learning_rate: Annotated[float, typer.Option(min=0)] = 3e-3,
    workers: Annotated[int, typer.Option(min=1, help="Processes that draw scenes.")] = max(
        1, (os.cpu_count() or 2) - 1
    ),
) -> None:
    """Train the locator and the reader, on a GPU if there is one. Run it again to go on after an interruption."""
    try:
        from referee.training import rebuild as training
    except ModuleNotFoundError as error:
        install = f'{sys.executable} -m pip install "spit-referee[train]"'
        raise RefereeError(f"Training needs the train extra. Install it with: {install}") from error
    from referee.training.loop import Plan
    from referee.training.materials import load_materials
    from referee.training.tasks import LOCATOR, READER

    materials = load_materials(art, fonts)
    for task in (LOCATOR, READER):
        if only in (None, task.name):
            weights = start_from / f"{task.name}.safetensors" if start_from else None
            plan = Plan(minutes * 60, workers, weights, learning_rate)
            show(f"Wrote {training.rebuild(task, materials, plan, folder, lambda status: show(str(status)))}")


@app.command()
def dataset(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="A new folder for the data set.")],
    art: ArtFolder = None,
    fonts: FontFolder = None,
    scenes: Annotated[int, typer.Option(min=2, help="How many pictures, of which a tenth are for validation.")] = 2000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Write generated scenes as an Ultralytics oriented-box data set of the cards that lie on top."""
    from referee.training.dataset import write_dataset
    from referee.training.materials import load_materials

    with progress("Drawing scenes", scenes) as advance:
        description = write_dataset(folder, load_materials(art, fonts), scenes, seed, advance)
    show(f"Wrote {description}")
