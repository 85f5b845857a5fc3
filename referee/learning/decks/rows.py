"""Naming cards by where they lie: a row for each suit, ace to king. The reader only votes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, permutations

import numpy as np

from referee.common.pixels import Floats
from referee.learning.decks.cutting import Cutout
from referee.learning.decks.likeness import inkiness
from referee.rules import RANKS, SUITS
from referee.vision.quads import length_px

_SHORTEST_ROW = 7
# Costs are in the units of the votes, where a sure reading is worth about 3.
_MISSING_COST = 7.0
_STRAY_COST = 7.0
_GAP_COST = 6.0
_OWN_DIRECTION_MARGIN = 15.0


@dataclass(frozen=True)
class Row:
    by_rank: dict[int, Cutout]
    strays: list[Cutout]
    """Cards in the row that have no rank of their own."""
    fit: float


def split_rows(cutouts: Sequence[Cutout]) -> tuple[list[list[Cutout]], list[Cutout]]:
    """The rows of cards lying side by side, each in order along it, and the cards in no row."""
    if not cutouts:
        return [], []
    along = np.sqrt(sum(_across(each) ** 2 for each in cutouts))  # Squared, as a card may lie either way up.
    chains: list[list[Cutout]] = []
    for cutout in sorted(cutouts, key=lambda each: (_centre(each) / along).real):
        costs = [_cost_to_follow(chain, cutout) for chain in chains]
        if costs and min(costs) < np.inf:
            chains[int(np.argmin(costs))].append(cutout)
        else:
            chains.append([cutout])
    # Tiles and checks are card-shaped and lie in rows too, but the locator does not vouch for them.
    sureness = [np.median([each.score for each in chain]) * (len(chain) >= _SHORTEST_ROW) for chain in chains]
    rows = [chain for chain, sure in zip(chains, sureness, strict=True) if sure > max(sureness) / 2]
    rows.sort(key=lambda row: (_centre(row[len(row) // 2]) / along).imag)
    return rows, [each for chain in chains if len(chain) < _SHORTEST_ROW for each in chain]


def rank_rows(rows: Sequence[list[Cutout]]) -> list[Row]:
    """Give ranks to one photo's rows. They run the same way, unless one clearly runs against the rest."""
    readings = [(_ranked(row), _ranked(row[::-1])) for row in rows]
    leanings = [forward.fit - backward.fit for forward, backward in readings]
    return [
        forward if (leaning if abs(leaning) > _OWN_DIRECTION_MARGIN else sum(leanings)) >= 0 else backward
        for (forward, backward), leaning in zip(readings, leanings, strict=True)
    ]


def suits_of(rows: Sequence[Row]) -> list[str]:
    """The likeliest suit for each row. No suit is used twice unless there are more rows than suits."""
    votes = np.array([sum(_votes(each, axis=1) for each in row.by_rank.values()) for row in rows]).reshape(-1, 4)
    if len(rows) > len(SUITS):
        return [SUITS[suit] for suit in votes.argmax(axis=1)]
    best = max(permutations(range(4), len(rows)), key=lambda order: votes[range(len(rows)), list(order)].sum())
    return [SUITS[suit] for suit in best]


def _centre(cutout: Cutout) -> complex:
    return complex(*cutout.corners.mean(axis=0))


def _across(cutout: Cutout) -> complex:
    first, second, third, fourth = cutout.corners
    return complex(*(second - first + third - fourth)) / 2


def _cost_to_follow(chain: list[Cutout], cutout: Cutout) -> float:
    """Rows bend and converge, so a card is measured against the last few of a chain and not against a line."""
    recent = chain[-3:]
    along = np.sqrt(sum(_across(each) ** 2 for each in (*recent, cutout)))
    step = (_centre(cutout) - _centre(chain[-1])) * abs(along) / along / length_px(cutout.corners)
    return float(abs(step.imag) + 0.05 * abs(step.real)) if abs(step.imag) < 0.55 and abs(step.real) < 5 else np.inf


def _votes(cutout: Cutout, axis: int) -> Floats:
    """For each rank (axis 0) or suit (axis 1). A vote is capped, because the reader can be sure and wrong."""
    chances = cutout.reading.scores.reshape(len(SUITS), len(RANKS)).sum(axis=axis)
    return np.asarray(np.log1p(20 * chances * cutout.reading.face))


def _ranked(row: list[Cutout]) -> Row:
    """The best match of a row to ace..king, where ranks may be missing and cards may be strays."""
    steps = np.array([abs(_centre(b) - _centre(a)) / abs(_across(a)) for a, b in pairwise(row)])
    places = np.concatenate([[0], np.cumsum(steps / np.median(steps))])
    ink = np.array([inkiness(each.picture) for each in row])
    # In any deck the high cards carry more ink, which settles the direction when the reader cannot.
    ink_votes = 0.5 * np.outer(np.argsort(np.argsort(ink)) / len(row) - 0.5, np.linspace(-1, 1, len(RANKS)))
    votes = np.array([_votes(each, axis=0) for each in row]) + ink_votes
    backs = np.array([each.reading.back for each in row])
    backs *= np.mean(backs > 0.5) < 0.2  # Many "backs" in one row are faces of an unusual kind.
    strayness = np.maximum(backs, [1 - each.score for each in row])
    stray_costs = _STRAY_COST * (1 - strayness)

    @cache
    def best_after(last: int, last_rank: int) -> tuple[float, tuple[tuple[int, int], ...]]:
        options: list[tuple[float, tuple[tuple[int, int], ...]]] = [
            (-stray_costs[last + 1 :].sum() - _MISSING_COST * (len(RANKS) - last_rank), ())
        ]
        for card in range(last + 1, min(last + 5, len(row))):
            for rank in range(last_rank + 1, len(RANKS) + 1):
                skipped = rank - last_rank - 1
                room = round(places[card] - places[last]) - 1 if last >= 0 else 0
                cost = stray_costs[last + 1 : card].sum() + _MISSING_COST * skipped - _GAP_COST * min(room, skipped)
                fit, rest = best_after(card, rank)
                own = votes[card, rank - 1] - _STRAY_COST * 0.5 * backs[card]
                options.append((fit + own - cost, ((card, rank), *rest)))
        return max(options)

    fit, matches = best_after(-1, 0)
    by_rank = {rank: row[card] for card, rank in matches}
    return Row(by_rank, [each for each in row if each not in by_rank.values()], fit)
