"""What a game's events say about its deals and its players. docs/reviewing.md defines each figure."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from referee.events.event import Event
from referee.events.standing import LANDINGS
from referee.record.doubts import Doubt, doubts, is_in_doubt
from referee.record.game import GameRecord
from referee.rules import Card, Player, Side, opponent

_FEW_UNSEEN = 0.05
"""This share of a player's cards hardly changes a rate."""


@dataclass(frozen=True)
class PlayerStatistics:
    """A figure is None where the game has no such thing, or the referee could not follow enough to be sure."""

    plays: int | None
    plays_per_minute: float | None
    reaction_s: float | None
    longest_run: int | None
    illegal_plays: int | None
    fouls: int | None
    races_won: int
    moves_overlooked: int | None
    slaps_won: int | None


@dataclass(frozen=True)
class CardCount:
    """What each player owned at one point in the game."""

    label: str
    cards: Mapping[Player, int]
    estimated: bool


def statistics_for(player: Player, game: GameRecord) -> PlayerStatistics:
    events, unsure = game.ledger.standing, doubts(game)
    deals, own = _deals(events), tally(player, events)
    minutes = sum(map(_playing_s, deals)) / 60
    lost = [doubt for doubt in unsure if doubt.about == "table"]
    reactions_s = [seconds for deal in deals for seconds in _reactions_s(player, deal, lost)]
    doubted = Counter(doubt.about for doubt in unsure if doubt.player in (player, None))
    saw_every_card = not (doubted["card"] or doubted["table"])
    saw_enough = not doubted["table"] and doubted["card"] <= _FEW_UNSEEN * own["play"]
    overlooked = sum(event.type == "overlooked" and event.player in (player, None) for event in events)
    return PlayerStatistics(
        plays=own["play"] if saw_every_card else None,
        plays_per_minute=own["play"] / minutes if minutes and saw_enough else None,
        reaction_s=median(reactions_s) if reactions_s else None,
        longest_run=max(_longest_run(player, deal) for deal in deals) if not doubted else None,
        illegal_plays=None if doubted else own["illegal_play"],
        fouls=None if game.rules.speed else own["foul"],
        races_won=sum(event.reason == "too_late" and event.player == opponent(player) for event in events),
        moves_overlooked=overlooked if game.has_both_rows else None,
        slaps_won=own["slap"] if game.has_both_rows else None,
    )


def tally(player: Player, events: Sequence[Event]) -> Counter[str]:
    """The player's events of each type. To lose a race is no illegal play."""
    return Counter(event.type for event in events if event.player == player and event.reason != "too_late")


def playing_s(events: Sequence[Event]) -> float:
    """The time in play: in each deal, from the first card that lands to the last."""
    return sum(map(_playing_s, _deals(events)))


def card_counts(game: GameRecord) -> list[CardCount]:
    """The counts at the start of each deal, and after the last one where its piles were taken."""
    counted = [event for event in game.ledger.standing if event.type in ("deal", "counts")]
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


def _reactions_s(player: Player, deal: Sequence[Event], lost: Sequence[Doubt]) -> list[float]:
    reactions = []
    # By card, and not just the last on each pile: a take-back uncovers an earlier one.
    landed: dict[tuple[Side | None, Card | None], Event] = {}
    for event in deal:
        before = landed.get((event.pile, event.on))
        if event.type == "play" and event.player == player and before and event.on:
            is_news = before.type == "spit" or (before.type == "play" and before.player != player)
            if is_news and not is_in_doubt(lost, before.t, event.t):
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
