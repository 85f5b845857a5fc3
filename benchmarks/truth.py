"""Files of true events, and what those events say about the table at any moment."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from referee.common.storage import replacing
from referee.rules import PLAYERS, Player, opponent

Record: TypeAlias = dict[str, Any]
"""An event as a line of the log holds it."""

_ONTO_PILE = {"spit": 1, "play": 1, "illegal_play": 1, "take_back": -1}


def read_truth(video: Path) -> list[Record]:
    """The true events that lie beside a video."""
    lines = video.with_suffix(".truth.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def write_truth(video: Path, truth: Iterable[Record]) -> None:
    with replacing(video.with_suffix(".truth.jsonl")) as scratch:
        scratch.write_text("".join(json.dumps(record) + "\n" for record in truth), "utf-8")


def spit_due_at(truth: Sequence[Record], t: float) -> bool:
    """Whether the table is stalled, or is dealt and waiting for its first spit card."""
    if any(true["type"] == "stall" and true["began"] <= t <= true["until"] for true in truth):
        return True
    return _latest(truth, t, "deal", "spit").get("type") == "deal"


def playing_at(truth: Sequence[Record], t: float) -> bool:
    """Whether a deal is under way and not stalled, so that somebody has a move."""
    latest = _latest(truth, t, "deal", "spit", "stall", "deal_end")
    return latest["type"] == "spit" if latest else bool(truth) and truth[0]["type"] != "deal"


def rules_shown_by(truth: Sequence[Record], t: float) -> list[str]:
    """The house rules that the players have twice played by, though they were not named."""
    past, times = [true for true in truth if true["t"] <= t], Counter[str]()
    for index, true in enumerate(past):
        if true["type"] == "illegal_play" and true["card"][:-1] == true["on"][:-1]:
            following = (each["type"] for each in past[index + 1 :] if each.get("pile") == true["pile"])
            times["equal-ranks"] += next(following, None) != "take_back"
        times["both-hands"] += true.get("reason") == "two_hands"
    return [name for name, count in times.items() if count >= 2]


def owned_at(truth: Sequence[Record], t: float) -> dict[Player, int] | None:
    """What each player owns, from the end of one deal to the first spit of the next. None at any other time."""
    latest = _latest(truth, t, "deal", "spit", "deal_end")
    if latest.get("type") != "deal_end":
        return latest.get("cards")
    end = truth.index(latest)
    following = next((true["cards"] for true in truth[end:] if true["type"] == "deal"), None)
    return latest.get("owned") or following or _shared_out(truth, end)


def _latest(truth: Sequence[Record], t: float, *kinds: str) -> Record:
    past = [true for true in truth if true["type"] in kinds and true["began" if "began" in true else "t"] <= t]
    return past[-1] if past else {}


def _shared_out(truth: Sequence[Record], end: int) -> dict[Player, int] | None:
    """Count a last deal's cards onto the piles, and give the piles to those who took them."""
    start = max((index for index, true in enumerate(truth[:end]) if true["type"] == "deal"), default=None)
    slap = next((true for true in truth[end:] if true["type"] == "slap"), None)
    if start is None or not (slap or truth[end]["player"]):
        return None
    owned, piles = {player: truth[start]["cards"][player] for player in PLAYERS}, Counter[str]()
    for true in truth[start:end]:
        if cards := _ONTO_PILE.get(true["type"]):
            owned[true["player"]] -= cards
            piles[true["pile"]] += cards
    first = slap["player"] if slap else truth[end]["player"]
    for side, cards in piles.items():
        owned[first if slap and slap["pile"] == side else opponent(first)] += cards
    return owned
