"""A game's set-up as a line of text, which a recording carries so that it is reviewed as it was played."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from referee.app.live.status import Setup
from referee.app.settings import checked_name
from referee.common.area import TableArea
from referee.common.errors import RefereeError
from referee.rules import PLAYERS, Player, Rules
from referee.table.profile import SIZE_RANGE_MM, check_area

FORMAT = 1
_MARK = "spit-referee "


def label_of(setup: Setup) -> str:
    """It leaves out the source, which may hold a password."""
    area = setup.area and {"corners": setup.area.corners, "size_mm": setup.area.size_mm}
    facts: dict[str, object] = {
        "players": dict(setup.names),
        "rules": setup.rules_in_force.names,
        "deck": setup.deck,
        "area": area,
    }
    if setup.later_names:
        facts["later_players"] = [{"frame": frame, "players": dict(names)} for frame, names in setup.later_names]
    return _MARK + json.dumps({"format": FORMAT, **facts})


def setup_in(label: str, video_name: str) -> Setup:
    """The defaults, for any other comment that a video may have."""
    if not label.startswith(_MARK + "{"):
        return Setup()
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError, RefereeError):
        facts = json.loads(label.removeprefix(_MARK))
        if facts["format"] == FORMAT:
            return Setup(
                names=_names(facts),
                rules=Rules.named(facts["rules"]),
                deck=str(facts["deck"]) if facts["deck"] else None,
                area=_area(**facts["area"]) if facts["area"] else None,
                later_names=tuple((int(later["frame"]), _names(later)) for later in facts.get("later_players", ())),
            )
    raise RefereeError(f"The set-up saved in {video_name} is damaged, or is from a later version of spit-referee.")


def _names(facts: Mapping[str, Any]) -> Mapping[Player, str]:
    """As they were given: what counts as two names may have been laxer then."""
    return {player: checked_name(facts["players"][player]) for player in PLAYERS}


def _area(corners: list[list[float]], size_mm: list[float]) -> TableArea:
    along, across = map(float, size_mm)
    least, most = SIZE_RANGE_MM
    if len(corners) != 4 or not (least <= along <= most and least <= across <= most):
        raise ValueError
    area = TableArea(tuple((float(x), float(y)) for x, y in corners), (along, across))
    check_area(area)
    return area
