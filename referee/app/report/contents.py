"""What the report shows of one game."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from referee.app.display.clips import Clips, clip_name, has_clip
from referee.app.display.wording import card_text, clock, describe, rules_text, table_json, title, tone
from referee.app.report.advice import WORDS, sentence, verdict
from referee.app.report.coaching import HABITS, Finding, findings
from referee.app.report.statistics import card_counts, statistics_for
from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS
from referee.games.record.game import GameRecord
from referee.games.record.table import Moment, TableState, moments
from referee.rules import PLAYERS, Player, fewer

_STATISTICS = (
    ("plays", "{}", "Plays", "Legal cards laid"),
    ("plays_per_minute", "{:.1f}", "Plays per minute", "While cards were in play"),
    ("reaction_s", "{:.2f} s", "Reaction time", "Median, from a new top card to a play on it"),
    ("longest_run", "{}", "Longest run", "Plays one after another, unanswered"),
    ("illegal_plays", "{}", "Illegal plays", "Losing a race does not count"),
    ("fouls", "{}", "Fouls called", "Two hands, two cards and other cheats"),
    ("races_won", "{}", "Races won", "The other's card came too late"),
    ("moves_overlooked", "{}", "Moves overlooked", "The table stood still with a move to make"),
    ("slaps_won", "{}", "Slaps won", "First hand down"),
)
_NEED_BOTH_ROWS = ("plays", "longest_run", "fouls", "moves_overlooked", "slaps_won")


def contents(game: GameRecord, clips: Clips | None) -> dict[str, Any]:
    played = moments(game)
    coached = [player for player in PLAYERS if any(stock.player == player for stock in game.stocks)]
    if game.has_both_rows:  # a slap is judged without them
        coached = list(PLAYERS)
    timeline = _timeline(game, played, clips)
    found = findings(game, played)
    return {
        "names": game.names,
        "result": result(game),
        "facts": [
            f"{game.date.day} {game.date:%B %Y, %H:%M}",
            game.source,
            clock(game.end_t - game.start_t),
            game.has_both_rows and f"{game.deals} deal{'s' * (game.deals != 1)}",
            rules_text(game.rules.names),
        ],
        "notices": dict.fromkeys(event.text for event in game.events if event.type == "notice"),
        "counts": card_counts(game) if game.has_both_rows else None,
        "curves": _curves(game, played),
        "statistics": _statistics(game),
        "timeline": timeline,
        "about_clips": _about_clips(timeline),
        "clips": (
            (index, entry, clips and clips(entry["event"])) for index, entry in enumerate(timeline) if entry["has_clip"]
        ),
        "has_rows": bool(game.stocks),
        "coaching": {player: _coaching(game, found, player) for player in coached},
        "verdicts": {player: verdict(found, player) for player in PLAYERS},
        "tables": {
            "names": game.names,
            "events": [entry["step"] for entry in timeline],
            "findings": [_step(f.table, f.pile, f.player, f.table.place_of(f.player, f.card)) for f in found],
        },
    }


def result(game: GameRecord) -> str:
    if ending := game.ending:
        return f"{game.names[ending.player]} wins" if ending.player else "A draw"
    cards = next((moment.after.cards for moment in reversed(moments(game)) if moment.after.cards), None)
    cards = None if game.lacks_a_row else cards
    leader = fewer(cards) if cards else None
    return f"Unfinished, with {game.names[leader]} ahead" if leader else "An unfinished game"


def _statistics(game: GameRecord) -> list[tuple[str, str, list[str]]]:
    players = [statistics_for(player, game) for player in PLAYERS]
    rows = []
    for field, form, label, meaning in _STATISTICS:
        values = [getattr(player, field) for player in players]
        if game.has_both_rows or field not in _NEED_BOTH_ROWS:
            rows.append((label, meaning, ["\N{EN DASH}" if value is None else form.format(value) for value in values]))
    return rows


def _timeline(game: GameRecord, played: Sequence[Moment], clips: Clips | None) -> list[dict[str, Any]]:
    """Every event as it was called, so an overruled call is there too, struck out."""
    own_moments = {_key(moment.event): moment for moment in played if moment.event}
    entries = []
    for ruling in sorted(game.ledger.rulings, key=lambda ruling: ruling.called.t):
        event = ruling.corrected
        if (stands := ruling.stands) and (moment := own_moments.get(_key(stands))):
            table = moment.before if event.type == "take_back" else moment.after  # that card is shown where it lay
        else:
            table = played[max(0, bisect_right(played, event.t, key=lambda moment: moment.t) - 1)].after
        pile = event.pile if event.type in (*LANDINGS, "take_back", "slap", "hidden") else None
        entries.append(
            {
                "event": event,
                "clock": clock(event.t),
                "title": "Overruled" if ruling.is_struck else title(event),
                "tone": "plain" if ruling.is_struck else tone(event),
                "text": _text(event, game),
                "player": event.player or "",
                "is_call": has_clip(event),
                "clip_name": clip_name(event),
                "is_overruled": ruling.is_struck,
                "has_clip": bool(clips and has_clip(event) and clips(event)),
                "step": _step(table, pile),
            }
        )
    return entries


def _about_clips(timeline: Sequence[Mapping[str, Any]]) -> str:
    if any(entry["has_clip"] for entry in timeline):
        return "Events marked “clip” come with their seconds of video."
    if any(entry["is_call"] for entry in timeline):
        return "This report was made from the log alone, so it has no clips."
    return "The referee made no call, so there are no clips."


def _key(event: Event) -> tuple[object, ...]:
    """Several things can happen on one frame."""
    return event.type, event.t, event.player, event.pile


def _text(event: Event, game: GameRecord) -> str:
    names = game.names
    match event:
        case Event(type="spit", player=player) if player and game.rules.speed:
            return f"{names[player]} turns up {card_text(event.card)}."
        case Event(type="correction", reason="overrule", overruled=float(t)):
            return f"The players overrule the call at {clock(t)}."
        case Event(type="correction", reason="reinstate", overruled=float(t)):
            return f"The players let the call at {clock(t)} stand after all."
        case Event(type="correction", reason="card"):
            where = f"{names[event.player]}'s row" if event.player and not event.pile else f"the {event.pile} pile"
            return f"The players correct a card in {where} to {card_text(event.card)}."
        case Event(type="correction", cards=cards) if cards:
            return "The players correct the count: " + ", ".join(f"{names[p]} has {cards[p]}" for p in PLAYERS) + "."
    return describe(event, names)


def _step(
    table: TableState, pile: str | None, player: Player | None = None, place: int | None = None
) -> dict[str, Any]:
    view = table_json(table.view())
    drawn = {key: view[key] for key in ("rows", "piles", "cards", "spit_cards", "estimated")}
    return {"table": drawn, "pile": pile, "player": player, "place": place}


def _coaching(game: GameRecord, found: Sequence[Finding], player: Player) -> list[dict[str, Any]]:
    groups = []
    for habit in HABITS:
        own = [(index, f) for index, f in enumerate(found) if (f.habit, f.player) == (habit, player)]
        if habit == "slow":
            own.sort(key=lambda numbered: -numbered[1].seconds)
        if game.has_both_rows if habit == "slap" else game.stocks:
            items = [(index, clock(finding.t), sentence(finding, game.names)) for index, finding in own]
            groups.append({"habit": habit, "heading": WORDS[habit].heading, "findings": items})
    return groups


def _curves(game: GameRecord, played: Sequence[Moment]) -> dict[str, Any] | None:
    """SVG paths of the cards that each player holds, in seconds across and cards down from the most."""
    held = [
        (max(0, moment.t - game.start_t), moment.after.cards)
        for moment in played
        if moment.event and moment.after.cards
    ]
    if not held or game.lacks_a_row:
        return None
    most = max(1, *(max(cards.values()) for _, cards in held))
    duration_s = max(1, round(max(game.end_t - game.start_t, held[-1][0]), 1))
    paths = {
        player: f"M{held[0][0]:.1f} {most - held[0][1][player]}"
        + "".join(f"H{t:.1f}V{most - cards[player]}" for t, cards in held)
        + f"H{duration_s}"
        for player in PLAYERS
    }
    deals = [round(event.t - game.start_t, 1) for event in game.events if event.type == "deal"][1:]
    clocks = clock(game.start_t), clock(game.end_t)
    return {"most": most, "duration_s": duration_s, "paths": paths, "deals": deals, "clocks": clocks}
