"""One hand plays, and it moves one card at a time."""

from referee.tracking.account import Act
from referee.tracking.hands import Hands


def handling_foul(hands: Hands, first: Act, second: Act) -> str | None:
    return None
