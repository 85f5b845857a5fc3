"""Refereeing a saved mistake again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from referee.decks.store import reader_from
from referee.engine import Referee
from referee.errors import RefereeError
from referee.events.event import Event
from referee.events.lines import parse_line
from referee.events.log import read_log
from referee.live.label import setup_in
from referee.mistakes.file import unpacked
from referee.mistakes.mistake import Claim, Mistake
from referee.rules import PLAYERS, Player
from referee.source import open_video

_SAME_MOMENT_S = 1.0
_NOT_RULINGS = ("notice", "correction", "resync")


@dataclass(frozen=True)
class Replayed:
    mistake: Mistake
    names: Mapping[Player, str]
    then: list[Event]
    """What was logged around the mistake when it was saved."""
    now: list[Event]
    """What today's referee logs there."""
    is_still_made: bool


def replay_mistake(path: Path) -> Replayed:
    """Raises RefereeError if the clip shows no game: a referee that sees nothing has not fixed anything."""
    with unpacked(path) as (mistake, clip, log, deck):
        setup = setup_in(mistake.setup, path.name)
        referee = Referee(setup.rules, reader_from(deck) if deck else None, setup.area)
        try:
            logged = read_log(log)[1]
            call = _call_in(mistake.claim)
            replayed = _referee(referee, clip, mistake.clip_start_t, logged)
        except (RefereeError, ValueError, TypeError, KeyError):
            raise RefereeError(f"The clip or the log in {path} is damaged.") from None
    claim = mistake.claim
    then, now = _around(claim, logged), _around(claim, replayed)
    saw_a_game = any(event.type not in _NOT_RULINGS for event in replayed)
    if not saw_a_game and (call or (then and not claim.missed)):
        raise RefereeError(f"The referee follows no game in {path}, so there is no telling.")
    return Replayed(mistake, setup.names, then, now, is_still_made(claim, then, now))


def _call_in(claim: Claim) -> Event | None:
    call = parse_line(claim.wrong_call) if claim.wrong_call else None
    return call if isinstance(call, Event) else None


def _referee(referee: Referee, clip: Path, start_t: float, logged: Sequence[Event]) -> list[Event]:
    """Its events, timed as in the log."""
    events: list[Event] = []
    with open_video(clip) as video:
        for _, decided in referee.watch(video):
            is_first_deal = any(e.type == "deal" for e in decided) and not any(e.type == "deal" for e in events)
            events += decided
            if is_first_deal:
                _recall_counts(referee, start_t + events[-1].t, logged)
        events += referee.finish()
    return [replace(event, t=event.t + start_t, decided=event.decided + start_t) for event in events]


def _recall_counts(referee: Referee, t: float, logged: Sequence[Event]) -> None:
    """The counts at a later deal came from deals that the clip does not hold."""
    deals = [event for event in logged if event.type == "deal" and abs(event.t - t) < 5 * _SAME_MOMENT_S]
    if deals and (cards := deals[0].cards) and not deals[0].estimated:
        held = referee.game().cards
        for player in sorted(PLAYERS, key=lambda player: cards[player] - held.get(player, 0)):
            if referee.game().cards.get(player) != cards[player] or referee.game().estimated:
                with suppress(RefereeError):
                    referee.correct_count(player, cards[player])


def _around(claim: Claim, events: Sequence[Event]) -> list[Event]:
    start_t, end_t = claim.from_t - _SAME_MOMENT_S, claim.to_t + _SAME_MOMENT_S
    rulings = (event for event in events if event.type not in _NOT_RULINGS and start_t <= event.t <= end_t)
    return sorted(rulings, key=lambda event: event.t)


def is_still_made(claim: Claim, then: Sequence[Event], now: Sequence[Event]) -> bool:
    """`then` and `now` are the events around the mistake: as they were logged, and as they are replayed."""
    if call := _call_in(claim):
        return _ruling(call) in map(_ruling, now)
    if claim.missed:
        was, is_ = (sum(e.type == claim.missed and claim.player in (None, e.player) for e in es) for es in (then, now))
        return is_ <= was
    # An event at the very edge may fall either side of it, so only those well inside must have a twin.
    for some, others in ((then, now), (now, then)):
        inside = (event for event in some if claim.from_t <= event.t <= claim.to_t)
        if Counter(map(_ruling, inside)) - Counter(map(_ruling, others)):
            return False
    return True


def _ruling(event: Event) -> tuple[object, ...]:
    """An illegal play that is called again with another card's name is the same accusation."""
    if event.type == "illegal_play":
        return event.type, event.player, event.reason == "too_late"
    return (
        event.type,
        event.player,
        event.card,
        event.pile,
        event.reason,
        str(event.cards and sorted(event.cards.items())),
    )
