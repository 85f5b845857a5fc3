"""What the referee says for each event, and how pressing it is. The words are in the phrasebook."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.games.events.event import Event
from referee.games.events.phrasebook import ENGLISH, Phrasebook
from referee.rules import DECK, PLAYERS, SIDES, Card, Player, other_side

DEFAULT_NAMES: Mapping[Player, str] = {"A": "Player A", "B": "Player B"}
UNREADABLE_DECK = ENGLISH.wordings["unreadable_deck"]
JOKER_LEFT_IN = ENGLISH.wordings["joker"]
ONE_ROW_IN_VIEW = ENGLISH.wordings["one_row"]
NO_ROWS_IN_VIEW = ENGLISH.wordings["no_rows"]
ROW_NOT_UNDERSTOOD = ENGLISH.wordings["lost_row"]
PILE_NOT_UNDERSTOOD = ENGLISH.wordings["lost_pile"]
TAKE_BACK_CALL_S = 2.6
"""How long it takes, at most, to whistle and ask Player A or B in English for a card. The wait for it starts then."""

_RANKS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
CARD_KEYS = ("your_card", *_RANKS)
"""The phrasebook's word for each rank. The first is for a joker, or a card that was not read."""
_FOULS = ("two_hands", "two_cards", "early_spit", "took_back_legal")
_WHY_BACK = ("too_late", "color")


@dataclass(frozen=True)
class Call:
    phrases: tuple[str, ...]
    """Short pieces from a small stock, so that the voice can have each one ready."""
    count_in: bool = False
    """The last phrase starts a race, so it comes an even beat after the one before."""
    urgent: bool = True
    """An urgent call cuts off whatever is being said; any other waits its turn."""
    follows: bool = False
    """Though urgent, it lets another urgent call end first."""
    orders_back: str | None = None
    """Whose card, and which. A whistle comes before the words."""
    lets_stand: str | None = None
    """The card that is no longer ordered back."""

    @property
    def text(self) -> str:
        return " ".join(self.phrases)


def call_for(event: Event, names: Mapping[Player, str] = DEFAULT_NAMES, words: Phrasebook = ENGLISH) -> Call | None:
    """What to say aloud for an event, if anything."""
    say = words.phrases
    name = spoken_name(names[event.player], words) if event.player else ""
    start = say("go" if "speed" in (event.rules or ()) else "spit")
    match event:
        case Event(type="deal", reason="begun") | Event(buried=True):
            return None
        case Event(type="deal", held=True):
            return Call(say("wait"))
        case Event(type="deal" | "stall") | Event(type="spit_again", reason="released"):
            return Call(say("ready") + start, count_in=True)
        case Event(type="spit_again"):
            return Call(start)
        case Event(type="illegal_play"):
            order = say("take_back", card=words.wordings[CARD_KEYS[event.card.rank if event.card else 0]], name=name)
            why = say(event.reason) if event.reason in _WHY_BACK else ()
            return Call(order + why, orders_back=_whose_card(event.player, event.card))
        case Event(type="play_on"):
            return Call(say("play_on"), follows=True, lets_stand=_whose_card(event.player, event.card))
        case Event(type="foul", reason=str(reason)) if reason in _FOULS:
            return Call(say(reason, name=name))
        case Event(type="deal_end", reason="two_piles"):
            return Call(say("slap_out" if name else "slap_stuck", name=name))
        case Event(type="deal_end"):
            return Call(say("wins_deal" if name else "stuck", name=name))
        case Event(type="slap", player=str(player), pile=str(pile)):
            # Each player hears left and right from their own seat.
            return Call(say(f"first_{pile if player == 'A' else other_side(pile)}", name=name), follows=True)
        case Event(type="slap"):
            return Call(say("too_close"), follows=True)
        case Event(type="counts", cards=cards) if cards:
            each = (_has(spoken_name(names[p], words), cards[p], bool(event.estimated), words) for p in PLAYERS)
            return Call(sum(each, ()), urgent=False)
        case Event(type="game_end"):
            return Call(say("wins_game" if name else "draw", name=name), urgent=False)
        case Event(type="overlooked"):
            return Call(say("overlooked"), urgent=False)
        case Event(type="hidden"):
            return Call(say("hidden_row" if name else "hidden_pile", name=name), urgent=False)
        case Event(type="notice", text=str(text)):
            return Call(words.notice(text), urgent=False)
    return None


def missed_notice(missed_s: float, t: float) -> Event:
    return Event("notice", t, t, reason="missed", text=f"I missed {missed_s:.0f} seconds of the game.")


def score_call(wins: Mapping[str, int], words: Phrasebook = ENGLISH) -> Call:
    """The evening's score, from the games that each name has won. The leader comes first."""
    ranked = sorted(wins, key=lambda name: -wins[name])
    each = (words.phrases("score_each", name=spoken_name(name, words), number=wins[name]) for name in ranked)
    return Call(sum(each, words.phrases("score")), urgent=False)


def sound_check(words: Phrasebook = ENGLISH) -> Call:
    """It is no call that players would act on."""
    return Call(words.phrases("testing"), urgent=False)


def urgent_phrases(names: Mapping[Player, str] = DEFAULT_NAMES, words: Phrasebook = ENGLISH) -> list[str]:
    """Every phrase of the calls that must not wait to be rendered, the first needed first."""
    events = [Event("stall", 0, 0), Event("deal", 0, 0, rules=("speed",)), Event("play_on", 0, 0)]
    for player in PLAYERS:
        events += [Event("illegal_play", 0, 0, player, reason=reason) for reason in _WHY_BACK]
        events += [Event("illegal_play", 0, 0, player, card) for card in DECK]
        events += [Event("foul", 0, 0, player, reason=reason) for reason in _FOULS]
        events += [Event("deal_end", 0, 0, who, reason=why) for who in (player, None) for why in ("two_piles", None)]
        events += [Event("slap", 0, 0, who, pile=side) for side in SIDES for who in (player, None)]
    calls = (call_for(event, names, words) for event in events)
    return list(dict.fromkeys(phrase for call in calls if call for phrase in call.phrases))


def spoken_name(name: str, words: Phrasebook) -> str:
    """A player who has given no name is called in the phrasebook's language."""
    return next((words.wordings[f"player_{p.lower()}"] for p in PLAYERS if name == DEFAULT_NAMES[p]), name)


def _whose_card(player: Player | None, card: Card | None) -> str:
    return f"{player} {card}"


def _has(name: str, cards: int, estimated: bool, words: Phrasebook) -> tuple[str, ...]:
    return words.phrases(
        "has_about" if estimated else "has_one" if cards == 1 else "has_cards", name=name, number=cards
    )
