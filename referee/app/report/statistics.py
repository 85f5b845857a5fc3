"""What a game's events say about its deals and its players. docs/reviewing.md defines each figure."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from referee.games.events.event import Event
from referee.games.events.standing import LANDINGS
from referee.games.record.doubts import Doubt, carried_s, doubts, in_play, is_in_doubt
from referee.games.record.game import GameRecord
from referee.rules import PLAYERS, Card, Player, Side, opponent

_FEW_UNSEEN = 0.05
"""This share of a player's cards hardly changes a rate."""
_CARRY_S = 0.2
"""No card lands sooner after it leaves its row."""
_REACTION_WITHIN = 0.1
"""The share by which a reaction time may be out."""


@dataclass(frozen=True)
class PlayerStatistics:
    """A figure is None where the game has no such thing, or the referee could not follow enough to be sure."""

    plays: int | None
    plays_per_minute: float | None
    reaction_s: float | None
    longest_run: int | None
    illegal_plays: int | None
    fouls: int | None
    races_won: int | None
    moves_overlooked: int | None
    slaps_won: int | None


@dataclass(frozen=True)
class CardCount:
    """What each player owned at one point in the game."""

    label: str
    cards: Mapping[Player, int]
    estimated: bool


def statistics_for(player: Player, game: GameRecord) -> PlayerStatistics:
    events, unsure = in_play(game.ledger.standing), doubts(game)
    deals, own = _deals(events), tally(player, events)
    minutes = sum(map(_playing_s, deals)) / 60
    doubted = {who: Counter(doubt.about for doubt in unsure if doubt.player in (who, None)) for who in PLAYERS}
    unseen, is_table_lost = doubted[player]["card"], doubted[player]["table"]
    saw_enough = not is_table_lost and unseen <= _FEW_UNSEEN * own["play"]
    races = sum(event.reason == "too_late" and event.player == opponent(player) for event in events)
    overlooked = sum(event.type == "overlooked" and event.player in (player, None) for event in events)
    # With no row to miss it from, a card can go unseen, or to the wrong player, and leave no doubt.
    is_countable = game.has_both_rows and not is_table_lost
    return PlayerStatistics(
        plays=own["play"] if is_countable and not unseen else None,
        plays_per_minute=own["play"] / minutes if minutes and saw_enough else None,
        reaction_s=_reaction_s(player, deals, unsure, carried_s(game)),
        longest_run=_sure_longest_run(player, deals, unsure) if is_countable else None,
        illegal_plays=None if doubted[player] else own["illegal_play"],
        fouls=own["foul"] if game.has_both_rows else None,
        races_won=None if doubted[opponent(player)] else races,
        moves_overlooked=overlooked if game.has_both_rows else None,
        slaps_won=own["slap"] if game.has_both_rows and _judged_every_slap(game, deals) else None,
    )


def tally(player: Player, events: Sequence[Event]) -> Counter[str]:
    """The player's events of each type. To lose a race is no illegal play."""
    return Counter(event.type for event in in_play(events) if event.player == player and event.reason != "too_late")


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


def _judged_every_slap(game: GameRecord, deals: Sequence[Sequence[Event]]) -> bool:
    for deal in deals:
        slaps = [event for event in deal if event.type == "slap"]
        on_two_piles = len({event.pile for event in deal if event.type in LANDINGS}) == 2
        # Even the last deal may have ended unseen.
        was_missed = not slaps and on_two_piles and not game.rules.own_decks
        if was_missed or any(slap.player is None for slap in slaps):
            return False
    return True


def _reaction_s(
    player: Player, deals: Sequence[Sequence[Event]], unsure: Sequence[Doubt], carried: Mapping[Event, float]
) -> float | None:
    """None unless the median would be much the same whenever each card landed, and whatever was missed."""
    lost = [doubt for doubt in unsure if doubt.about == "table"]
    pairs = [(news, play) for deal in deals for news, play in _reactions(player, deal)]
    pairs = [(news, play) for news, play in pairs if not is_in_doubt(lost, news.t, play.t)]
    if not pairs:
        return None

    def earliest_t(landing: Event) -> float:
        return landing.t - max(0.0, carried.get(landing, 0.0) - _CARRY_S)

    missed = len({round(doubt.end_t) for doubt in unsure if doubt.player is None})
    seconds = median(play.t - news.t for news, play in pairs)
    least_s = median([earliest_t(play) - news.t for news, play in pairs] + [0.0] * missed)
    most_s = median([play.t - earliest_t(news) for news, play in pairs] + [math.inf] * missed)
    return seconds if most_s * (1 - _REACTION_WITHIN) <= seconds <= least_s * (1 + _REACTION_WITHIN) else None


def _reactions(player: Player, deal: Sequence[Event]) -> Iterator[tuple[Event, Event]]:
    """Each spit card or opponent's play that the player played on, with that play."""
    # By card, and not just the last on each pile: a take-back uncovers an earlier one.
    landed: dict[tuple[Side | None, Card | None], Event] = {}
    for event in deal:
        before = landed.get((event.pile, event.on)) if event.on else None
        is_news = before and (before.type == "spit" or (before.type == "play" and before.player != player))
        if before and is_news and (event.type, event.player) == ("play", player):
            yield before, event
        if event.type in LANDINGS:
            landed[event.pile, event.card] = event


def _sure_longest_run(player: Player, deals: Sequence[Sequence[Event]], unsure: Sequence[Doubt]) -> int | None:
    """None if a doubtful card might have broken the longest run, or made a longer one."""
    steps = [(event.t, _adds_to_run(player, event)) for deal in deals for event in deal]
    at_worst = [(t, None if is_in_doubt(unsure, t, t) else adds) for t, adds in steps]
    at_best = [(t, (adds or 0) if is_in_doubt(unsure, t, t) else adds) for t, adds in steps]
    at_worst += [(doubt.end_t, None) for doubt in unsure]
    at_best += [(doubt.end_t, int(doubt.player != opponent(player))) for doubt in unsure]
    least, most = _longest_run(at_worst), _longest_run(at_best)
    return least if least == most else None


def _adds_to_run(player: Player, event: Event) -> int | None:
    """None if it ends the run."""
    if (event.type, event.player) == ("play", player):
        return 1
    ends_it = event.type in ("deal", "play", "spit") or (event.type, event.player) == ("illegal_play", player)
    return None if ends_it else 0


def _longest_run(steps: Sequence[tuple[float, int | None]]) -> int:
    longest = run = 0
    for _, adds in sorted(steps, key=lambda step: step[0]):
        run = 0 if adds is None else run + adds
        longest = max(longest, run)
    return longest
