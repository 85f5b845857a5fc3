"""Games written out line by line, and logs of simulated ones."""

from dataclasses import replace
from datetime import datetime
from random import Random

from referee.games.events.event import Event
from referee.games.events.log import log_bytes
from referee.games.events.stocks import StockTop
from referee.games.history.keeping import add_games
from referee.games.record.sitting import sitting_of
from referee.rules import DECK, SIDES, Card, Rules, opponent, other_side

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
    return sitting_of(header(**facts), enumerate(lines, 2), DATE).games()


def game_of(lines, **facts):
    [game] = games_of(lines, **facts)
    return game


def correction_of(call, t, reason="overrule"):
    return Event(
        "correction", t, t, call.player, call.card, pile=call.pile, reason=reason, overruled=call.t, call=call.type
    )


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


def long_match(seed, start_t=0, winner="A", plays=40):
    """A finished game with cards and a rhythm of its own. Its tenth card is an illegal play by B."""
    rng, t = Random(seed), start_t + 2
    cards = [str(card) for card in rng.sample(DECK, plays + 2)]
    tops = {"left": cards.pop(), "right": cards.pop()}
    lines = [event(start_t, "deal", cards={"A": 26, "B": 26})]
    lines += [event(t, "spit", player, tops[pile], pile=pile) for player, pile in zip("BA", tops, strict=True)]
    for number, card in enumerate(cards, 1):
        t, pile = round(t + rng.uniform(0.4, 2), 3), rng.choice(SIDES)
        kind, player, reason = ("illegal_play", "B", "rank") if number == 10 else ("play", rng.choice("AB"), None)
        lines.append(event(t, kind, player, card, tops[pile], pile, reason=reason))
        tops[pile] = card
    return [*lines, event(t, "deal_end", winner), event(t, "game_end", winner)]


def filmed_otherwise(lines, from_t=0, turned=False):
    """The same game in a video that starts later, or that has the players the other way round."""
    seat, side = (opponent, other_side) if turned else (str, str)
    return [
        replace(
            line,
            t=line.t - from_t,
            decided=line.decided - from_t,
            player=line.player and seat(line.player),
            pile=line.pile and side(line.pile),
        )
        for line in lines
        if line.t >= from_t
    ]


def keep(lines, clips=lambda _: None, names=None, **facts):
    return add_games(sitting_of(header(**facts), enumerate(lines), facts.get("date", DATE)), clips, names)


def clip_of(call):
    """It says which call it shows."""
    return {"mp4": call.type, "still": "", "times": [0], "moment": 0}


def true_events(game):
    return [Event.from_json({**record, "decided": record["t"]}) for record in game.truth]
