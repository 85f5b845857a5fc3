"""`spit-referee doctor`: check everything that a game needs, and say how to fix it."""

from itertools import chain

import typer

from referee.app.settings import Settings, load_settings
from referee.cli import options
from referee.cli.terminal import show
from referee.common.errors import RefereeError


def doctor(source: options.Source = None, deck: options.Deck = None) -> None:
    """Check the camera, frame rate, voice, speaker and models."""
    from referee.app.live.checkup import Finding, check_up
    from referee.cli.remembered import remembered_setup

    try:
        settings, mistakes = load_settings(), []
    except RefereeError as error:
        settings, mistakes = Settings(), [Finding("settings", False, str(error))]
    setup = remembered_setup(settings, source, None, ["standard"], deck, None)
    healthy = True
    for finding in chain(mistakes, check_up(setup)):
        show(f"{'ok' if finding.ok else 'Fix':<6}{finding.part:<12}{finding.text}")
        healthy &= finding.ok
    if not healthy:
        raise typer.Exit(1)
