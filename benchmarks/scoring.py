"""Hold a referee's events against the truth. Whatever was said aloud and was not so is a false call, however hedged."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields

from benchmarks.truth import Record, owned_at, playing_at, rules_shown_by, spit_due_at
from referee.games.events.event import Event
from referee.rules import HOUSE_RULES

KINDS = ("deal", "spit", "play", "illegal_play", "take_back", "stall", "foul", "deal_end", "slap", "game_end")
SILENT = ("play", "spit", "take_back")
REMARKS = ("counts", "overlooked", "spit_again")
"""Said aloud, and right or wrong by how the table stood. No true event asks for them, so they cannot be missed."""
_WINDOW_S = {"deal": 4.0, "deal_end": 2.0, "game_end": 3.0}
_CARD_WINDOW_S = 1.0
_EARLY_STALL_S = 0.3
_ABOUT_CARDS = 2
_DETAILS = ("player", "pile", "on", "reason")


@dataclass
class Score:
    found: list[tuple[Record, Record]] = field(default_factory=list)
    """Each true event that was told, and how it was told."""
    missed: list[Record] = field(default_factory=list)
    invented: list[Record] = field(default_factory=list)
    right_remarks: list[Record] = field(default_factory=list)
    """Counts, hints, noticed rules, repeated calls and optional stalls that were true when they were said."""

    def __add__(self, other: "Score") -> "Score":
        return Score(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    @property
    def false_calls(self) -> list[Record]:
        """What was said aloud and was not so."""
        return [told for told in self.invented if told["type"] not in SILENT]

    @property
    def false_accusations(self) -> list[Record]:
        return [told for told in self.invented if told["type"] in ("illegal_play", "foul")]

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

    def faults(self) -> list[str]:
        """Every disagreement with the truth, a line each, in order of time."""
        faults = [(true, "missed") for true in self.missed]
        faults += [(told, "invented" if told["type"] in SILENT else "false call") for told in self.invented]
        faults += [(told, f"wrong detail in {_in_words(true)}, told as") for true, told in self.wrong_details]
        faults.sort(key=lambda fault: fault[0]["t"])
        return [f"{record['t']:.2f} s: {verdict} {_in_words(record)}" for record, verdict in faults]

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
        return [
            *lines,
            f"other calls that were right: {_tally(self.right_remarks)}",
            f"false calls: {_tally(self.false_calls)}",
            f"false accusations: {len(self.false_accusations)}",
            f"invented silently: {len(self.invented) - len(self.false_calls)}",
        ]


def score(truth: Iterable[Record], events: Iterable[Event]) -> Score:
    """An event matches a true one when it is near in time and agrees on what matters."""
    truth = list(truth)
    left = [event.to_json() for event in events if event.type in KINDS + REMARKS or event.reason == "house_rule"]
    # "Too close to call" names nobody, so at a real slap it is a miss and no more.
    left = [told for told in left if not (told["type"] == "slap" and not told["player"] and _slap_near(truth, told))]
    result = Score()
    for true in truth:
        matches = [told for told in left if told["type"] == true["type"] and is_same(true, told)]
        if true.get("optional"):
            if matches:
                left.remove(matches[0])
                result.right_remarks.append(matches[0])
        elif matches:
            nearest = min(matches, key=lambda told: abs(told["t"] - true["t"]))
            left.remove(nearest)
            result.found.append((true, nearest))
        else:
            result.missed.append(true)
    for told in left:
        (result.right_remarks if _is_true_remark(truth, told) else result.invented).append(told)
    return result


def print_faults(game: str, faults: Iterable[str]) -> None:
    """`game` is a name or a seed, so that each fault can be looked at again."""
    for fault in faults:
        print(f"{game}: {fault}", file=sys.stderr)


def print_figures(title: str, result: Score) -> None:
    print(title, *(f"  {line}" for line in result.summary()), sep="\n")


def is_same(true: Record, told: Record) -> bool:
    if true["type"] == "stall":  # the call must come while the table is stuck
        return bool(true["began"] - _EARLY_STALL_S <= told["decided"] <= true["until"])
    if abs(true["t"] - told["t"]) > _WINDOW_S.get(true["type"], _CARD_WINDOW_S):
        return False
    if not true.get("countable", True) and told.get("estimated"):  # a deal's call does not say its counts
        return True
    keys = ("card",) if "card" in true else ("player", "pile", "cards", "reason")
    return all(told.get(key) == true[key] for key in keys if key in true)


def _slap_near(truth: list[Record], told: Record) -> bool:
    return any(true["type"] == "slap" and abs(true["t"] - told["t"]) <= _CARD_WINDOW_S for true in truth)


def _is_true_remark(truth: list[Record], told: Record) -> bool:
    said_s = told["decided"]
    if told["type"] == "counts":
        owned, leeway = owned_at(truth, said_s), _ABOUT_CARDS if told.get("estimated") else 0
        return owned is not None and all(abs(told["cards"][player] - owned[player]) <= leeway for player in owned)
    if told["type"] == "notice":
        return any(HOUSE_RULES[name].summary in told["text"] for name in rules_shown_by(truth, said_s))
    if told["type"] == "overlooked":
        return playing_at(truth, said_s)
    return told["type"] == "spit_again" and spit_due_at(truth, said_s)


def _tally(records: list[Record]) -> str:
    kinds = Counter(record["type"] for record in records)
    return f"{len(records)} {dict(kinds) or ''}".rstrip()


def _in_words(record: Record) -> str:
    return " ".join([record["type"], *(f"{key}={value}" for key, value in record.items() if key not in ("t", "type"))])
