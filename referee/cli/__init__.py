"""The `spit-referee` command. Each subcommand has its own file, and imports what is slow only when it runs."""

import io
import signal
import sys
from importlib.metadata import version as version_of
from typing import Annotated

import typer

from referee.cli import (
    calibrate,
    decks,
    demo,
    detect,
    doctor,
    get_voice,
    history,
    live,
    mistake,
    models,
    options,
    review,
)
from referee.cli.terminal import show, warn
from referee.common.errors import RefereeError
from referee.common.storage import keep_private, sweep

# Typer's own tracebacks can print local variables, and with them the password in a stream's URL.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    port: options.Port = 0,
    mute: options.Mute = False,
    language: options.Language = None,
    phone_address: Annotated[
        str | None,
        typer.Option(metavar="IP", help="Wait for a phone at this address of the computer, not at its Wi-Fi's."),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """A camera referee for Spit, the two-player card race. With no command, it opens the start page."""
    if version:
        show(f"spit-referee {version_of('spit-referee')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from referee.cli.start import start

        if language is not None:
            options.language_from(language)
        start(port, mute, phone_address)
    elif port or mute or language or phone_address:
        context.fail(f"Put the options after the command: spit-referee {context.invoked_subcommand} --help lists them.")


app.command()(demo.demo)
app.command()(live.live)
app.command()(review.review)
app.command()(history.history)
app.add_typer(mistake.app, name="mistake")
app.command()(detect.detect)
app.command()(calibrate.calibrate)
app.command()(decks.train)
app.add_typer(decks.app, name="decks")
app.command()(doctor.doctor)
app.command()(get_voice.get_voice)
app.add_typer(models.app, name="models")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot spell must not stop a game
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # the terminal is closed
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    keep_private()
    sweep()
    try:
        app(prog_name="spit-referee")
    except RefereeError as error:
        warn(str(error))
        sys.exit(1)
    except MemoryError:
        warn("There is not enough memory for this. Close other programs, or use a smaller picture.")
        sys.exit(1)
