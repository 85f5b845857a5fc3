"""Why a table that is in the picture cannot be refereed: it is dealt for another rule, or a profile leaves it out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.common.area import TableArea
from referee.table.fitting import Viewpoint, fit_layout
from referee.table.middle import fit_middle
from referee.table.rows import Fit, point_of
from referee.table.sites import Site

_PLACES = {4: "four", 5: "five"}
_LOOKS_LIKE_SPEED = "This looks like a game of Speed, but the rules are set for Spit."
_LOOKS_LIKE_SPIT = "This looks like a game of Spit, but the rules are set for Speed."
_SPIT_ROW = 3
"""So many faces in a row are more than Speed's hands of cards ever show."""


class Obstacle(NamedTuple):
    reason: Literal["rule_mismatch", "profile_hides_table"]
    text: str
    places: int | None = None
    """The stock piles in each row, where that is what does not match. Speed has none."""

    def is_lifted_by(self, fit: Fit, sites: Sequence[Site], places: int, is_still: bool) -> bool:
        """Five piles pass for four whenever a card is played or a hand is in the way, so four must lie full."""
        if not places:
            return fit.is_firm
        is_all = fit.faces == sum(site.face > 0.5 for site in sites)
        return fit.is_full and is_all and is_still if (self.places or 0) > places else fit.is_fresh


def find_obstacle(
    within: Sequence[Site],
    everywhere: Sequence[Site],
    places: int,
    area: TableArea | None,
    fit: Fit | None,
    viewpoint: Viewpoint,
    is_still: bool,
) -> Obstacle | None:
    """`within` are the sites in the area, and `fit` is what they make. `everywhere` includes those outside it."""
    is_fresh = fit is not None and (fit.is_fresh if places else fit.is_firm)
    if area and not is_fresh and len(everywhere) > len(within):
        whole = fit_layout(everywhere, places, viewpoint)
        if whole and (whole.is_fresh if places else whole.is_firm):
            named = f"The profile {area.profile}" if area.profile else "The profile"
            text = f"{named} leaves out part of the table. Calibrate again, or use none."
            return Obstacle("profile_hides_table", text)
    if places and _looks_like_speed(within, fit):
        return Obstacle("rule_mismatch", _LOOKS_LIKE_SPEED, 0)
    faces = sum(site.face > 0.5 and site.is_showing for site in within)
    for other in sorted(_PLACES.keys() - {places}, reverse=True):
        # Four piles may be some of five, or five that are not all dealt yet.
        may_be_more = other < max(_PLACES) and not (is_still and faces == 2 * other and not is_fresh)
        may_be_more |= other < places and fit is not None and _has_a_pile_to_turn(fit)
        dealt = None if may_be_more or faces < 2 * other else fit_layout(within, other, viewpoint)
        if dealt and dealt.faces == 2 * other and (other > places or dealt.is_full):
            text = f"each row has {_PLACES[other]} piles, not {_PLACES.get(places)}."
            return Obstacle(
                "rule_mismatch", f"The table does not match the rules: {text}" if places else _LOOKS_LIKE_SPIT, other
            )
    return None


def _looks_like_speed(sites: Sequence[Site], fit: Fit | None) -> bool:
    """A row that is being dealt can lie like Speed's middle, but nobody plays on it."""
    if fit and any(row.faces >= _SPIT_ROW for row in fit.rows):
        return False
    middle = fit_middle(sites, 0)
    if middle is None or not middle.is_firm:
        return False
    return all(pile.face for pile in middle.piles) and any(pile.played_on for pile in middle.piles)


def _has_a_pile_to_turn(fit: Fit) -> bool:
    """Spit cards may lie in line with a row too, so a back counts only if it is no further off than the piles are."""
    for row in fit.rows:
        at = [(point_of(site), site.face > 0.5) for site in row.filled]
        tops = [point for point, is_face in at if is_face]
        pitch_mm = abs(tops[-1] - tops[0]) / (len(tops) - 1) if len(tops) > 1 else 0.0
        if any(abs(point - top) < 1.15 * pitch_mm for point, is_face in at for top in tops if not is_face):
            return True
    return False
