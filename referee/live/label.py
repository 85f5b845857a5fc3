"""A game's set-up as a line of text, which a recording carries so that it is reviewed as it was played."""

import json
from contextlib import suppress

from referee.area import TableArea
from referee.errors import RefereeError
from referee.live.status import Setup
from referee.rules import PLAYERS, Rules
from referee.settings import player_names
from referee.table.profile import SIZE_RANGE_MM, check_area

FORMAT = 1
_MARK = "spit-referee "


def label_of(setup: Setup) -> str:
    """It leaves out the source, which may hold a password."""
    area = setup.area and {"corners": setup.area.corners, "size_mm": setup.area.size_mm}
    facts = {"players": dict(setup.names), "rules": setup.rules_in_force.names, "deck": setup.deck, "area": area}
    return _MARK + json.dumps({"format": FORMAT, **facts})


def setup_in(label: str, video_name: str) -> Setup:
    """The defaults, for any other comment that a video may have."""
    if not label.startswith(_MARK + "{"):
        return Setup()
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError, RefereeError):
        facts = json.loads(label.removeprefix(_MARK))
        if facts["format"] == FORMAT:
            return Setup(
                names=player_names(*(facts["players"][player] for player in PLAYERS)),
                rules=Rules.named(facts["rules"]),
                deck=str(facts["deck"]) if facts["deck"] else None,
                area=_area(**facts["area"]) if facts["area"] else None,
            )
    raise RefereeError(f"The set-up saved in {video_name} is damaged, or is from a later version of spit-referee.")


def _area(corners: list[list[float]], size_mm: list[float]) -> TableArea:
    along, across = map(float, size_mm)
    least, most = SIZE_RANGE_MM
    if len(corners) != 4 or not (least <= along <= most and least <= across <= most):
        raise ValueError
    area = TableArea(tuple((float(x), float(y)) for x, y in corners), (along, across))
    check_area(area)
    return area
