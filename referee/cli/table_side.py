"""Runs a live game in the terminal. `live` and `demo` share it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

import cv2

from referee.app.display.wording import CORRECTED
from referee.app.live import Listener, LiveGame, Setup
from referee.app.page.attach import Page, live_page
from referee.app.page.keeper import Keeper
from referee.app.page.recording import Recorder
from referee.app.voice import Voice
from referee.cli.browser import announce
from referee.cli.keyboard import has_keyboard, on_space
from referee.cli.outputs import Command, open_log, unused_names
from referee.cli.summary import caption, summaries, summary
from referee.cli.terminal import show, warn
from referee.common.errors import RefereeError
from referee.common.storage import new_log_file
from referee.games.events.calls import Call, call_for
from referee.games.events.event import Event
from referee.games.history.clips import beside
from referee.games.record.header import header_for
from referee.games.record.unrefereed import nothing_refereed
from referee.sources import Source


class Captions(Listener):
    def __init__(self) -> None:
        self.history: list[Event] = []

    def on_event(self, event: Event, call: Call | None) -> None:
        self.history.append(event)
        if call := call or CORRECTED.get(event.reason or ""):
            with suppress(BrokenPipeError):
                show(caption(event, call))


def own_page(port: int, is_demo: bool = False) -> Page:
    """A page that comes and goes with the game."""

    @contextmanager
    def page(game: LiveGame, recorder: Recorder, keeper: Keeper) -> Iterator[None]:
        with live_page(game, recorder, keeper, port, is_demo) as door:
            announce(door)
            yield

    return page


def play(
    command: Command,
    setup: Setup,
    source: Source,
    events: Path | None,
    mute: bool,
    page: Page | None,
    *,
    record: bool = False,
) -> None:
    """Referee until the source ends or the user stops it."""
    cv2.setNumThreads(1)  # the pictures are small, and OpenCV's other threads spin while they wait for more
    captions = Captions()
    with ExitStack() as stack:
        is_kept = events is None and command == "live"
        if is_kept:
            events = stack.enter_context(_default_log())
        header = header_for(command, source.name, setup.names, setup.rules, setup.deck)
        log = stack.enter_context(open_log(events, header)) if events else None
        voice = stack.enter_context(Voice(warn, muted=mute))
        game = LiveGame(setup, source, voice, log, skips_nothing=command == "demo")
        game.attach(captions)
        keeper = stack.enter_context(Keeper(game, header, log if is_kept else None, warn))
        recorder = Recorder(record, game.status, show, keeper.date, lambda: keeper.book.games_played)
        game.attach(recorder)
        if page:
            stack.enter_context(page(game, recorder, keeper))
        stack.enter_context(on_space(lambda: _toggle_hold(game)))
        keys = "Space holds the start of a deal; Ctrl-C stops." if has_keyboard() else "Ctrl-C stops."
        show(f"Watching {source.name}. {keys}")
        with suppress(KeyboardInterrupt):  # the usual way to end a game at a camera
            game.run()
            voice.finish()
        status = game.status()
        failure = None
        if game.ran_to_the_end:
            failure = nothing_refereed(source.name, captions.history, status.camera)
        keeper.finish()
        games = keeper.games()
        if games:
            show(summaries(games, status.missed_s))
        elif status.missed_s or not failure:
            show(summary(keeper.book.sitting.all_games[-1], status.missed_s))
        end = games[-1].first_deal_end if games and command == "demo" else None
        if end and (result := call_for(end, status.setup.names, status.setup.words)):
            show(result.text)
        if failure:
            raise failure
        if games and command == "live" and log and log.path.is_file() and not log.is_behind:
            _leave_report(log.path, keeper, is_kept)
    if log and log.is_behind:
        raise RefereeError(f"The last events are missing from {log.path}: the disk is full or cannot be written.")
    if log and log.started and log.path.exists():
        show(f"Wrote {log.path}")


def _leave_report(log: Path, keeper: Keeper, is_kept: bool) -> None:
    from referee.app.report.html import write_report
    from referee.games.history.shelf import changing

    [path] = unused_names(beside(log, ""), [".report.html"])
    try:
        with changing("write the report") if is_kept else nullcontext():
            if games := keeper.games():  # one may just have been renamed or deleted
                write_report(path, games, keeper.clip_of)
                show(f"Wrote {path}")
    except RefereeError as error:
        warn(str(error))  # the log is whole, and a report can be made from it


@contextmanager
def _default_log() -> Iterator[Path]:
    """A new file in the user folder, which is removed if it stays empty."""
    try:
        path = new_log_file()
    except OSError as error:
        raise RefereeError(f"Cannot write the event log in {error.filename}: {error.strerror}.") from None
    try:
        yield path
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def _toggle_hold(game: LiveGame) -> None:
    with suppress(RefereeError):  # the game has stopped
        game.toggle_hold().result()
        held = game.status().game.held
        show("Holding the start of the deal. Press space again to release it." if held else "Released.")
