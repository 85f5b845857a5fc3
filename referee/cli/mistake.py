"""`spit-referee mistake`: save a mistake from a video, and see whether a saved one is still made."""

import re
from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from referee.cli import options
from referee.cli.outputs import check_new
from referee.cli.terminal import clock, show
from referee.common.errors import RefereeError

app = typer.Typer(no_args_is_help=True, help="Save a mistake by the referee, or replay a saved one.")

STILL_MADE = 3


@app.command()
def replay(file: Annotated[Path, typer.Argument(metavar="FILE.zip", readable=False, show_default=False)]) -> None:
    """Referee a saved mistake again. The exit status is 0 if the mistake is gone, and 3 if it is still made."""
    from referee.app.display.wording import describe, title
    from referee.games.mistakes.replay import replay_mistake

    replayed = replay_mistake(file)
    show(f"The player says: {replayed.mistake.claim.said or '(nothing)'}")
    for heading, events in (("When it was saved:", replayed.then), ("Now:", replayed.now)):
        show(heading + ("" if events else " nothing."))
        for event in events:
            show(f"{clock(event.t):>8}  {title(event)}: {describe(event, replayed.names)}")
    claim = replayed.mistake.claim
    if replayed.is_still_made:
        show("The mistake is still made.")
        raise typer.Exit(STILL_MADE)
    if claim.wrong_call or claim.missed:
        show("The mistake is no longer made.")
    else:
        show("The referee now rules differently. Compare that with what the player says.")


@app.command()
def save(
    video: Annotated[Path, typer.Argument(readable=False, show_default=False)],
    at: Annotated[str, typer.Option("--at", metavar="M:SS", help="When it happened, as the report gives it.")],
    said: Annotated[str, typer.Option("--said", metavar="WORDS", help="What really happened.")],
    to: Annotated[Path | None, typer.Option("--to", metavar="FILE.zip", help="By default, in the user folder.")] = None,
    rule: options.Rule = None,
    deck: options.Deck = None,
    profile: options.Profile = None,
) -> None:
    """Save a mistake that `review` made. A call at that time is taken to be the wrong one."""
    from referee.app.report.reviewing import Review
    from referee.cli.review import setup_for
    from referee.games.events.event import Event
    from referee.games.mistakes.file import PRIVACY, save_mistake
    from referee.games.mistakes.footage import Footage
    from referee.games.mistakes.mistake import LONGEST_WORDS, Claim
    from referee.sources import open_video

    t = _seconds(at)
    if len(said) > LONGEST_WORDS:
        raise RefereeError(f"--said takes up to {LONGEST_WORDS} characters.")
    if to:
        check_new(to, "--to")
    with open_video(video) as opened:
        setup = setup_for(opened, None, rule, deck, options.area_from(profile))
        with Review(video, opened, setup, with_clips=False) as review:
            review.judge()
    if t > review.t:
        raise RefereeError(f"{video} ends at {clock(review.t)}, before {at}.")
    events = [line for line in review.lines if isinstance(line, Event)]
    claim = Claim.at(t, events, said.encode(errors="replace").decode())
    start_t, end_t = claim.span_s(events)
    with open_video(video) as opened, closing(Footage()) as footage:
        for frame in takewhile(lambda frame: frame.t <= end_t, opened):
            if frame.t >= start_t:
                footage.on_frame(frame)
        setup = replace(setup, deck=setup.deck or review.deck)
        show(f"Wrote {save_mistake(claim, footage, review.header, review.lines, setup, to)}\n{PRIVACY}")


def _seconds(time: str) -> float:
    if not (match := re.fullmatch(r"(?:(\d{1,4}):)?(\d{1,5}(?:[.,]\d+)?)", time.strip())):
        raise RefereeError(f"--at takes minutes and seconds, such as 1:32, and not {time!r}.")
    return 60 * int(match[1] or 0) + float(match[2].replace(",", "."))
