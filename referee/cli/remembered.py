"""Joins the command line to the settings that the page remembered. The command line comes first."""

from referee.app.live import Setup
from referee.app.settings import Settings, rules_named
from referee.cli import options
from referee.cli.terminal import show, warn
from referee.games.events.switches import kinds_named
from referee.learning.decks.store import list_decks
from referee.sources import list_cameras


def remembered_setup(
    settings: Settings,
    source: str | None,
    players: tuple[str, str] | None,
    rule: list[str] | None,
    deck: str | None,
    profile: str | None,
    no_call: list[str] | None = None,
) -> Setup:
    if not rule and settings.rules.names:
        show(f"House rules, as last time: {', '.join(settings.rules.names)}. For none, give --rule standard.")
    if not no_call and settings.calls_off:
        show(f"Not called, as last time: {', '.join(settings.calls_off)}. For every call, give --no-call none.")
    return Setup(
        source=source or _camera_number(settings.camera),
        names=options.names_from(players) if players else settings.names,
        rules=rules_named(rule) if rule else settings.rules,
        deck=deck or deck_if_still_there(settings.deck),
        area=options.area_from(profile),
        voice=settings.voice,
        calls_off=kinds_named(no_call) if no_call else settings.calls_off,
        words=options.words_for(settings.language),
    )


# What was remembered may be gone. That must not keep the page, where it is chosen afresh, from opening.


def _camera_number(camera: str | None) -> str:
    if camera is None:
        return "0"
    cameras = list_cameras()
    for found in cameras:
        if found.is_called(camera) or camera == str(found.index):
            return str(found.index)
    if cameras:
        warn(f"The camera {camera} is not plugged in. Using {cameras[0].name}.")
    return str(cameras[0].index) if cameras else "0"


def deck_if_still_there(deck: str | None) -> str | None:
    if deck is None or deck.casefold() in list_decks():
        return deck
    warn(f"The deck {deck} is not on this computer. Reading standard decks.")
    return None
