"""Runs a live game in the terminal. `live` and `demo` share it."""

from contextlib import ExitStack, suppress
from pathlib import Path

from referee.cli.browser import announce
from referee.cli.keyboard import has_keyboard, on_space
from referee.cli.summary import caption, no_layout, summary
from referee.cli.terminal import show, warn
from referee.engine import Referee
from referee.errors import RefereeError
from referee.events.calls import Call
from referee.events.event import Event
from referee.events.log import EventLog
from referee.live import Listener, LiveGame, Setup
from referee.page.attach import live_page
from referee.page.recording import Recorder
from referee.source import LiveSource, Source
from referee.voice import Voice


class Captions(Listener):
    def __init__(self) -> None:
        self.history: list[Event] = []

    def on_event(self, event: Event, call: Call | None) -> None:
        self.history.append(event)
        if call:
            with suppress(BrokenPipeError):
                show(caption(event, call))


def play(
    setup: Setup,
    source: Source,
    events: Path | None,
    mute: bool,
    page_port: int | None,
    *,
    record: bool = False,
    is_demo: bool = False,
) -> None:
    """Referee until the source ends or the user presses Ctrl-C. With no port there is no page."""
    captions = Captions()
    with ExitStack() as stack:
        header = {"source": source.name, "players": dict(setup.names), "rules": setup.rules.names, "deck": setup.deck}
        log = stack.enter_context(EventLog(events, **header)) if events else None
        voice = stack.enter_context(Voice(warn, muted=mute))
        game = LiveGame(setup, source, voice, log)
        game.attach(captions)
        recorder = Recorder(record, lambda: game.status().paused, show)
        game.attach(recorder)
        if page_port is not None:
            announce(stack.enter_context(live_page(game, recorder, page_port, is_demo)))
        stack.enter_context(on_space(lambda: game.submit(_toggle_hold)))
        keys = "Space holds the start of a deal; Ctrl-C stops." if has_keyboard() else "Ctrl-C stops."
        show(f"Watching {source.name}. {keys}")
        with suppress(KeyboardInterrupt):  # the usual way to end a game at a camera
            game.run()
            if not (game.found_table or isinstance(source, LiveSource)):
                raise no_layout(source.name)
            voice.finish()
    show(summary(captions.history, game.status().setup.names))
    if log and log.is_behind:
        raise RefereeError(f"The last events are missing from {log.path}: the disk is full or cannot be written.")
    if log and log.started:
        show(f"Wrote {log.path}")


def _toggle_hold(referee: Referee) -> list[Event]:
    held = not referee.game().held
    show("Holding the start of the deal. Press space again to release it." if held else "Released.")
    return referee.hold(held)
