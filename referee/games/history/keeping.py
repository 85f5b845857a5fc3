"""Adding games to the history. One that is there already gets another result, and still counts once."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from referee.app.display.clips import Clips
from referee.common.errors import RefereeError
from referee.common.storage import GAME_NAME_FORMAT, games_folder, replacing
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.lines import Line
from referee.games.events.log import log_bytes
from referee.games.events.marks import Filing, Mark
from referee.games.history.carrying import Bridge
from referee.games.history.clips import clips_beside, save_clips
from referee.games.history.past import Result, result_id
from referee.games.history.shelf import Shelf, changing
from referee.games.history.twins import Overlap, Trails
from referee.games.record.game import GameRecord
from referee.games.record.sitting import Sitting
from referee.rules import Player

Outcome: TypeAlias = Literal["new", "there", "counts", "beside"]

_A_FEW_CARDS = 5
"""Two results of one whole video may differ by this many at their ends."""
_REFEREED_AGAIN = {
    "counts": "This result now counts. You can go back to the earlier one in the history.",
    "beside": "The history has more of the game, so this result is kept beside the one that counts.",
}


@dataclass
class Added:
    ids: list[str] = field(default_factory=list)
    """Of the result that holds each game that was offered."""
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    clips: int = 0
    """How many were added to results that were there already."""

    @property
    def new(self) -> int:
        return self.outcomes["new"]

    @property
    def words(self) -> str:
        if not self.ids:
            return "No card was played, so nothing was added to the history."
        words = [f"Added {self.new} game{'s' * (self.new > 1)} to the history."] if self.new else []
        if old := len(self.ids) - self.new:
            many = f"{old} {'was' if old == 1 else 'were'} there already."
            words.append("It is in the history already." if len(self.ids) == 1 else many)
        words += [text for outcome, text in _REFEREED_AGAIN.items() if outcome in self.outcomes]
        return " ".join(words + [f"Added {self.clips} missing clip{'s' * (self.clips > 1)}."] * bool(self.clips))


def add_games(sitting: Sitting, clips: Clips, names: Mapping[Player, str] | None = None) -> Added:
    """`names` are those that the user gave. After a failure, doing it again adds whatever is missing."""
    with changing("add to the history"):
        keeping = _Keeping(sitting.header, clips, names)
        for game in sitting.games():
            if game.was_played:
                keeping.add(game)
    return keeping.added


class _Keeping:
    def __init__(self, header: Mapping[str, Any], clips: Clips, names: Mapping[Player, str] | None) -> None:
        self._header, self._clips, self._names = header, clips, names
        self._shelf, self.added = Shelf(), Added()
        self._trails = Trails({each.id: each.trail for game in self._shelf.history.results.values() for each in game})

    def add(self, game: GameRecord) -> None:
        game.names = self._names or game.names
        twin = self._twin_of(game)
        own_id, outcome = self._add_result(game, *twin) if twin else (self._store(game, None, 1, self._clips), "new")
        self.added.ids.append(own_id)
        self.added.outcomes[outcome] += 1

    def _twin_of(self, game: GameRecord) -> tuple[Result, Overlap | None] | None:
        """The result that counts of the same game. Parts of it that were kept as games of their own become one."""
        shelf, parts, taken = self._shelf, list[Result](), set[int]()
        overlaps = dict(self._trails.twins_of(game))
        for found_id, overlap in sorted(overlaps.items(), key=lambda found: -len(found[1].pairs)):
            cards, counting = {index for index, _ in overlap.pairs}, shelf.results_with(found_id)[-1]
            if counting not in parts and 2 * len(cards & taken) < len(cards):
                parts.append(counting)
                taken |= cards
        if not parts:
            return None
        main = max(parts, key=lambda part: part.finished)
        for result in (result for part in parts if part is not main for result in shelf.results_with(part.id)):
            shelf.file(result.id, main.game, 0)
        return main, overlaps.get(main.id)

    def _add_result(self, game: GameRecord, counting: Result, overlap: Overlap | None) -> tuple[str, Outcome]:
        shelf = self._shelf
        log, earlier = shelf.find(counting.id)
        bridge = Bridge(earlier, game)
        names = bridge.seated(earlier.names)
        if self._names or set(names.values()) == set(DEFAULT_NAMES.values()):
            if game.names != DEFAULT_NAMES:
                shelf.rename(counting.id, game.names, game)
            names = dict(game.names)
        game = _with_lines(game, bridge.with_corrections())
        game.names = names
        game.log_date += earlier.date - game.date  # a copy of a video may have lost its date
        is_all_of_it = overlap is not None and overlap.beyond >= -_A_FEW_CARDS
        counts = is_all_of_it or bool(game.ending and not counting.finished)
        for result in reversed(shelf.results_with(counting.id)):
            if Bridge(game, shelf.find(result.id)[1]).adds_nothing():
                self._add_clips(game, result)
                if result is counting or not counts:
                    return result.id, "there"
                shelf.make_it_count(result.id)
                return result.id, "counts"
        earlier_clips = _through(Bridge(game, earlier), earlier, clips_beside(log))
        rank = counting.rank + 1 if counts else 0
        own_id = self._store(game, counting.game, rank, lambda event: self._clips(event) or earlier_clips(event))
        return own_id, "counts" if counts else "beside"

    def _add_clips(self, game: GameRecord, result: Result) -> None:
        log, kept = self._shelf.find(result.id)
        self.added.clips += _save_clips(log, kept, _through(Bridge(kept, game), game, self._clips))

    def _store(self, game: GameRecord, game_id: str | None, rank: int, clips: Clips) -> str:
        """In a log of its own, which appears whole or not at all. Its clips follow, so none is ever without a game."""
        own_id = secrets.token_hex(4)
        log = games_folder() / f"{game.date.strftime(GAME_NAME_FORMAT)}-{own_id}.events.jsonl"
        set_up = {"players": dict(game.names), "rules": game.rules.names, "deck": game.deck}
        header = {**self._header, **set_up}
        if game_id or "date" not in header:
            header["date"] = game.log_date.isoformat()
        lines = [line for line in game.lines.values() if not isinstance(line, Mark)]
        with replacing(log) as scratch:
            scratch.write_bytes(log_bytes(header, [*lines, Filing(game.start_t, game.end_t, game_id or own_id, rank)]))
        _save_clips(log, game, clips)
        return result_id(log, game)


def _with_lines(game: GameRecord, lines: Sequence[Line]) -> GameRecord:
    corrected = GameRecord(game.source, game.names, game.rules, game.deck, game.log_date)
    for number, line in enumerate(lines):
        if not isinstance(line, Mark):
            corrected.add(number, line)
    return corrected


def _through(bridge: Bridge, filmed: GameRecord, clips: Clips) -> Clips:
    """The clips of `filmed`, for the same calls in the result that `bridge` leads from."""
    counterpart = bridge.counterparts(filmed.events)
    return lambda event: clips(same) if (same := counterpart(event)) else None


def _save_clips(log: Path, game: GameRecord, clips: Clips) -> int:
    try:
        return save_clips(log, game.events, clips)
    except OSError as error:
        raise RefereeError(
            f"The game is in the history, but some of its clips could not be saved: {error.strerror}. "
            "Put that right, and add it again."
        ) from None
