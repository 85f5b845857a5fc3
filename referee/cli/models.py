"""`spit-referee models`: for people who train the shipped models, or their own."""

import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.extra import require_train_extra
from referee.cli.terminal import progress, show
from referee.common.errors import RefereeError
from referee.common.storage import bundled, replacing

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Export a model or training scenes for Ultralytics, or rebuild the models.",
)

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
    INDEX = "index"


@app.command()
def rebuild(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Where checkpoints and the finished models go.")],
    art: ArtFolder = None,
    fonts: FontFolder = None,
    minutes: Annotated[float, typer.Option(min=0.01, help="Training time for each model.")] = 180,
    only: Annotated[Model | None, typer.Option(help="Train one model of the three.")] = None,
    start_from: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Improve on the weights in this folder.")
    ] = None,
    learning_rate: Annotated[float, typer.Option(min=0)] = 3e-3,
    frozen_layers: Annotated[int, typer.Option(min=0, max=6, help="With --start-from: first layers to keep.")] = 0,
    keep: Annotated[float, typer.Option(min=0, max=1, help="With --start-from: their share in the result.")] = 0,
    workers: Annotated[int, typer.Option(min=1, help="Processes that draw scenes.")] = max(
        1, (os.cpu_count() or 2) - 1
    ),
) -> None:
    """Train the models, on a GPU if there is one. Run it again to go on after an interruption."""
    names = [only] if only else list(Model)
    for path in (folder / f"{name}.onnx" for name in names):
        if os.path.lexists(path) and not path.with_suffix(".safetensors").exists():
            raise RefereeError(f"{path} is not from an earlier run, and would be lost. Name another folder.")
    require_train_extra("Training")
    from referee.learning.decks.cutting import Cutter
    from referee.learning.training import rebuild as training
    from referee.learning.training.index_task import INDEX
    from referee.learning.training.locator_task import LOCATOR
    from referee.learning.training.loop import Plan
    from referee.learning.training.materials import load_materials
    from referee.learning.training.reader_task import READER

    materials = load_materials(art, fonts, Cutter().card_in)
    for task in (LOCATOR, READER, INDEX):
        if task.name in names:
            weights = start_from / f"{task.name}.safetensors" if start_from else None
            plan = Plan(minutes * 60, workers, weights, learning_rate, frozen_layers if weights else 0, keep)
            show(f"Wrote {training.rebuild(task, materials, plan, folder, lambda status: show(str(status)))}")


@app.command()
def dataset(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="A new folder for the data set.")],
    art: ArtFolder = None,
    fonts: FontFolder = None,
    scenes: Annotated[int, typer.Option(min=2, help="How many pictures, of which a tenth are for validation.")] = 2000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="Draw only the cards of this learned deck.")] = None,
) -> None:
    """Write generated scenes as an Ultralytics oriented-box data set of the cards that lie on top."""
    from referee.learning.decks.cutouts import load_cutouts
    from referee.learning.decks.cutting import Cutter
    from referee.learning.training.dataset import write_dataset
    from referee.learning.training.materials import load_materials

    own = None if deck is None else load_cutouts(deck)
    materials = replace(load_materials(art, fonts, Cutter().card_in), only_deck=own)
    with progress("Drawing scenes", scenes) as advance:
        description = write_dataset(folder, materials, scenes, seed, advance)
    show(f"Wrote {description}")


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE.onnx", help="A new file.")],
    deck: Annotated[str | None, typer.Option(metavar="NAME", help="Read cards as this learned deck does.")] = None,
) -> None:
    """Write one model that Ultralytics' YOLO(FILE) loads, and that names the top cards as oriented boxes."""
    if file.suffix != ".onnx":
        raise RefereeError(f"Ultralytics goes by a file's ending, so name it {file.stem or 'cards'}.onnx.")
    if os.path.lexists(file):
        raise RefereeError(f"{file} already exists. Choose another file name.")
    require_train_extra("Exporting a model")
    from referee.learning.decks.readers import reader_model
    from referee.learning.training.single_graph import single_graph

    model = single_graph((bundled("models") / "locator.onnx").read_bytes(), *reader_model(deck))
    try:
        with replacing(file) as scratch:
            scratch.write_bytes(model)
    except OSError as error:
        raise RefereeError(f"Cannot write {file}: {error.strerror}.") from None
    show(f"Wrote {file}")
