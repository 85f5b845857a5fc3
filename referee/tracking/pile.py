"""The record of one spit pile."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from referee.rules import Card, Player, Side
from referee.tracking.observation import Sight
from referee.tracking.row import RowCard
from referee.tracking.steady import PLAUSIBLE, READABLE, SURE, TOUCHED, PlaceWatch, Run, are_siblings, lie_alike

ILLEGAL_STANDS_S = 4.0
_MISSING_ODDS = 40.0
"""How much likelier a new top is to be the card that has just left a row than some other."""


@dataclass(eq=False, slots=True)
class Laid:
    """A card on a spit pile."""

    card: Card
    t: float
    kind: Literal["spit", "play", "illegal", "found"]
    """`found` is a card that is there, with no ruling on how it came."""
    confidence: float
    player: Player | None = None
    source: RowCard | None = None
    run: Run | None = None
    """How it lay when last seen on top; None if it never was."""
    clear_looks: int = 0
    certain: bool = False
    """There is no doubt about what it landed on."""
    may_cover: frozenset[Card] = frozenset()
    """The cards glimpsed over the pile just before it."""
    called: bool = False
    """It is a spit card that answered a call."""

    @property
    def sureness(self) -> float:
        """A legal play that nothing else could be is as sure as the card was in its row, however it reads now."""
        vouched = self.kind == "play" and self.certain
        return max(self.confidence, self.source.confidence if vouched and self.source else 0.0)

    def lies_as(self, sight: Sight, slack: float = 1.0) -> bool:
        return self.run is not None and lie_alike(self.run.sight, sight, slack)


@dataclass(slots=True)
class Landing:
    """A card seen to lie on the pile, which waits to be judged until it is known what lies under it."""

    run: Run
    card: Card
    t: float
    noticed_t: float
    blind_since: float
    """When the card before it was last seen on top."""
    glimpses: dict[Card, Run]
    """The other cards seen over the pile since then."""
    source: RowCard | None
    """The row card that it must be, where it could not be read."""

    @property
    def confidence(self) -> float:
        """A poor reading is enough to bear out a card that is known to have left its row for this pile."""
        read = self.run.confidence if self.run.card == self.card else 0.0
        if self.source is None:
            return read
        support = self.run.support(self.card)
        borne_out = max(PLAUSIBLE, _MISSING_ODDS * support / (_MISSING_ODDS * support + 1 - support))
        return max(read, self.source.confidence * borne_out)


def _is_the_same(run: Run, newest: Laid | Landing) -> bool:
    if run.card != newest.card:
        return run is newest.run and (isinstance(newest, Landing) or newest.confidence < SURE)
    # A poor reading can name the top by chance, so it must lie as the top does too.
    return run.best_confidence >= SURE or newest.run is None or lie_alike(run.sight, newest.run.sight)


@dataclass(eq=False)
class Pile:
    side: Side
    watch: PlaceWatch
    top_seen_t: float
    laid: list[Laid] = field(default_factory=list)
    landings: deque[Landing] = field(default_factory=deque)
    glimpses: dict[Card, Run] = field(default_factory=dict)
    _glimpsed_t: dict[Card, float] = field(default_factory=dict)
    _half_seen_t: dict[Card, float] = field(default_factory=dict)
    unseen: int = 0
    """Cards counted into the pile without a name."""
    taken_back: Laid | None = None
    """A card that is thought to have left, until the one under it shows."""

    def __len__(self) -> int:
        return len(self.laid) + self.unseen

    @property
    def top(self) -> Laid | None:
        return self.laid[-1] if self.laid else None

    @property
    def under_top(self) -> Laid | None:
        return self.laid[-2] if len(self.laid) > 1 else None

    def find(self, card: Card | None) -> Laid | None:
        return next((laid for laid in reversed(self.laid) if laid.card == card), None)

    def update(self, t: float, twin_is_loose: bool) -> Run | None:
        """Take in the latest look. Returns its run if that shows a card other than the one known to be on top."""
        run = self.watch.run
        if run is None or run.card is None:
            if run and run.shows == "empty" and not self.laid and not self.landings:
                self.top_seen_t = t
            return None
        newest = self.landings[-1] if self.landings else self.top
        moved = twin_is_loose and newest and newest.run and not lie_alike(run.sight, newest.run.sight, slack=1.6)
        if newest is None or moved or not _is_the_same(run, newest):
            self._glimpse(run, run.card)
            return run
        if run.confidence >= SURE and newest.confidence < READABLE and self.find(run.card) not in (None, newest):
            return run  # what was taken for a new card is an old one, poorly read
        self.top_seen_t = t
        if newest is self.top:
            self.taken_back = None
        if run.looks > 1 and run.sight.cover < TOUCHED:
            self.glimpses.clear()
        if isinstance(newest, Laid):
            as_read_in_row = min(newest.source.confidence, SURE) if newest.source and run.card != newest.card else 0.0
            if run.confidence > max(newest.confidence, as_read_in_row) and self.find(run.card) in (None, newest):
                newest.card, newest.confidence = run.card, run.confidence
            if run.sight.cover < TOUCHED:
                newest.run, newest.clear_looks = run, newest.clear_looks + 1
        return None

    def _glimpse(self, run: Run, card: Card) -> None:
        earlier = self.glimpses.get(card)
        if run.best_confidence < PLAUSIBLE:
            return
        self._half_seen_t[card] = run.last
        if earlier is None or (run.looks > 1 and not (earlier.looks > 1 and lie_alike(earlier.sight, run.sight))):
            self.glimpses[card] = run
        if run.best_confidence >= READABLE:
            self._glimpsed_t[card] = run.last

    def land(self, run: Run, card: Card, source: RowCard | None = None) -> None:
        if self.landings and are_siblings(self.landings[-1].card, card):
            earlier = self.landings[-1]
            if lie_alike(earlier.run.sight, run.sight):  # the same card, read better
                earlier.run, earlier.card, earlier.source = run, card, source
                return
        first = self.glimpses.get(card, run)
        t = first.since if lie_alike(first.sight, run.sight) else run.since
        # What was seen over the pile after this card was already there has been taken away again.
        under = {
            name: glimpse
            for name, glimpse in self.glimpses.items()
            if name == glimpse.card != card and glimpse.since < t
        }
        self.landings.append(Landing(run, card, t, run.last, self.top_seen_t, under, source))
        self.glimpses, self.top_seen_t = {}, run.last

    def bury(self, laid: Laid) -> None:
        """Put a card that was never seen on the pile where its time says it lies, under the top."""
        self.laid.insert(sum(below.t < laid.t for below in self.laid[:-1]), laid)

    def last_glimpse_t(self, card: Card) -> float:
        """When a card that is not yet judged was last seen here."""
        if any(landing.card == card for landing in self.landings):
            return math.inf
        return self._glimpsed_t.get(card, -math.inf)

    def may_have_shown_since(self, card: Card, t: float) -> bool:
        """Even a poor reading counts."""
        return self._half_seen_t.get(card, -math.inf) > t

    def lies_as_top(self, sight: Sight) -> bool:
        """The card in `sight` lies exactly as the top does, so it is probably the top, read differently."""
        return self.top is not None and not self.landings and self.top.lies_as(sight)

    def shows_top(self, t: float, within_s: float = 0.15) -> bool:
        run = self.watch.showing(t, within_s)
        if run is None or self.landings:
            return False
        if self.top is None:
            return run.shows == "empty"
        return run.card == self.top.card or (
            run.card is not None and run.confidence < SURE and self.top.lies_as(run.sight)
        )

    def is_taken(self, t: float) -> bool:
        run = self.watch.showing(t)
        return bool(self.top and run and run.shows == "empty" and run.clear_looks > 3)

    def awaits_take_back(self, t: float) -> bool:
        top = self.top
        suspect = top and top.kind in ("illegal", "found") and (top.source or self.under_top)
        return bool(top and suspect and t - top.t < ILLEGAL_STANDS_S)
