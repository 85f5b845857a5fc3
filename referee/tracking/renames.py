"""Cards that a person has named, which the camera goes on misreading."""

from dataclasses import dataclass, replace

from referee.rules import Card, Player, Side
from referee.tracking.observation import Observation, Sight


@dataclass(frozen=True)
class _Rename:
    misread: Card
    card: Card
    pile: Side | None
    player: Player | None
    place: int | None

    def sight_in(self, seen: Observation) -> Sight:
        return seen.piles[self.pile] if self.pile else seen.rows[self.player or "A"][self.place or 0]


class Renames:
    """A name holds at its place while that card lies there, and follows it from a row onto a spit pile."""

    def __init__(self) -> None:
        self._renames: list[_Rename] = []
        self._gone_since: dict[_Rename, float] = {}

    def add(self, misread: Card, card: Card, pile: Side | None, player: Player | None, place: int | None) -> None:
        earlier = [r for r in self._renames if (r.pile, r.player, r.place) == (pile, player, place)]
        self._renames = [r for r in self._renames if r not in earlier]
        self._renames.append(_Rename(earlier[0].misread if earlier else misread, card, pile, player, place))

    def apply(self, seen: Observation) -> Observation:
        for rename in list(self._renames):
            sight = rename.sight_in(seen)
            if sight.card == rename.misread:
                self._gone_since.pop(rename, None)
                seen = _with(seen, sight, replace(sight, card=rename.card, confidence=1.0))
                continue
            if sight.shows != "hidden":
                self._gone_since.setdefault(rename, seen.t)
            landed = [side for side, top in seen.piles.items() if top.card == rename.misread and not rename.pile]
            if landed or seen.t - self._gone_since.get(rename, seen.t) > 3.0:
                self._renames.remove(rename)
                self._gone_since.pop(rename, None)
            for side in landed:
                self._renames.append(_Rename(rename.misread, rename.card, side, None, None))
                seen = _with(seen, seen.piles[side], replace(seen.piles[side], card=rename.card, confidence=1.0))
        return seen


def _with(seen: Observation, old: Sight, new: Sight) -> Observation:
    rows = {player: [new if sight is old else sight for sight in row] for player, row in seen.rows.items()}
    return replace(seen, rows=rows, piles={side: new if sight is old else sight for side, sight in seen.piles.items()})
