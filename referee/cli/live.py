"""`spit-referee live`: referee a game as it is played."""

from datetime import datetime
from pathlib import Path

from referee.cli import options
from referee.cli.outputs import refuse_clashes, unused_names
from referee.rules import Rules
from referee.storage import user_folder


def live(
    source: options.Source = "0",
    events: options.Events = None,
    players: options.Players = None,
    rule: options.Rule = None,
    deck: options.Deck = None,
    profile: options.Profile = None,
    mute: options.Mute = False,
) -> None:
    """Referee a game from a camera, and call it aloud."""
    names, rules, area = options.names_from(players), Rules.named(rule or ()), options.area_from(profile)
    refuse_clashes([Path(source)], [events])
    if events is None:
        [events] = unused_names(user_folder() / "games" / f"{datetime.now():%Y-%m-%d-%H%M%S}", [".events.jsonl"])

    from referee.cli.table_side import play
    from referee.live import Setup
    from referee.source import open_source

    play(Setup(source, names, rules, deck, area), open_source(source), events, mute)
