"""`spit-referee review`: referee recorded games."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.app.settings import rules_named
from referee.cli import options
from referee.cli.outputs import check_log, check_mp4, check_report, open_log, refuse_clashes, unused_names
from referee.cli.summary import caption, summaries
from referee.cli.terminal import clock, progress, show, warn
from referee.common.area import TableArea
from referee.common.errors import RefereeError
from referee.games.events.calls import call_for
from referee.games.events.event import Event
from referee.games.events.log import read_header
from referee.games.record.sitting import read_sitting
from referee.rules import Player

if TYPE_CHECKING:
    from referee.app.live import Setup
    from referee.sources import Video


@dataclass(frozen=True)
class Outputs:
    events: Path | None
    report: Path | None
    mp4: Path | None = None

    @staticmethod
    def beside(video: Path) -> "Outputs":
        return Outputs(*unused_names(video.parent / video.stem, [".events.jsonl", ".report.html"]))

    @staticmethod
    def beside_log(log: Path) -> "Outputs":
        return Outputs(None, *unused_names(log.parent / log.stem.removesuffix(".events"), [".report.html"]))

    @property
    def paths(self) -> list[Path]:
        return [path for path in vars(self).values() if path]


def review(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO_OR_LOG...", readable=False, show_default=False)],
    events: options.Events = None,
    report: Annotated[
        Path | None, typer.Option("--report", metavar="FILE.html", help="Write a report that opens in any browser.")
    ] = None,
    mp4: Annotated[
        Path | None, typer.Option("--mp4", metavar="FILE.mp4", help="Write the game with the overlay and the voice.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Add the games to the history, with their clips.")] = False,
    players: options.Players = None,
    rule: options.Rule = None,
    deck: options.Deck = None,
    model: options.Model = None,
    profile: options.Profile = None,
    language: options.Language = None,
) -> None:
    """Referee recorded games, or make a report from a log. With no output named, results go beside each file."""
    given, area = options.names_from(players) if players else None, options.area_from(profile)
    rules_named(rule or [])  # a mistake in them is told once, not for each video
    named = Outputs(events, report, mp4)
    if named.paths and len(videos) > 1:
        raise RefereeError("An output can be named for one video only. Name none, and each goes beside its video.")
    if (events or mp4 or rule or deck or model or profile or language) and (log := next(filter(_is_log, videos), None)):
        raise RefereeError(f"{log} is a log, so it is already judged. It takes only --report, --players and --keep.")
    refuse_clashes(videos, named.paths)
    if events:
        check_log(events, "review", videos[0].name)
    if report:
        check_report(report)
    if mp4:
        check_mp4(mp4)

    words = options.words_for(options.language_from(language))

    def set_up(video: "Video") -> "Setup":
        return replace(setup_for(video, given, rule, deck, area), words=words).with_model(model, deck)

    if deck or model:
        from referee.learning.decks.models import load_models

        load_models(deck, model)  # a mistake in it is told once, not for each video
    failed = False
    for video in videos:
        try:
            if _is_log(video):
                outputs = named if named.paths or keep else Outputs.beside_log(video)
                _report_from_log(video, outputs, given, keep)
            else:
                _review(video, named if named.paths or keep else Outputs.beside(video), set_up, keep, given)
        except RefereeError as error:
            warn(str(error))
            failed = True
    if failed:
        raise typer.Exit(1)


def setup_for(
    video: "Video", names: Mapping[Player, str] | None, rule: list[str] | None, deck: str | None, area: TableArea | None
) -> "Setup":
    """The command line comes before what a recording says of its game."""
    from referee.app.live import Setup
    from referee.app.live.label import setup_in
    from referee.cli.remembered import deck_if_still_there

    recorded = setup_in(video.comment, video.name)
    if not rule and recorded.rules.names:
        show(f"House rules, as recorded: {', '.join(recorded.rules.names)}. For none, give --rule standard.")
    return Setup(
        names=names or recorded.names,
        rules=rules_named(rule) if rule else recorded.rules,
        deck=deck or deck_if_still_there(recorded.deck),
        area=area or recorded.area,
        later_names=() if names else recorded.later_names,
    )


def _review(
    path: Path, outputs: Outputs, set_up: Callable[["Video"], "Setup"], keep: bool, given: Mapping[Player, str] | None
) -> None:
    from referee.app.report.html import write_report
    from referee.app.report.reviewing import Review
    from referee.games.history.keeping import add_games
    from referee.sources.video import open_video

    with open_video(path) as video:
        setup = set_up(video)
        names = dict(setup.names)

        def show_call(event: Event) -> None:
            names.update(event.players or {})
            if call := call_for(event, names, setup.words):
                show(caption(event, call))

        with Review(path, video, setup, with_clips=bool(outputs.report or keep)) as review:
            with ExitStack() as stack:
                log = stack.enter_context(open_log(outputs.events, review.header)) if outputs.events else None
                film = None
                if outputs.mp4:
                    from referee.app.report.video import overlay_video

                    film = stack.enter_context(overlay_video(outputs.mp4, setup.names, setup.words, warn))
                with progress(video.name, video.duration_s) as done:
                    review.judge(show_call, done, log, film)
                    if not video.cut_short:
                        done(video.duration_s or review.t)
            games = review.sitting().games()
            if outputs.report:
                write_report(outputs.report, games, review.clip_of)
            show(f"{video.name}, {clock(review.t)}: {summaries(games, review.missed_s)}")
            for output in outputs.paths:
                show(f"Wrote {output}")
            if keep:
                show(add_games(review.sitting(), review.clip_of, given).words)


def _report_from_log(path: Path, outputs: Outputs, names: Mapping[Player, str] | None, keep: bool) -> None:
    from referee.app.report.html import write_report
    from referee.games.history.clips import clips_beside
    from referee.games.history.keeping import add_games

    sitting = read_sitting(path)
    if not (games := sitting.games()):
        raise RefereeError(f"{path} holds no game.")
    for game in games:
        game.names = names or game.names
    show(f"{path.name}: {summaries(games)}")
    if outputs.report:
        write_report(outputs.report, games, clips_beside(path))
        show(f"Wrote {outputs.report}")
    if keep:
        show(add_games(sitting, clips_beside(path), names).words)


def _is_log(path: Path) -> bool:
    """By its name too, so that a damaged log is not called a bad video."""
    return path.is_file() and (path.suffix.lower() == ".jsonl" or read_header(path) is not None)
