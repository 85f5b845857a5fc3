"""What the report shows of one game."""

from collections.abc import Mapping, Sequence
from typing import Any

from referee.display.clips import Clips, clip_name, has_clip
from referee.display.wording import card_text, clock, describe, table_json, title, tone
from referee.events.event import Event
from referee.events.standing import LANDINGS, withdrawn_by
from referee.record.game import GameRecord
from referee.record.table import Moment, Table, moments
from referee.report.advice import WORDS, sentence, verdict
from referee.report.coaching import HABITS, NEED_ROWS, Finding, findings
from referee.report.statistics import card_counts, statistics_for
from referee.rules import PLAYERS, Player, fewer

_STATISTICS = (
    ("plays", "{}", "Plays", "Legal cards laid"),
    ("plays_per_minute", "{:.1f}", "Plays per minute", "While a deal was in play"),
    ("reaction_s", "{:.2f} s", "Reaction time", "Median, from a new top card to a play on it"),
    ("longest_run", "{}", "Longest run", "Plays in a row, unanswered"),
    ("illegal_plays", "{}", "Illegal plays", "Losing a race does not count"),
    ("fouls", "{}", "Fouls", "Two hands, two cards and other cheats"),
    ("races_won", "{}", "Races won", "The other's card came too late"),
    ("moves_overlooked", "{}", "Moves overlooked", "The table stood still with a move to make"),
    ("slaps_won", "{}", "Slaps won", "First hand down"),
)


def contents(game: GameRecord, clips: Clips | None) -> dict[str, Any]:
    played = moments(game)
    deals = sum(event.type == "deal" for event in game.events)
    timeline = _timeline(game, played, clips)
    found = findings(game, played)
    return {
        "names": game.names,
        "result": result(game),
        "facts": [
            f"{game.date.day} {game.date:%B %Y, %H:%M}",
            game.source,
            clock(game.end_t - game.start_t),
            "1 deal" if deals == 1 else f"{deals} deals",
            "House rules: " + ", ".join(game.rules.names) if game.rules.names else "Standard rules",
        ],
        "notices": dict.fromkeys(event.text for event in game.events if event.type == "notice"),
        "counts": card_counts(game.events),
        "curves": _curves(game, played),
        "statistics": _statistics(game),
        "timeline": timeline,
        "has_clips": any(entry["has_clip"] for entry in timeline),
        "clips": (
            (index, entry, clips and clips(entry["event"])) for index, entry in enumerate(timeline) if entry["has_clip"]
        ),
        "has_rows": bool(game.stocks),
        "coaching": {player: _coaching(game, found, player) for player in PLAYERS},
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
    leader = fewer(cards) if cards else None
    return f"Unfinished, with {game.names[leader]} ahead" if leader else "An unfinished game"


def _statistics(game: GameRecord) -> list[tuple[str, str, list[str]]]:
    players = [statistics_for(player, game.events) for player in PLAYERS]
    rows = []
    for field, form, label, meaning in _STATISTICS:
        values = [getattr(player, field) for player in players]
        rows.append((label, meaning, ["\N{EN DASH}" if value is None else form.format(value) for value in values]))
    return rows


def _timeline(game: GameRecord, played: Sequence[Moment], clips: Clips | None) -> list[dict[str, Any]]:
    """Every event as it was called, so an overruled call is there too, struck out."""
    overruled = {
        index
        for number, event in enumerate(game.events)
        if event.reason == "overrule"
        for index in withdrawn_by(event, game.events[:number])
    }
    entries, at = [], 0
    for index, event in sorted(enumerate(game.events), key=lambda numbered: numbered[1].t):
        while at + 1 < len(played) and played[at].t < event.t:
            at += 1
        moment = _moment_of(event, played, at)
        # A card that is taken back is shown where it lay.
        is_own = moment.event is not None and _is_same(moment.event, event)
        table = moment.after if moment.t <= event.t and not (is_own and event.type == "take_back") else moment.before
        pile = event.pile if event.type in (*LANDINGS, "take_back", "slap", "hidden") else None
        entries.append(
            {
                "event": event,
                "clock": clock(event.t),
                "title": "Overruled" if index in overruled else title(event),
                "tone": "plain" if index in overruled else tone(event),
                "text": _text(event, game.names),
                "player": event.player or "",
                "is_call": has_clip(event),
                "clip_name": clip_name(event),
                "is_overruled": index in overruled,
                "has_clip": bool(clips and has_clip(event) and clips(event)),
                "step": _step(table, pile),
            }
        )
    return entries


def _moment_of(event: Event, played: Sequence[Moment], first: int) -> Moment:
    """Several things can happen on one frame."""
    for index in range(first, len(played)):
        if played[index].t != event.t:
            break
        if (standing := played[index].event) and _is_same(standing, event):
            return played[index]
    return played[first]


def _is_same(standing: Event, called: Event) -> bool:
    """Corrections may have changed its card, or made it legal."""
    kinds = {standing.type, called.type}
    same_kind = len(kinds) == 1 or kinds == {"play", "illegal_play"}
    return same_kind and (standing.t, standing.player, standing.pile) == (called.t, called.player, called.pile)


def _text(event: Event, names: Mapping[Player, str]) -> str:
    match event:
        case Event(type="correction", reason="overrule", overruled=float(t)):
            return f"The players overrule the call at {clock(t)}."
        case Event(type="correction", reason="card"):
            where = f"{names[event.player]}'s row" if event.player and not event.pile else f"the {event.pile} pile"
            return f"The players correct a card in {where} to {card_text(event.card)}."
        case Event(type="correction", cards=cards) if cards:
            return "The players correct the count: " + ", ".join(f"{names[p]} has {cards[p]}" for p in PLAYERS) + "."
    return describe(event, names)


def _step(table: Table, pile: str | None, player: Player | None = None, place: int | None = None) -> dict[str, Any]:
    view = table_json(table.view())
    drawn = {key: view[key] for key in ("rows", "piles", "cards", "spit_cards", "estimated")}
    return {"table": drawn, "pile": pile, "player": player, "place": place}


def _coaching(game: GameRecord, found: Sequence[Finding], player: Player) -> list[dict[str, Any]]:
    groups = []
    for habit in HABITS:
        own = [(index, f) for index, f in enumerate(found) if (f.habit, f.player) == (habit, player)]
        if habit == "slow":
            own.sort(key=lambda numbered: -numbered[1].seconds)
        if game.stocks or habit not in NEED_ROWS:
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
    if not held:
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
