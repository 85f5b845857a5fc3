"""`spit-referee doctor`: check everything that a game needs, and say how to mend it."""

import typer

from referee.cli import options
from referee.cli.terminal import show


def doctor(source: options.Source = "0", deck: options.Deck = None) -> None:
    """Check the camera, its frame rate, the voice, the speaker and the models."""
    from referee.live.checkup import check_up

    healthy = True
    for finding in check_up(source, deck):
        show(f"{'ok' if finding.ok else 'MEND':<6}{finding.part:<12}{finding.text}")
        healthy &= finding.ok
    if not healthy:
        raise typer.Exit(1)
