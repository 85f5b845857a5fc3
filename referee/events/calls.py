"""The words that the referee says for each event."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.events.event import Event
from referee.rules import DECK, PLAYERS, SIDES, Card, Player, other_side

DEFAULT_NAMES: Mapping[Player, str] = {"A": "Player A", "B": "Player B"}
READY, SPIT = "Ready...", "Spit!"
UNREADABLE_DECK = "I cannot read these cards well, so I will not call wrong cards. A grown-up can teach me this deck."
JOKER_LEFT_IN = "There is a joker in the deck. It can go on any card, and any card can go on it."
_WITHOUT_ROWS = "I will check each card, but I cannot call Spit, fouls or the end of a deal."
ONE_ROW_IN_VIEW = f"One row is out of the picture. {_WITHOUT_ROWS}"
NO_ROWS_IN_VIEW = f"The rows are out of the picture. {_WITHOUT_ROWS}"
ROW_NOT_UNDERSTOOD = f"I cannot follow one of the rows. {_WITHOUT_ROWS}"
PILE_NOT_UNDERSTOOD = (
    "Cards are landing where I know no pile, so I will not call wrong cards. Please keep to two piles."
)

_RANKS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_FOULS = {
    "two_hands": "one hand only.",
    "two_cards": "one card at a time.",
    "early_spit": "too soon to spit.",
    "took_back_legal": "a good card stays on the pile.",
}
_WHY_BACK = {"too_late": ("You were too late.",), "color": ("It is the wrong colour.",)}
TAKE_BACK_CALL_S = 2.6
"""How long it takes, at most, to tell Player A or B which card to take back. The wait for the card starts then."""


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
            return Call(("Wait. Do not start yet.",))
        case Event(type="deal" | "stall"):
            return Call((READY, SPIT), count_in=True)
        case Event(type="spit_again"):
            return Call((READY, SPIT), count_in=True) if event.reason == "released" else Call((SPIT,))
        case Event(type="illegal_play"):
            # What to do comes first, so that it is heard in time.
            return Call((f"{who},", _take_back(event.card), *_WHY_BACK.get(event.reason or "", ())))
        case Event(type="foul", reason=str(reason)) if reason in _FOULS:
            return Call(("Foul.", f"{who},", _FOULS[reason]))
        case Event(type="deal_end"):
            result = (who, "wins the deal.") if who else ("You are both stuck.", "The deal is over.")
            return Call((*result, "Slap a pile!") if event.reason == "two_piles" else result)
        case Event(type="slap", player=str(player), pile=str(pile)):
            # Each player hears left and right from their own seat.
            return Call((f"{who},", "you were first.", _take_pile(pile if player == "A" else other_side(pile))))
        case Event(type="slap"):
            return Call(("Too close to call.", "You decide."))
        case Event(type="counts", cards=cards) if cards:
            has = "has about" if event.estimated else "has"
            return Call(tuple(part for p in PLAYERS for part in (names[p], has, _cards(cards[p]))), urgent=False)
        case Event(type="game_end"):
            return Call((who, "wins the game!") if who else ("The game is a draw.",), urgent=False)
        case Event(type="overlooked"):
            return Call(("Look again.", "There is a move."), urgent=False)
        case Event(type="hidden"):
            place = f"{who}'s row." if who else "a pile in the middle."
            return Call(("I cannot see", place, "Please uncover it."), urgent=False)
        case Event(type="notice", text=str(text)):
            return Call((text,), urgent=False)
    return None


def urgent_phrases(names: Mapping[Player, str] = DEFAULT_NAMES) -> list[str]:
    """Every phrase of the calls that must not wait to be rendered, the first needed first."""
    events = [Event("stall", 0, 0)]
    for player in PLAYERS:
        events.append(Event("illegal_play", 0, 0, player, reason="too_late"))
        for reason in ("rank", "color"):
            events += [Event("illegal_play", 0, 0, player, card, card, reason=reason) for card in DECK]
        events += [Event("foul", 0, 0, player, reason=reason) for reason in _FOULS]
        events += [Event("slap", 0, 0, who, pile=side) for side in SIDES for who in (player, None)]
        events += [Event("deal_end", 0, 0, who, reason="two_piles") for who in (player, None)]
    calls = (call_for(event, names) for event in events)
    return list(dict.fromkeys(phrase for call in calls if call for phrase in call.phrases))


def _take_back(card: Card | None) -> str:
    if not (card and card.rank):
        return "take back your card."
    # "The six" is heard as "the sticks", and "the eight" as "the date".
    return f"take back {'number' if 2 <= card.rank <= 10 else 'the'} {_RANKS[card.rank - 1]}."


def _take_pile(side: str) -> str:
    return f"Take the pile on your {side}."


def _cards(count: int) -> str:
    return "1 card." if count == 1 else f"{count} cards."
