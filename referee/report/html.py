"""The report: one HTML file that holds its own styles, scripts and clips."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2

from referee.display import STATIC, script_hash
from referee.display.clips import has_clip
from referee.display.wording import clock, describe, table_json, title, tone
from referee.errors import RefereeError
from referee.events.standing import standing
from referee.report.evidence import cut_clips
from referee.report.record import GameRecord
from referee.report.statistics import card_counts, statistics_for
from referee.rules import PLAYERS, fewer
from referee.source import Frame
from referee.storage import replacing

_TEMPLATES = Path(__file__).parent / "templates"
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


def write_report(path: Path, game: GameRecord, frames: Iterable[Frame]) -> None:
    """`frames` is the game's video, from its start, for the clips."""
    script = _joined(STATIC / "diagram.js", STATIC / "replay.js", _TEMPLATES / "report.js")
    counts = card_counts(game.events)
    deals = sum(event.type == "deal" for event in game.events)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = templates.get_template("report.html").stream(
        style=_joined(STATIC / "base.css", _TEMPLATES / "report.css"),
        script=script,
        script_hash=script_hash(script),
        icon="data:image/svg+xml;base64," + base64.b64encode((STATIC / "icon.svg").read_bytes()).decode(),
        names=game.names,
        result=_result(game),
        length=clock(game.duration_s),
        facts=[
            game.video_name,
            clock(game.duration_s),
            "1 deal" if deals == 1 else f"{deals} deals",
            "House rules: " + ", ".join(game.rules.names) if game.rules.names else "Standard rules",
        ],
        notices=dict.fromkeys(event.text for event in game.events if event.type == "notice"),
        counts=counts,
        curves=_curves(game),
        statistics=_statistics(game),
        timeline=_timeline(game),
        game={
            "names": game.names,
            "steps": [
                {"table": table_json(table), "pile": event.pile}
                for event, table in zip(game.events, game.tables, strict=True)
            ],
        },
        clips=cut_clips(frames, game.events),
    )
    try:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(page)
    except OSError as error:
        raise RefereeError(f"Cannot write the report {path}: {error.strerror}.") from None


def _result(game: GameRecord) -> str:
    for event in reversed(standing(game.events)):
        if event.type == "game_end":
            return f"{game.names[event.player]} wins" if event.player else "A draw"
    last = next((table for table in reversed(game.tables) if table.cards), None)
    leader = fewer(last.cards) if last else None
    return f"Unfinished, with {game.names[leader]} ahead" if leader else "An unfinished game"


def _statistics(game: GameRecord) -> list[tuple[str, str, list[str]]]:
    players = [statistics_for(player, game.events) for player in PLAYERS]
    rows = []
    for field, form, label, meaning in _STATISTICS:
        values = [getattr(player, field) for player in players]
        rows.append((label, meaning, ["\N{EN DASH}" if value is None else form.format(value) for value in values]))
    return rows


def _timeline(game: GameRecord) -> list[dict[str, Any]]:
    return [
        {
            "clock": clock(event.t),
            "title": title(event),
            "tone": tone(event),
            "text": describe(event, game.names),
            "player": event.player or "",
            "has_clip": has_clip(event),
        }
        for event in game.events
    ]


def _curves(game: GameRecord) -> dict[str, Any] | None:
    """SVG paths of the cards that each player holds, in seconds across and cards down from the most."""
    held = [(event.decided, table.cards) for event, table in zip(game.events, game.tables, strict=True) if table.cards]
    if not held:
        return None
    most = max(1, *(max(cards.values()) for _, cards in held))
    paths = {
        player: f"M{held[0][0]:.1f} {most - held[0][1][player]}"
        + "".join(f"H{t:.1f}V{most - cards[player]}" for t, cards in held)
        + f"H{game.duration_s:.1f}"
        for player in PLAYERS
    }
    deals = [round(event.t, 1) for event in game.events if event.type == "deal"][1:]
    return {"most": most, "duration_s": max(1, round(game.duration_s, 1)), "paths": paths, "deals": deals}


def _joined(*files: Path) -> str:
    return "\n".join(file.read_text("utf-8") for file in files)
