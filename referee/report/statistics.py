"""What a game's events say about its deals and its players. docs/reviewing.md defines each figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from referee.events.event import Event
from referee.events.standing import LANDINGS, standing
from referee.rules import Card, Player, Side, opponent


@dataclass(frozen=True)
class PlayerStatistics:
    plays: int
    plays_per_minute: float | None
    reaction_s: float | None
    longest_run: int
    illegal_plays: int
    fouls: int
    races_won: int
    moves_overlooked: int
    slaps_won: int


@dataclass(frozen=True)
class CardCount:
    """What each player owned at one point in the game."""

    label: str
    cards: Mapping[Player, int]
    estimated: bool


def statistics_for(player: Player, events: Sequence[Event]) -> PlayerStatistics:
    events = standing(events)
    deals = _deals(events)
    own = [event for event in events if event.player == player]
    plays = sum(event.type == "play" for event in own)
    minutes = sum(map(_playing_s, deals)) / 60
    reactions_s = [seconds for deal in deals for seconds in _reactions_s(player, deal)]
    return PlayerStatistics(
        plays=plays,
        plays_per_minute=plays / minutes if minutes else None,
        reaction_s=median(reactions_s) if reactions_s else None,
        longest_run=max(_longest_run(player, deal) for deal in deals),
        illegal_plays=sum(event.type == "illegal_play" and event.reason != "too_late" for event in own),
        fouls=sum(event.type == "foul" for event in own),
        races_won=sum(event.reason == "too_late" and event.player == opponent(player) for event in events),
        moves_overlooked=sum(event.type == "overlooked" and event.player in (player, None) for event in events),
        slaps_won=sum(event.type == "slap" for event in own),
    )


def playing_s(events: Sequence[Event]) -> float:
    """The time in play: in each deal, from the first card that lands to the last."""
    return sum(map(_playing_s, _deals(events)))


def card_counts(events: Sequence[Event]) -> list[CardCount]:
    """The counts at the start of each deal, and after the last one where its piles were taken."""
    counted = [event for event in standing(events) if event.type in ("deal", "counts")]
    deals = [event for event in counted if event.type == "deal"]
    labelled = [(f"Deal {number}", event) for number, event in enumerate(deals, 1)]
    if counted and counted[-1].type == "counts":
        labelled.append(("At the end", counted[-1]))
    return [CardCount(label, event.cards, bool(event.estimated)) for label, event in labelled if event.cards]


def _deals(events: Sequence[Event]) -> list[list[Event]]:
    """The first list holds what came before any `deal`, as when a recording starts in mid-play."""
    deals: list[list[Event]] = [[]]
    for event in sorted(events, key=lambda event: event.t):
        if event.type == "deal":
            deals.append([])
        deals[-1].append(event)
    return deals


def _playing_s(deal: Sequence[Event]) -> float:
    landed = [event.t for event in deal if event.type in LANDINGS]
    return landed[-1] - landed[0] if landed else 0.0


def _reactions_s(player: Player, deal: Sequence[Event]) -> list[float]:
    reactions = []
    # By card, and not just the last on each pile: a take-back uncovers an earlier one.
    landed: dict[tuple[Side | None, Card | None], Event] = {}
    for event in deal:
        before = landed.get((event.pile, event.on))
        if event.type == "play" and event.player == player and before and event.on:
            is_news = before.type == "spit" or (before.type == "play" and before.player != player)
            if is_news:
                reactions.append(event.t - before.t)
        if event.type in LANDINGS:
            landed[event.pile, event.card] = event
    return reactions


def _longest_run(player: Player, deal: Sequence[Event]) -> int:
    longest = run = 0
    for event in deal:
        if event.type == "play" and event.player == player:
            run += 1
            longest = max(longest, run)
        elif event.type in ("play", "spit") or (event.type == "illegal_play" and event.player == player):
            run = 0
    return longest
