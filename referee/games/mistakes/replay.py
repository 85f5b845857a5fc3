"""Refereeing a saved mistake again."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from referee.app.live.label import setup_in
from referee.common.errors import RefereeError
from referee.engine import Referee
from referee.games.events.event import Event
from referee.games.events.log import read_log
from referee.games.events.standing import Ledger
from referee.games.mistakes.file import unpacked
from referee.games.mistakes.mistake import LAST_SECONDS, NOT_RULINGS, SAME_MOMENT_S, Claim, Mistake
from referee.games.record.header import date_of
from referee.games.record.sitting import sitting_of
from referee.learning.decks.readers import reader_from
from referee.rules import PLAYERS, Player
from referee.sources import open_video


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
        claim, setup, reader = mistake.claim, setup_in(mistake.setup, path.name), reader_from(deck) if deck else None
        try:
            header, logged = read_log(log)
            # The rules at the time. The players may have changed them before they saved it.
            before = [event for event in logged if event.decided < claim.from_t]
            rules = sitting_of(header, enumerate(before), date_of(header, log)).rules
            corrections = [e for e in before if e.type == "correction" and e.t >= mistake.clip_start_t]
            referee = Referee(rules, reader, setup.area)
            replayed, times = _referee(referee, clip, mistake.clip_start_t, logged, corrections)
        except (RefereeError, ValueError, TypeError, KeyError):
            raise RefereeError(f"The clip or the log in {path} is damaged.") from None
    then, now = _around(claim, logged), _around(claim, replayed)
    if field := _outside(claim, times, then):
        span = f"{times[0]:.1f} to {times[-1]:.1f} s"
        raise RefereeError(f"mistake.json in {path}, claim.{field}: it is outside the clip, which shows {span}.")
    saw_a_game = any(event.type not in NOT_RULINGS for event in replayed)
    if not saw_a_game and (claim.call or (then and not claim.missed)):
        raise RefereeError(f"The referee follows no game in {path}, so there is no telling.")
    corrected = (event.t for event in logged if event.type == "correction" and event.decided >= claim.from_t)
    return Replayed(mistake, setup.names, then, now, is_still_made(claim, then, now, min([times[-1], *corrected])))


def _outside(claim: Claim, times: Sequence[float], then: Sequence[Event]) -> str | None:
    """The field that the clip cannot speak for. The seconds round a moment may reach past an end of the game."""
    first_t, last_t = times[0], times[-1]
    if (call := claim.call) and not first_t <= call.t <= call.decided <= last_t + SAME_MOMENT_S:
        return "wrong_call"
    if claim.from_t < first_t - LAST_SECONDS - SAME_MOMENT_S or any(claim.from_t <= e.t < first_t for e in then):
        return "from_t"
    if not any(claim.from_t - SAME_MOMENT_S < t < claim.to_t + SAME_MOMENT_S for t in times):
        return "to_t" if claim.to_t < first_t else "from_t"
    return "to_t" if claim.to_t > last_t + LAST_SECONDS / 2 + SAME_MOMENT_S else None


def _referee(
    referee: Referee, clip: Path, start_t: float, logged: Sequence[Event], corrections: list[Event]
) -> tuple[list[Event], list[float]]:
    """Its events and the times of its frames, as in the log."""
    events: list[Event] = []
    times = []
    with open_video(clip) as video:
        for frame, decided in referee.watch(video):
            times.append(start_t + frame.t)
            is_first_deal = any(e.type == "deal" for e in decided) and not any(e.type == "deal" for e in events)
            events += decided
            if is_first_deal:
                _recall_counts(referee, start_t + events[-1].t, logged)
            while corrections and corrections[0].t <= times[-1]:
                with suppress(RefereeError):  # what it put right may no longer be wrong
                    events += _correct(referee, corrections.pop(0), events, start_t)
        events += referee.finish()
    return [replace(event, t=event.t + start_t, decided=event.decided + start_t) for event in events], times


def _correct(referee: Referee, fix: Event, events: Sequence[Event], start_t: float) -> list[Event]:
    """Do as the players did before the mistake."""
    if fix.overruled is not None and (call := Ledger(events).meant_by(replace(fix, overruled=fix.overruled - start_t))):
        return (referee.overrule if fix.reason == "overrule" else referee.reinstate)(call.called)
    if fix.reason == "card" and fix.card:
        return referee.correct_card(fix.card, pile=fix.pile, player=fix.player, place=fix.place, was=fix.on)
    if fix.reason == "count" and fix.cards:
        return (
            referee.correct_count(fix.player, fix.cards[fix.player]) if fix.player else referee.give_counts(fix.cards)
        )
    return referee.new_game() if fix.reason == "new_game" else []


def _recall_counts(referee: Referee, t: float, logged: Sequence[Event]) -> None:
    """The counts at a later deal came from deals that the clip does not hold."""
    deals = [event for event in logged if event.type == "deal" and abs(event.t - t) < 5 * SAME_MOMENT_S]
    if deals and (cards := deals[0].cards) and not deals[0].estimated:
        held = referee.game().cards
        for player in sorted(PLAYERS, key=lambda player: cards[player] - held.get(player, 0)):
            if referee.game().cards.get(player) != cards[player] or referee.game().estimated:
                with suppress(RefereeError):
                    referee.correct_count(player, cards[player])


def _around(claim: Claim, events: Sequence[Event]) -> list[Event]:
    start_t, end_t = claim.from_t - SAME_MOMENT_S, claim.to_t + SAME_MOMENT_S
    rulings = (event for event in events if event.type not in NOT_RULINGS and start_t <= event.t <= end_t)
    return sorted(rulings, key=lambda event: event.t)


def is_still_made(claim: Claim, then: Sequence[Event], now: Sequence[Event], until_t: float = math.inf) -> bool:
    """`then` and `now` are the events around the mistake: as they were logged, and as they are replayed.

    A difference after `until_t` shows nothing: the players had stepped in, or the clip had ended.
    """
    if call := claim.call:
        return _ruling(call) in map(_ruling, now)
    if claim.missed:
        in_time = [event for event in now if event.decided < until_t]
        was, is_ = (
            sum(e.type == claim.missed and claim.player in (None, e.player) for e in es) for es in (then, in_time)
        )
        return is_ <= was
    # An event at the very edge may fall either side of it, so only those well inside must have a twin.
    for some, others in ((then, now), (now, then)):
        inside = (e for e in some if claim.from_t <= e.t <= claim.to_t and e.decided < until_t - SAME_MOMENT_S)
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
