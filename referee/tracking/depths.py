"""How many cards lie face down in a row. Nobody can see that, so it is worked out from what has been turned."""

from functools import lru_cache
from typing import TypeAlias

Sizes: TypeAlias = tuple[int, ...]
Evidence: TypeAlias = tuple[tuple[int, bool | None], ...]
"""For each place, how many cards have been turned there, and whether another was seen to remain."""


@lru_cache(maxsize=64)
def depths(layouts: frozenset[Sizes], evidence: Evidence) -> tuple[frozenset[int], ...]:
    """What each place may hold, by the ways of dealing that fit best. With no layouts, only what was seen counts."""
    least_misfits = min((_misfits(sizes, evidence) for sizes in layouts), default=0)
    likely = [sizes for sizes in layouts if _misfits(sizes, evidence) == least_misfits]
    all_turned = bool(likely) and sum(turned for turned, _ in evidence) >= sum(likely[0])
    possible = []
    for index, (turned, more) in enumerate(evidence):
        least = int(bool(more))
        if more is False or all_turned:
            possible.append({least})
        else:
            possible.append({max(least, sizes[index] - turned) for sizes in likely} or {least, least + 1})
    return tuple(map(frozenset, possible))


def _misfits(sizes: Sizes, evidence: Evidence) -> int:
    return sum(
        size < turned or more not in (None, size > turned) for size, (turned, more) in zip(sizes, evidence, strict=True)
    )
