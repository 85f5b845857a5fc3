"""Events and the table, put as the pages show them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from referee.common.view import GameView, PlaceView
from referee.games.events.calls import Call, call_for
from referee.games.events.event import Event
from referee.rules import HOUSE_RULES, JOKER, PLAYERS, Card, Player

CORRECTED = {"overrule": Call(("Overruled.",)), "reinstate": Call(("The call stands.",))}
"""By the reason of a correction. Shown, but not said."""

_SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_AS_TEXT = "\N{VARIATION SELECTOR-15}"
"""Keeps phones from drawing a suit as an emoji."""

_TITLES = {
    "illegal_play": "Illegal play",
    "take_back": "Taken back",
    "play_on": "Play on",
    "deal_end": "End of deal",
    "game_end": "Game over",
    "counts": "Card counts",
    "spit_again": "Spit",
    "hidden": "Out of sight",
    "resync": "Caught up",
    "suspicion": "Not called",
}
_WHY = {"color": "is the same colour as", "too_late": "came after"}
_RESYNCS = {
    "joined": "The referee picks up a deal already under way.",
    "camera_moved": "The camera moved, and the referee found the table again.",
}


def title(event: Event) -> str:
    return "Too late" if event.reason == "too_late" else _TITLES.get(event.type, event.type.capitalize())


def tone(event: Event) -> str:
    """`fault`, `go`, `result` or `plain`. Each has its own colour and sign."""
    if event.type in ("illegal_play", "foul") and event.reason != "too_late":
        return "fault"
    if event.type in ("deal", "stall", "spit_again") and not event.held:
        return "go"
    return "result" if event.type in ("deal_end", "slap", "game_end", "counts") else "plain"


def describe(event: Event, names: Mapping[Player, str]) -> str:
    """One line for a timeline. Unlike a call, it names suits and piles."""
    who = names[event.player] if event.player else "Someone"
    card, on = card_text(event.card), card_text(event.on)
    match event:
        case Event(type="deal", cards=cards) if cards:
            about = "about " if event.estimated else ""
            return ", ".join(f"{names[player]} has {about}{cards[player]}" for player in PLAYERS) + "."
        case Event(type="spit"):
            return f"{who} spits {card}."
        case Event(type="play" | "illegal_play"):
            play = f"{who} plays {card} on {on}{', the same colour' if event.reason == 'color' else ''}."
            return f"{play} It is played on, so it stands." if event.buried else play
        case Event(type="play_on"):
            return f"{card_text(event.card, 'The card')} stands."
        case Event(type="take_back"):
            return f"{who} takes back {card}."
        case Event(type="suspicion"):
            return "That may have been a foul, but the referee is not sure enough to call it."
        case Event(type="stall"):
            return "Nobody can move."
        case Event(type="overlooked"):
            return f"{who} has a move." if event.player else "Both players have a move."
        case Event(type="resync"):
            return _RESYNCS.get(event.reason or "", "The referee lost track, and goes by what the table shows.")
    call = call_for(event, names)
    return call.text if call else title(event)


def why_json(event: Event) -> dict[str, str] | None:
    """The two cards of an illegal play, and the words that go between them."""
    if not (event.type == "illegal_play" and event.card and event.on):
        return None
    return {"card": str(event.card), "words": _WHY.get(event.reason or "", "does not go on"), "on": str(event.on)}


def rules_text(names: Sequence[str]) -> str:
    """In the words of the set-up form."""
    others = "; ".join(HOUSE_RULES[name].summary for name in names if name != "speed")
    if "speed" in names:
        return f"Speed, with: {others}" if others else "Speed"
    return f"House rules: {others}" if others else "Standard rules"


def table_json(view: GameView) -> dict[str, Any]:
    """What static/diagram.js draws."""
    return asdict(view) | {
        "rows": {player: [_place_json(place) for place in row] for player, row in view.rows.items()},
        "piles": {side: _place_json(place) for side, place in view.piles.items()},
    }


def clock(t: float) -> str:
    return f"{int(t // 60)}:{int(t % 60):02d}"


def _place_json(place: PlaceView) -> dict[str, Any]:
    return {"shows": place.shows, "card": str(place.card) if place.card else None, "size": place.size}


def card_text(card: Card | None, unread: str = "an unread card") -> str:
    if card == JOKER:
        return "a joker"
    return str(card)[:-1] + _SUIT_SIGNS[card.suit] + _AS_TEXT if card else unread
