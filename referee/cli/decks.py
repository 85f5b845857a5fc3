"""`train`, which learns a deck from photos, and `decks`, which looks after the learned ones."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.terminal import progress, show, warn
from referee.common.errors import RefereeError
from referee.learning.decks import store

if TYPE_CHECKING:
    from referee.learning.decks.learn import Outcome

Name = Annotated[str, typer.Argument(metavar="NAME", help="The deck's name, as given to --deck.")]
Sources = Annotated[
    list[Path],
    typer.Argument(
        metavar="SOURCE...",
        help="Photos of the deck laid out with a row for each suit, ace to king; a folder of photos named by card; "
        "or a folder of photos with Ultralytics OBB labels.",
    ),
]

app = typer.Typer(rich_markup_mode=None)


def train(name: Name, sources: Sources) -> None:
    """Learn your own deck from a photo of it."""
    sheet = store.sheet_path(name)
    from referee.learning.decks.gather import gather
    from referee.learning.decks.learn import Course
    from referee.learning.decks.sheet import write_sheet

    gathered = gather(sources)
    write_sheet(gathered, sheet)
    for note in gathered.notes:
        warn(note)
    show(f"Cut out {len(gathered.faces)} cards and {'the' if gathered.backs else 'no'} back. Check them in {sheet}")
    if gathered.faults:
        raise RefereeError("\n  ".join(["Nothing was learned. Fix these and try again:", *gathered.complaints()]))
    for place, card in gathered.stand_ins.items():
        if not _agrees(f"The card in the place of {place} looks like {card}. Does it stand in for {place}?"):
            raise RefereeError(f"Nothing was learned. Put {place} in its place, or answer yes.")
    course = Course(name, gathered)
    if course.before.is_good:
        show("The referee reads this deck well already, so there is nothing to learn.")
    with nullcontext(lambda _: None) if course.before.is_good else progress("Learning", 1) as done:
        outcome = course.learn(done)
    _show_outcome(name, outcome)


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(question)
    except typer.Abort:  # nobody is there to answer
        return False


def _show_outcome(name: str, outcome: "Outcome") -> None:
    from referee.learning.decks.gathered import name_cards

    before, after = outcome.before, outcome.after
    show(f"Accuracy on {outcome.views} views not trained on: {before.accuracy:.1%} before, {after.accuracy:.1%} after.")
    if after.weak_cards:
        show(f"Still often misread: {name_cards(after.weak_cards)}. A sharper photo of each may help.")
    if outcome.saved:
        show(f"Saved {store.deck_path(name)}\nIt is used whenever its cards are on the table.")
    else:
        show(f"Kept the deck already saved as {name!r}, which does better.")


@app.callback(invoke_without_command=True)
def _decks(context: typer.Context) -> None:
    """List, remove, export and import learned decks."""
    if context.invoked_subcommand is None:
        list_()


@app.command("list")
def list_() -> None:
    """List the learned decks."""
    names = store.list_decks()
    for name in names:
        try:
            deck = store.load_deck(name)
            show(f"{name}: learned {deck.learned}, {deck.accuracy:.1%} of unseen views read right")
        except RefereeError as error:
            show(f"{name}: {error}")
    if not names:
        show("No decks are learned yet. Learn one with: spit-referee train NAME PHOTO")


@app.command()
def remove(name: Name) -> None:
    """Delete a learned deck."""
    store.remove_deck(name)
    show(f"Removed {name!r}.")


@app.command()
def export(
    name: Name,
    destination: Annotated[Path, typer.Argument(metavar="[FILE]", help="A new file, or a folder.")] = Path(),
) -> None:
    """Write a deck as one file, to copy to another computer."""
    show(f"Wrote {store.export_deck(name, destination)}")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file written by `decks export`.")],
    name: Annotated[str | None, typer.Option(help="What to call it, if not the file's name.")] = None,
) -> None:
    """Add a deck from another computer."""
    from referee.learning.decks.readers import import_deck

    show(f'Imported. Use it with: spit-referee live --deck "{import_deck(file, name)}"')
