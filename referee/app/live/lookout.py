"""Whether the referee can follow the game, and telling the players when that changes."""

import math
import time
from collections.abc import Callable

from referee.app.live.feed import Feed
from referee.app.live.pace import KEEPING_UP, Pace
from referee.app.live.watch import BLIND_S, LOST

SEEING_AGAIN = "I can see the table again."


class Lookout:
    def __init__(self, notice: Callable[[str, str | None], None], lose_sight: Callable[[], None]) -> None:
        """`notice` takes the words, and their reason for the log."""
        self.pace = Pace()
        self._notice, self._lose_sight = notice, lose_sight
        self._blind_since: float | None = None
        self._told_of_pace: str | None = None
        self._held_up_at = -math.inf

    @property
    def missed_s(self) -> float:
        return self.pace.missed_s if self.pace.missed_s > BLIND_S else 0.0  # less is a hiccup

    def trouble(self, feed: Feed) -> str | None:
        return self._camera_trouble(feed) or self.pace.trouble

    def watch_camera(self, feed: Feed) -> None:
        trouble = self._camera_trouble(feed)
        if trouble and self._blind_since is None:
            self._blind_since = feed.newest_s
            self._lose_sight()
            self._notice(trouble, None)
        elif not trouble and self._blind_since is not None and feed.newest_s > self._blind_since:
            self._blind_since = None
            self._notice(SEEING_AGAIN, None)

    def watch_pace(self) -> None:
        if (trouble := self.pace.trouble) != self._told_of_pace:
            self._told_of_pace = trouble
            self._notice(trouble or KEEPING_UP, "too_few_frames" if trouble else "keeping_up")

    def end_step(self, began_at: float) -> None:
        if time.monotonic() - began_at > BLIND_S / 2:
            self._held_up_at = time.monotonic()

    def _camera_trouble(self, feed: Feed) -> str | None:
        """A computer that holds up the engine's thread holds up the one that reads the camera too."""
        held_up = time.monotonic() - self._held_up_at < 2 * BLIND_S
        return None if feed.trouble == LOST and held_up and self._blind_since is None else feed.trouble
