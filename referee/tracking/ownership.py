"""Who owns which card. When the counts have been lost, this brings them back, as each deal shows more of the deck."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from referee.rules import DECK, PLAYERS, SIDES, UNREAD, Card, Player, Position, Rules, Side, opponent

_MISSED = 0.04
"""The chance that a card which was laid goes uncounted, or is counted twice."""
_STALE = 0.08
"""What a deal's misread cards add to the variance of a count."""


class Ownership(NamedTuple):
    owners: Mapping[Card, Player] = {}
    chances: tuple[float, ...] = (1.0,) * (len(DECK) + 1)
    """That player A owns none of the other cards, one of them, and so on."""
    unread: int = 0
    """Cards that changed hands unnamed in the last deal, and so are still entered under their old owner."""

    @property
    def counts(self) -> dict[Player, int]:
        of_a = self._known + round(self._mean)
        return {"A": of_a, "B": len(DECK) - of_a}

    @property
    def doubt(self) -> int:
        """By how many cards the counts may be out."""
        total, mean = sum(self.chances), self._mean
        variance = sum(chance * (k - mean) ** 2 for k, chance in enumerate(self.chances)) / total
        return math.ceil(2 * math.sqrt(variance + _STALE + self.unread / 4))

    def knowing(self, count_of_a: int, doubt: int) -> "Ownership":
        spread = max(0.3, doubt / 2)
        k = min(max(0, count_of_a - self._known), len(self.chances) - 1)
        return self._replace(
            chances=tuple(math.exp(-0.5 * ((each - k) / spread) ** 2) + 1e-9 for each in range(len(self.chances)))
        )

    def after(self, rules: Rules, position: Position, blocked: bool, takers: Mapping[Side, Player]) -> "Ownership":
        """Once the piles of a deal that ended so have been taken."""
        laid = position.left + position.right
        shown: dict[Card, Player] = {each.card: each.player for each in laid if each.player}
        shown |= {card: player for player in PLAYERS for card in position.row(player).faces()}
        shown = {card: player for card, player in shown.items() if card.rank}
        was_joined = any(each.player is None for each in laid)
        owners = {**({} if was_joined else self.owners), **shown}
        others = len(DECK) - len(owners)
        known = sum(owner == "A" for owner in owners.values())
        new_of_a = sum(player == "A" for card, player in shown.items() if card not in self.owners)
        chances = [
            1.0
            if was_joined
            else self.chances[k + new_of_a]
            * math.comb(others, k)
            / math.comb(len(self.chances) - 1, k + new_of_a)
            * _likelihood(rules, position, blocked, "A", known + k, shown)
            * _likelihood(rules, position, blocked, "B", len(DECK) - known - k, shown)
            for k in range(others + 1)
        ]
        taken = [(each, takers[side]) for side in SIDES if side in takers for each in position.pile(side)]
        owners |= {each.card: taker for each, taker in taken if each.card in owners}
        unread = sum(each.card == UNREAD and each.player != taker for each, taker in taken)
        return Ownership(owners, tuple(chance / max(chances) + 1e-9 for chance in chances), unread)

    @property
    def _known(self) -> int:
        return sum(owner == "A" for owner in self.owners.values())

    @property
    def _mean(self) -> float:
        return sum(k * chance for k, chance in enumerate(self.chances)) / sum(self.chances)


def _likelihood(
    rules: Rules, position: Position, blocked: bool, player: Player, cards: int, shown: Mapping[Card, Player]
) -> float:
    """That a player who was dealt so many cards showed the ones that they did, and spat and cleared as they did."""
    laid = position.left + position.right
    spat, rival_spat = (
        sum(each.how == "spit" and each.player == who for each in laid) for who in (player, opponent(player))
    )
    spit_cards = max(0, cards - rules.row_cards)
    miscounted = max(0, spat - spit_cards)
    # Only a player who has run out lets the other spit alone, or lets a deal stay blocked.
    miscounted += min(max(0, spit_cards - spat), max(0, rival_spat - spat) + 2 * blocked)
    if not any(position.row(player).faces()):
        played = sum(each.how != "spit" and each.player == player for each in laid)
        miscounted += abs(played - min(cards, rules.row_cards))
    return _MISSED**miscounted / math.comb(cards, sum(owner == player for owner in shown.values()))
