"""Why a video gave no game."""

from collections.abc import Sequence

from referee.common.errors import RefereeError
from referee.common.view import CameraView
from referee.games.events.event import Event

_OBSTACLES = ("rule_mismatch", "profile_hides_table", "too_few_frames")


def nothing_refereed(name: str, events: Sequence[Event], camera: CameraView) -> RefereeError | None:
    """The error for a video that has ended with no game followed in it."""
    obstacles = [event for event in events if event.type == "notice" and event.reason in _OBSTACLES]
    if obstacles and not any(event.type in ("play", "illegal_play") for event in events):
        message = f"Nothing was refereed in {name}. {obstacles[-1].text}"
        if camera.suggested_rules is not None:
            message += " Give: " + " ".join(f"--rule {rule}" for rule in camera.suggested_rules or ["standard"])
        return RefereeError(message)
    if any(event.type != "notice" for event in events):
        return None
    return RefereeError(
        f"No Spit layout was found in {name}. Both spit piles must be in view, from above and well lit. "
        "If the game is Speed, or the rows are dealt by a house rule, name it with --rule."
    )
