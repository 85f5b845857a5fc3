"""`spit-referee doctor`: check everything that a game needs, and say how to mend it."""

import typer

from referee.cli import options
from referee.cli.terminal import show
from referee.settings import load_settings


def doctor(source: options.Source = None, deck: options.Deck = None) -> None:
    """Check the camera, frame rate, voice, speaker and models."""
    from referee.cli.remembered import remembered_setup
    from referee.live.checkup import check_up

    setup = remembered_setup(load_settings(), source, None, ["standard"], deck, None)
    healthy = True
    for finding in check_up(setup):
        show(f"{'ok' if finding.ok else 'MEND':<6}{finding.part:<12}{finding.text}")
        healthy &= finding.ok
    if not healthy:
        raise typer.Exit(1)
