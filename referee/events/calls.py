"""The words that the referee says for each event."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.events.event import Event
from referee.rules import DECK, PLAYERS, SIDES, Card, Player, other_side

DEFAULT_NAMES: Mapping[Player, str] = {"A": "Player A", "B": "Player B"}
READY, SPIT = "Ready...", "Spit!"

_RANKS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_FOULS = {
    "two_hands": "one hand only.",
    "two_cards": "one card at a time.",
    "early_spit": "wait for the call to spit.",
    "took_back_legal": "that card was played. Leave it.",
}


@dataclass(frozen=True)
class Call:
    phrases: tuple[str, ...]
    """Short pieces from a small stock, so that the voice can have each one ready."""
    count_in: bool = False
    """The last phrase starts a race, so it comes an even beat after the one before."""
    urgent: bool = True
    """An urgent call cuts off whatever is being said; any other waits its turn."""

    @property
    def text(self) -> str:
        return " ".join(self.phrases)


def call_for(event: Event, names: Mapping[Player, str] = DEFAULT_NAMES) -> Call | None:
    """What to say aloud for an event, if anything."""
    who = names[event.player] if event.player else ""
    match event:
        case Event(type="deal", reason="begun"):
            return None
        case Event(type="deal", held=True):
            return Call(("The deal is on hold.",))
        case Event(type="stall", estimated=True):
            return Call(("If you can...", SPIT), count_in=True)
        case Event(type="deal" | "stall"):
            return Call((READY, SPIT), count_in=True)
        case Event(type="spit_again"):
            return Call((READY, SPIT), count_in=True) if event.reason == "released" else Call((SPIT,))
        case Event(type="illegal_play", reason="too_late"):
            return Call(("Too late,", f"{who}."))
        case Event(type="illegal_play", card=Card() as card, on=Card() as on):
            return Call((f"{who},", *_misfit(card, on, event.reason == "color"), "Take it back."))
        case Event(type="foul", reason=str(reason)):
            return Call(("Foul.", f"{who},", _FOULS[reason]))
        case Event(type="deal_end"):
            return Call((who, "is out!") if who else ("Blocked. The deal is over.",))
        case Event(type="slap", player=str(player), pile=str(pile)):
            # Each player hears left and right from their own seat.
            return Call((who, _takes(pile if player == "A" else other_side(pile))))
        case Event(type="slap"):
            return Call(("Too close to call.",))
        case Event(type="counts", cards=cards) if cards:
            has = "has about" if event.estimated else "has"
            return Call(tuple(part for p in PLAYERS for part in (names[p], has, f"{cards[p]}.")), urgent=False)
        case Event(type="game_end"):
            return Call((who, "wins the game!") if who else ("The game is a draw.",), urgent=False)
        case Event(type="overlooked"):
            return Call(("There is a move.",), urgent=False)
        case Event(type="hidden"):
            return Call(("I cannot see", f"{who}'s row." if who else "a spit pile."), urgent=False)
        case Event(type="notice", text=str(text)):
            return Call((text,), urgent=False)
    return None


def urgent_phrases(names: Mapping[Player, str] = DEFAULT_NAMES) -> list[str]:
    """Every phrase of the calls that must not wait to be rendered, the first needed first."""
    events = [Event("stall", 0, 0), Event("stall", 0, 0, estimated=True)]
    for player in PLAYERS:
        events.append(Event("illegal_play", 0, 0, player, reason="too_late"))
        for reason in ("rank", "color"):
            events += [Event("illegal_play", 0, 0, player, card, card, reason=reason) for card in DECK]
        events += [Event("foul", 0, 0, player, reason=reason) for reason in _FOULS]
        events += [Event("slap", 0, 0, who, pile=side) for side in SIDES for who in (player, None)]
        events += [Event("deal_end", 0, 0, who) for who in (player, None)]
    calls = (call_for(event, names) for event in events)
    return list(dict.fromkeys(phrase for call in calls if call for phrase in call.phrases))


def _misfit(card: Card, on: Card, by_color: bool) -> tuple[str, str]:
    def name(card: Card) -> str:
        color = ("red " if card.red else "black ") if by_color else ""
        return color + _RANKS[card.rank - 1]

    return name(card), f"on {name(on)}."


def _takes(side: str) -> str:
    return f"takes the pile on their {side}."
