"""What stands once the players' corrections are taken in. The log itself keeps every call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from referee.games.events.event import Event
from referee.rules import opponent

LANDINGS = ("spit", "play", "illegal_play")
OVERRULABLE = ("illegal_play", "foul", "stall", "slap", "deal_end", "game_end")
_FOLLOW_FROM = {"deal_end": ("slap", "counts", "game_end"), "slap": ("counts", "game_end"), "game_end": ("counts",)}
_SAME_CALL_S = 2.5
"""The referee may time one landing a little differently when it comes back to it."""


@dataclass(eq=False)
class Ruling:
    """One event of a log, and what has become of it."""

    called: Event
    corrected: Event
    """With the cards and counts that the players gave."""
    overruled_by: Event | None = None
    withdrawn_by: Event | None = None
    """The correction that took away what it followed from."""
    is_open: bool = True
    """It is from the deal in hand, so it can still change something."""
    is_overtaken: bool = False
    """It was overruled, and the game has gone on from there."""

    @property
    def stands(self) -> Event | None:
        """An overruled illegal play is a play, an overruled slap is the other player's, and any other call is gone."""
        event = self.corrected
        if not self.is_struck:
            return event
        if event.type == "illegal_play":
            return replace(event, type="play", reason=None, buried=None)
        if event.type == "slap" and not self.withdrawn_by:
            return replace(event, player=event.player and opponent(event.player))
        return None

    @property
    def is_struck(self) -> bool:
        return bool(self.overruled_by or self.withdrawn_by)

    @property
    def can_overrule(self) -> bool:
        return self.called.type in OVERRULABLE and self.is_open and not self.is_struck

    @property
    def can_reinstate(self) -> bool:
        return bool(self.overruled_by) and self.is_open and not (self.withdrawn_by or self.is_overtaken)


class Ledger:
    """Takes events in the order of their log."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.rulings: list[Ruling] = []
        self._overruled_ends: list[Ruling] = []
        for event in events:
            self.add(event)

    @property
    def standing(self) -> list[Event]:
        return [event for ruling in self.rulings if (event := ruling.stands)]

    def add(self, event: Event) -> None:
        if event.type == "deal" or event.reason == "new_game":
            self.close()
        if event.type in (*LANDINGS, "deal_end") or event.reason in ("count", "joined"):
            for ruling in self._overruled_ends:
                ruling.is_overtaken |= bool(ruling.overruled_by and event.t >= ruling.overruled_by.t)
        if event.type == "correction" and event.reason == "count":
            self._recount(event)
        elif event.type == "correction" and (meant := self.meant_by(event)):
            apply = {"overrule": self._overrule, "reinstate": self._reinstate}.get(event.reason or "", self._rename)
            apply(meant, event)
        self.rulings.append(Ruling(event, event))

    def close(self) -> None:
        """The deal is over and done with."""
        for ruling in self.this_deal():
            ruling.is_open = False

    def this_deal(self) -> Iterator[Ruling]:
        """The latest first."""
        return takewhile(lambda ruling: ruling.is_open, reversed(self.rulings))

    def meant_by(self, correction: Event) -> Ruling | None:
        """The call that a correction overrules or reinstates, or the card that it names."""
        if correction.reason == "card":
            return self._misread(correction)
        if correction.reason not in ("overrule", "reinstate") or (t := correction.overruled) is None:
            return None
        # Earlier logs do not give the kind of call, and in those a win was never overruled by itself.
        kinds = {correction.call} if correction.call else {*OVERRULABLE} - {"game_end"}
        calls = [
            ruling
            for ruling in self.this_deal()
            if (call := ruling.called).type in kinds
            and (call.player, call.pile) == (correction.player, correction.pile)
            and abs(call.t - t) < _SAME_CALL_S
        ]
        meant = min(calls, key=lambda c: (correction.card != c.corrected.card, abs(c.called.t - t)), default=None)
        return meant if meant and bool(meant.overruled_by) == (correction.reason == "reinstate") else None

    def _after(self, ruling: Ruling) -> list[Ruling]:
        return list(takewhile(lambda later: later is not ruling, reversed(self.rulings)))

    def _overrule(self, call: Ruling, overrule: Event) -> None:
        call.overruled_by, call.is_overtaken = overrule, False
        if kinds := _FOLLOW_FROM.get(call.called.type):
            self._overruled_ends.append(call)
            for later in self._after(call):
                if later.called.type in kinds and not later.withdrawn_by:
                    later.withdrawn_by = overrule

    def _reinstate(self, call: Ruling, reinstatement: Event) -> None:
        """What followed from the call comes back, and what followed from overruling it goes."""
        for later in self._after(call):
            if later.withdrawn_by is call.overruled_by:
                later.withdrawn_by = None
            elif later.called.type in _FOLLOW_FROM.get(call.called.type, ()) and not later.withdrawn_by:
                later.withdrawn_by = reinstatement
        call.overruled_by = None

    def _misread(self, correction: Event) -> Ruling | None:
        """`correction.on` is the card that was shown. Without it, the top of the pile is meant."""
        taken_back = 0
        for ruling in self.this_deal():
            event = ruling.corrected
            is_there = event.pile == correction.pile if correction.pile else event.player == correction.player
            if not is_there or event.type not in (*LANDINGS, "take_back"):
                continue
            if correction.on:
                if event.type in LANDINGS and event.card == correction.on:
                    return ruling
            elif correction.pile:
                taken_back += 1 if event.type == "take_back" else -1
                if taken_back < 0:
                    return ruling
        return None

    def _rename(self, landing: Ruling, correction: Event) -> None:
        misread, pile = landing.corrected.card, landing.corrected.pile
        landing.corrected = replace(landing.corrected, card=correction.card)
        for later in self._after(landing):
            event = later.corrected
            if event.pile == pile and event.type in LANDINGS and event.on == misread:
                later.corrected = replace(event, on=correction.card)
            elif event.pile == pile and event.type == "take_back" and event.card == misread:
                later.corrected = replace(event, card=correction.card)

    def _recount(self, correction: Event) -> None:
        """Whoever holds a card has not won. Until one lands, a corrected count is all that a player owns."""
        for ruling in self.this_deal():
            if ruling.called.type == "game_end" and not ruling.withdrawn_by:
                ruling.withdrawn_by = correction
        for ruling in self.this_deal():
            if ruling.called.type in ("deal", "counts") and ruling.stands:
                ruling.corrected = replace(ruling.corrected, cards=correction.cards, estimated=False)
                return
            if ruling.called.type in LANDINGS:
                return
