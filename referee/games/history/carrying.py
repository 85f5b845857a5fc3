"""Carrying names, corrections and clips from one result of a game to another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from referee.games.events.event import Event
from referee.games.events.lines import Line
from referee.games.events.standing import LANDINGS, OVERRULABLE, Ledger
from referee.games.history.twins import SAME_MOMENT_S, landings, overlap_of
from referee.games.record.game import GameRecord
from referee.rules import PLAYERS, Player, opponent, other_side

T = TypeVar("T")

_RULINGS = {"deal", *LANDINGS, "take_back", *OVERRULABLE}
_LOGGED_WITHIN_S = 4.0
"""The other result may be this much later in logging what a correction is about."""


class Bridge:
    """Puts things from `source` as `target` has them: at its times, and with its seats and piles."""

    def __init__(self, source: GameRecord, target: GameRecord) -> None:
        self._source, self._target = source, target
        overlap, theirs, ours = overlap_of(source, target), landings(source), landings(target)
        self._pairs = pairs = [(theirs[i], ours[j]) for i, j in overlap.pairs] if overlap else []
        self._swaps_seats = 2 * sum(one.player != other.player for one, other in pairs) > len(pairs)
        self._swaps_piles = 2 * sum(one.pile != other.pile for one, other in pairs) > len(pairs)

    def seated(self, values: Mapping[Player, T]) -> dict[Player, T]:
        return {player: values[opponent(player) if self._swaps_seats else player] for player in PLAYERS}

    def counterparts(self, among: Iterable[Event]) -> Callable[[Event], Event | None]:
        """Finds the same event as one of the source's, among some of the target's."""
        alike = defaultdict(list)
        for event in among:
            alike[event.type, event.player, event.card, event.pile].append(event)

        def counterpart(event: Event) -> Event | None:
            event = self._moved(event)
            found = alike.get((event.type, event.player, event.card, event.pile), ())
            return next((other for other in found if abs(other.t - event.t) < SAME_MOMENT_S), None)

        return counterpart

    def adds_nothing(self) -> bool:
        """Under the same rules, the target rules just as the source does, for as long as that lasts."""
        source, target = self._source, self._target
        if set(source.rules.names) != set(target.rules.names) or (source.stocks and not target.stocks):
            return False
        offered, held = ([e for e in game.ledger.standing if e.type in _RULINGS] for game in (source, target))
        counterpart = self.counterparts(held)
        found = [counterpart(event) for event in offered]
        if not all(found):
            return False
        start_t, end_t = min(times := [event.t for event in found if event]), max(times)
        return sum(start_t < event.t < end_t for event in held) <= sum(start_t < t < end_t for t in times)

    def with_corrections(self) -> list[Line]:
        """The target's lines, with each of the source's corrections that has something to correct there."""
        waiting = list(self._corrections())
        ledger, lines = Ledger(), list[Line]()
        for line in [*self._target.lines.values(), None]:
            for correction in [each for each in waiting if line is None or each.t < line.decided]:
                meant = ledger.meant_by(correction)
                if meant or correction.reason == "count":
                    overruled = meant.called.t if meant and correction.overruled is not None else None
                    lines.append(carried := replace(correction, overruled=overruled))
                    ledger.add(carried)
                elif line and line.decided < correction.t + _LOGGED_WITHIN_S:
                    continue
                waiting.remove(correction)
            if isinstance(line, Event):
                ledger.add(line)
            lines += [line] if line else []
        return lines

    def _corrections(self) -> Iterator[Event]:
        is_made_there = self.counterparts(self._target.events)
        won_t = self._target.ending.t if self._target.ending else self._target.end_t
        denied_a_win = not self._source.ending and any(event.type == "game_end" for event in self._source.events)
        for event in self._source.events:
            if self._pairs and event.type == "correction" and not is_made_there(event):
                moved = self._moved(event)
                # Where the win was missed, a count after it was meant for the next game.
                if event.reason != "count" or (self._target.start_t <= moved.t and (moved.t < won_t or denied_a_win)):
                    yield moved

    def _moved(self, event: Event) -> Event:
        if not self._pairs:
            return event
        one, other = self._pairs[max(0, bisect_left(self._pairs, event.t + SAME_MOMENT_S, key=lambda p: p[0].t) - 1)]
        lag_s = other.t - one.t
        return replace(
            event,
            t=event.t + lag_s,
            decided=event.decided + lag_s,
            overruled=None if event.overruled is None else event.overruled + lag_s,
            player=opponent(event.player) if event.player and self._swaps_seats else event.player,
            pile=other_side(event.pile) if event.pile and self._swaps_piles else event.pile,
            cards=event.cards and self.seated(event.cards),
        )
