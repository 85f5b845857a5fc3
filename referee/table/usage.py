"""What a site is, judged by how it has been used. Each figure is a rough log-odds against its being nothing."""

from collections.abc import Sequence
from statistics import median

from referee.table.sites import Site

FACE = 3.0
"""What a face in a row is worth. The other figures, and the costs of an untidy layout, are set against it."""
_HIDDEN_BACK, _PLAIN_BACK = 1.2, 0.6
"""A back that a hand has since hidden may have been turned up. One that stays in view may be the spit cards."""
_EACH_PLAY, _MOST_PLAYS = 0.6, 3
_LATE_S = 0.5


def as_stock_pile(site: Site) -> float:
    """Cards leave it, and backs appear on it."""
    heaped = 0 if site.back or not site.is_heap else min(_MOST_PLAYS, site.came_in_play + site.played_on)
    as_back = site.back * (_PLAIN_BACK if site.is_showing else _HIDDEN_BACK)
    return as_back + site.face * (FACE - as_back - _EACH_PLAY * heaped)


def as_spit_piles(sites: Sequence[Site]) -> list[float]:
    """Faces arrive on it, and stay. It was started after the rows were dealt, and never had a back."""
    dealt_t = median([site.since for site in sites if site.face] or [0.0])
    return [
        site.face
        * (
            FACE
            - (site.since < dealt_t + _LATE_S)
            + _EACH_PLAY * min(_MOST_PLAYS, site.played_on)
            - 1.5 * site.back * (site.played_on < _MOST_PLAYS)
        )
        for site in sites
    ]
