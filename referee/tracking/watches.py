"""What the table as a whole looks like, whether or not a deal is being followed."""

from collections.abc import Iterator, Mapping

from referee.rules import PLAYERS, SIDES, Player, Rules
from referee.tracking.observation import Observation
from referee.tracking.steady import PLAUSIBLE, SURE, PlaceWatch, Run

_JOIN_S = 0.6


class Watches:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._now = rules, 0.0
        self.rows = {player: [PlaceWatch() for _ in rules.stock_sizes] for player in PLAYERS}
        self.piles = {side: PlaceWatch() for side in SIDES}

    def update(self, seen: Observation) -> None:
        self._now = seen.t
        for player in PLAYERS:
            for watch, sight in zip(self.rows[player], seen.rows[player], strict=True):
                watch.update(seen.t, sight)
        for side in SIDES:
            self.piles[side].update(seen.t, seen.piles[side])

    def row_runs(self) -> Iterator[Run | None]:
        return (watch.showing(self._now) for watches in self.rows.values() for watch in watches)

    def lain_s(self) -> float:
        return min(run.lasted_s if run else 0.0 for run in self.row_runs() if not run or run.shows != "empty")

    def middle_is_empty(self, for_s: float) -> bool:
        runs = [watch.showing(self._now) for watch in self.piles.values()]
        return all(run and run.shows == "empty" and run.lasted_s >= for_s for run in runs)

    def both_piles_show_faces(self) -> bool:
        runs = [watch.showing(self._now, 1.0) for watch in self.piles.values()]
        return all(run and run.card and run.confidence > SURE for run in runs)

    def rows_are_dealt(self, owned: Mapping[Player, int], estimated: bool) -> bool:
        """Each row shows as many tops as its player's cards would make."""
        for player in PLAYERS:
            runs = [watch.showing(self._now) for watch in self.rows[player]]
            if not all(run and run.shows != "back" for run in runs):
                return False
            tops = sum(run.shows == "face" for run in runs if run)
            expected = {sum(map(bool, sizes)) for sizes in self._rules.possible_rows(owned[player])}
            if tops < min(expected) or (not tops and estimated):
                return False
        return True

    def is_under_way(self) -> bool:
        piles = [watch.showing(self._now) for watch in self.piles.values()]
        if not any(run and run.card and run.confidence > PLAUSIBLE and run.lasted_s > _JOIN_S for run in piles):
            return False
        rows = [[watch.showing(self._now, 1.0) for watch in watches] for watches in self.rows.values()]
        return all(any(run and run.card and run.lasted_s > _JOIN_S / 2 for run in row) for row in rows)
