"""Games written out line by line, and logs of simulated ones."""

from datetime import datetime

from referee.events.event import Event
from referee.events.log import log_bytes
from referee.events.stocks import StockTop
from referee.record.game import split_games
from referee.record.rows import RowLogger
from referee.rules import Card, Rules
from referee.simulator import observe
from referee.tracking.tracker import Tracker

DATE = datetime(2026, 5, 1, 19, 30)
STANDARD = Rules()


def event(t, kind, player=None, card=None, on=None, pile=None, **more):
    return Event(kind, t, t + 0.3, player, card and Card.parse(card), on and Card.parse(on), pile, **more)


def stock(t, player, place, top, size):
    """`top` is a card, `back` or `empty`."""
    card = None if top in ("back", "empty") else Card.parse(top)
    return StockTop(t, t + 0.3, player, place, "face" if card else top, card, size)


def row(t, player, tops):
    return [stock(t, player, place, top, place + 1) for place, top in enumerate(tops.split())]


def header(a="Ann", b="Bo", rules=STANDARD, date=DATE):
    return {"source": "game.mp4", "players": {"A": a, "B": b}, "rules": rules.names, "date": date.isoformat()}


def games_of(lines, **facts):
    return split_games(header(**facts), enumerate(lines, 2), DATE)


def write_log(path, lines, **facts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(log_bytes(header(**facts), lines))
    return path


def short_match(start_t=0, winner="A", first="5H"):
    """A finished game of one play. `winner` None is a draw, and `first` tells one such game from another."""
    following = Card.parse(first).rank % 13 + 1
    return [
        event(start_t, "deal", cards={"A": 26, "B": 26}),
        event(start_t + 2, "spit", "A", first, pile="right"),
        event(start_t + 2, "spit", "B", "JC", pile="left"),
        event(start_t + 3, "play", winner or "A", str(Card(following, "S")), first, "right"),
        event(start_t + 4, "deal_end", winner),
        event(start_t + 4, "game_end", winner),
    ]


def true_events(game):
    return [Event.from_json({**record, "decided": record["t"]}) for record in game.truth]


def refereed(game, seed=0):
    """The lines that the real tracker logs when it watches a simulated game."""
    tracker, rows, lines = Tracker(game.rules), RowLogger(), []
    for seen in observe(game, seed):
        lines += tracker.update(seen)
        lines += rows.see(seen.t, tracker.view)
    return [*lines, *tracker.finish()]
