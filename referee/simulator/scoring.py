"""Hold a referee's events against the truth. An event matches when it is near in time and agrees on what matters."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields

from referee.events.event import Event
from referee.simulator.judge import Record

KINDS = ("deal", "spit", "play", "illegal_play", "take_back", "stall", "foul", "deal_end", "slap", "game_end")
SILENT = ("play", "spit", "take_back")
_WINDOW_S = {"deal": 4.0, "deal_end": 2.0, "game_end": 3.0}
_CARD_WINDOW_S = 1.0
_EARLY_STALL_S = 0.3
_HANDS_CLEAR_S = 1.0
_ABOUT = 2
_DETAILS = ("player", "pile", "on", "reason")


@dataclass
class Score:
    found: list[tuple[Record, Record]] = field(default_factory=list)
    """Each true event that was told, and how it was told."""
    missed: list[Record] = field(default_factory=list)
    invented: list[Record] = field(default_factory=list)
    hedged: list[Record] = field(default_factory=list)
    """Calls that match no true event, but owned to their doubt and were true as they were worded."""

    def __add__(self, other: "Score") -> "Score":
        return Score(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    @property
    def false_calls(self) -> list[Record]:
        """What was said aloud and did not happen."""
        return [told for told in self.invented if told["type"] not in SILENT]

    @property
    def wrong_details(self) -> list[tuple[Record, Record]]:
        plays = [(true, told) for true, told in self.found if true["type"] in ("play", "illegal_play")]
        return [(true, told) for true, told in plays if any(true.get(key) != told.get(key) for key in _DETAILS)]

    def ratio(self, kind: str) -> tuple[int, int]:
        """How many events of that kind were found, and of how many."""
        found = sum(true["type"] == kind for true, _ in self.found)
        return found, found + sum(true["type"] == kind for true in self.missed)

    def delays_s(self, kind: str) -> list[float]:
        return sorted(told["decided"] - true["t"] for true, told in self.found if true["type"] == kind)

    def summary(self) -> list[str]:
        """The figures, a line each."""
        ratios = {kind: self.ratio(kind) for kind in KINDS}
        lines = [f"{kind}: found {n} of {of} ({n / of:.1%})" for kind, (n, of) in ratios.items() if of]
        plays = ratios["play"][0] + ratios["illegal_play"][0]
        lines.append(f"details right: {plays - len(self.wrong_details)} of {plays}")
        for kind in ("illegal_play", "stall"):
            if delays := self.delays_s(kind):
                median_s, late_s = delays[len(delays) // 2], delays[int(0.95 * len(delays))]
                lines.append(f"{kind} called after: median {median_s:.2f} s, 95th percentile {late_s:.2f} s")
        calls = Counter(told["type"] for told in self.false_calls)
        lines.append(f"false calls: {calls.total()} {dict(calls) or ''}".rstrip())
        hedges = Counter(told["type"] for told in self.hedged)
        lines.append(f'"If you can... Spit!" when nobody had a card to spit: {hedges["stall"]}')
        lines.append(f"counts given as estimates, and out by up to {_ABOUT} cards: {hedges['deal']}")
        return [*lines, f"invented silently: {len(self.invented) - calls.total()}"]


def score(truth: Iterable[Record], events: Iterable[Event]) -> Score:
    """A slap that is too close to call counts as missed, not as false."""
    left = [event.to_json() for event in events if event.type in KINDS and (event.type != "slap" or event.player)]
    result = Score(invented=left)
    for true in truth:
        if matches := [told for told in left if told["type"] == true["type"] and _same(true, told)]:
            nearest = min(matches, key=lambda told: abs(told["t"] - true["t"]))
            left.remove(nearest)
            result.found.append((true, nearest))
        else:
            result.missed.append(true)
    ends = [true for true in (*result.missed, *(true for true, _ in result.found)) if true["type"].startswith("deal")]
    result.hedged = [told for told in left if told.get("estimated") and any(_hedges(true, told) for true in ends)]
    result.invented = [told for told in left if told not in result.hedged]
    return result


def _hedges(true: Record, told: Record) -> bool:
    if abs(true["t"] - told["t"]) > _WINDOW_S["deal"]:
        return False
    if told["type"] == "stall":
        return true["type"] == "deal_end" and true["player"] is None and told["decided"] > true["t"] - _HANDS_CLEAR_S
    return bool(true["type"] == told["type"] and abs(true["cards"]["A"] - told["cards"]["A"]) <= _ABOUT)


def _same(true: Record, told: Record) -> bool:
    if true["type"] == "stall":  # the call must come while the table is stuck
        return bool(true["began"] - _EARLY_STALL_S <= told["decided"] <= true["until"])
    if abs(true["t"] - told["t"]) > _WINDOW_S.get(true["type"], _CARD_WINDOW_S):
        return False
    if not true.get("countable", True) and told.get("estimated"):
        return True
    keys = ("card",) if "card" in true else ("player", "pile", "cards", "reason")
    return all(told.get(key) == true[key] for key in keys if key in true)
