"""`spit-referee review`: referee recorded games."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import options
from referee.cli.outputs import check_log, check_mp4, check_report, open_log, refuse_clashes, unused_names
from referee.cli.summary import caption, nothing_refereed, summary
from referee.cli.terminal import clock, progress, show, warn
from referee.decks.store import load_deck, load_reader
from referee.errors import RefereeError
from referee.events.calls import call_for
from referee.events.event import Event
from referee.report.record import GameRecord
from referee.settings import rules_named

if TYPE_CHECKING:
    from referee.live import Setup
    from referee.source import Frame, Video


@dataclass(frozen=True)
class Outputs:
    events: Path | None
    report: Path | None
    mp4: Path | None = None

    @staticmethod
    def beside(video: Path) -> "Outputs":
        return Outputs(*unused_names(video.parent / video.stem, [".events.jsonl", ".report.html"]))

    @property
    def paths(self) -> list[Path]:
        return [path for path in vars(self).values() if path]


def review(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", readable=False, show_default=False)],
    events: options.Events = None,
    report: Annotated[
        Path | None, typer.Option("--report", metavar="FILE.html", help="Write a report that opens in any browser.")
    ] = None,
    mp4: Annotated[
        Path | None, typer.Option("--mp4", metavar="FILE.mp4", help="Write the game with the overlay and the voice.")
    ] = None,
    players: options.Players = None,
    rule: options.Rule = None,
    deck: options.Deck = None,
    profile: options.Profile = None,
) -> None:
    """Referee recorded games. With no output named, the results go beside each video."""
    names, rules, area = options.names_from(players), rules_named(rule or []), options.area_from(profile)
    named = Outputs(events, report, mp4)
    if named.paths and len(videos) > 1:
        raise RefereeError("An output can be named for one video only. Name none, and each goes beside its video.")
    refuse_clashes(videos, named.paths)
    if events:
        check_log(events, "review", videos[0].name)
    if report:
        check_report(report)
    if mp4:
        check_mp4(mp4)

    import cv2

    from referee.cli.remembered import deck_if_still_there
    from referee.live import Setup
    from referee.live.label import setup_in

    def setup_for(video: "Video") -> Setup:
        """The command line comes before what a recording says of its game."""
        recorded = setup_in(video.comment, video.name)
        if not rule and recorded.rules.names:
            show(f"House rules, as recorded: {', '.join(recorded.rules.names)}. For none, give --rule standard.")
        return Setup(
            names=names if players else recorded.names,
            rules=rules if rule else recorded.rules,
            deck=deck or deck_if_still_there(recorded.deck),
            area=area or recorded.area,
        )

    cv2.setNumThreads(1)  # the pictures are small, and decoding and the models already fill the cores
    if deck:
        load_deck(deck)  # a mistake in it is told once, not for each video
    failed = False
    for video in videos:
        try:
            _review(video, named if named.paths else Outputs.beside(video), setup_for)
        except RefereeError as error:
            warn(str(error))
            failed = True
    if failed:
        raise typer.Exit(1)


def _review(path: Path, outputs: Outputs, setup_for: Callable[["Video"], "Setup"]) -> None:
    from referee.engine import Referee
    from referee.source.video import CUT_SHORT, open_video

    with open_video(path) as video, ExitStack() as stack:
        setup = setup_for(video)
        names, referee = setup.names, Referee(setup.rules, load_reader(setup.deck), setup.area)
        game = GameRecord(path.name, names, setup.rules)
        log = None
        if outputs.events:
            log = stack.enter_context(open_log(outputs.events, "review", video.name, names, setup.rules, setup.deck))
        unlogged: list[Event] = []
        film = None
        if outputs.mp4:
            from referee.report.video import overlay_video

            film = stack.enter_context(overlay_video(outputs.mp4, names, warn))

        def record(events: list[Event]) -> None:
            if not events:
                return
            game.add(events, referee.game())
            if film:
                film.say(events)
            unlogged.extend(events)
            # Notices alone must not replace an earlier log.
            while log and unlogged and any(event.type != "notice" for event in game.events):
                log.write(unlogged.pop(0))
            for event in events:
                if call := call_for(event, names):
                    show(caption(event, call))

        t = 0.0
        with progress(video.name, video.duration_s) as done:
            for frame, events in referee.watch(video):
                if film:
                    film.add(frame, referee.game(), referee.camera())
                record(events)
                if int(frame.t) != int(t):
                    done(frame.t)
                t = frame.t
            record(referee.finish())
            name = f"{path}, which is cut short at {clock(t)}" if video.cut_short else str(path)
            if failure := nothing_refereed(name, game.events, referee.camera()):
                raise failure
            if video.cut_short:
                record([Event("notice", t, t, text=CUT_SHORT)])
            else:
                done(video.duration_s or t)
    if outputs.report:
        game.duration_s = t
        _report(outputs.report, game, path)
    show(f"{video.name}, {clock(t)}: {summary(game.events, names)}")
    for output in outputs.paths:
        show(f"Wrote {output}")


def _report(path: Path, game: GameRecord, video_path: Path) -> None:
    from referee.report.html import write_report
    from referee.source.video import open_video

    with open_video(video_path) as video, progress("Cutting the clips", game.duration_s) as done:

        def frames() -> Iterator["Frame"]:
            for frame in video:
                done(frame.t)
                yield frame

        write_report(path, game, frames())
        done(game.duration_s)
