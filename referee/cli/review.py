"""`spit-referee review`: referee recorded games."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import options
from referee.cli.outputs import refuse_clashes, unused_names
from referee.cli.summary import caption, no_layout, summary
from referee.cli.terminal import clock, progress, show, warn
from referee.errors import RefereeError
from referee.events.calls import call_for
from referee.events.event import Event
from referee.events.log import EventLog
from referee.rules import Player, Rules

if TYPE_CHECKING:
    from referee.engine import Referee


@dataclass(frozen=True)
class Outputs:
    events: Path | None

    @staticmethod
    def beside(video: Path) -> "Outputs":
        return Outputs(*unused_names(video.parent / video.stem, [".events.jsonl"]))

    @property
    def paths(self) -> list[Path]:
        return [path for path in vars(self).values() if path]


def review(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", readable=False, show_default=False)],
    events: options.Events = None,
    players: options.Players = None,
    rule: options.Rule = None,
    deck: options.Deck = None,
    profile: options.Profile = None,
) -> None:
    """Referee recorded games. With no output named, the results go beside each video."""
    names, rules, area = options.names_from(players), Rules.named(rule or ()), options.area_from(profile)
    named = Outputs(events)
    if named.paths and len(videos) > 1:
        raise RefereeError("An output can be named for one video only. Name none, and each goes beside its video.")
    refuse_clashes(videos, named.paths)

    from referee.decks.store import load_reader
    from referee.engine import Referee

    reader = load_reader(deck)
    failed = False
    for video in videos:
        referee = Referee(rules, reader, area)
        try:
            _review(video, named if named.paths else Outputs.beside(video), referee, names, rules, deck)
        except RefereeError as error:
            warn(str(error))
            failed = True
    if failed:
        raise typer.Exit(1)


def _review(
    path: Path, outputs: Outputs, referee: "Referee", names: Mapping[Player, str], rules: Rules, deck: str | None
) -> None:
    from referee.source.video import CUT_SHORT, open_video

    history: list[Event] = []
    with open_video(path) as video, ExitStack() as stack:
        header = {"source": video.name, "players": dict(names), "rules": rules.names, "deck": deck}
        log = stack.enter_context(EventLog(outputs.events, **header)) if outputs.events else None

        def record(events: list[Event]) -> None:
            for event in events:
                history.append(event)
                if log:
                    log.write(event)
                if call := call_for(event, names):
                    show(caption(event, call))

        t = 0.0
        with progress(video.name, video.duration_s) as done:
            for frame in video:
                record(referee.update(frame))
                if int(frame.t) != int(t):
                    done(frame.t)
                t = frame.t
            record(referee.finish())
            if not referee.found_table:
                raise no_layout(f"{path}, which is cut short at {clock(t)}" if video.cut_short else str(path))
            if video.cut_short:
                record([Event("notice", t, t, text=CUT_SHORT)])
            else:
                done(video.duration_s or t)
        if log:
            log.start()
    show(f"{video.name}, {clock(t)}: {summary(history, names)}")
    for output in outputs.paths:
        show(f"Wrote {output}")
