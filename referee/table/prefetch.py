"""Glancing, on a second core, at frames that are still to be judged."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

import cv2

from referee.common.pixels import Image
from referee.sources import Frame
from referee.table.canvas import Canvas
from referee.table.glance import Glance, glance
from referee.table.pace import is_due
from referee.vision.locator import Locator

_FRAMES_IN_HAND = 8
"""Enough to keep the second core busy through a slow look. More would be wasted whenever the aim changes."""


class Aim(NamedTuple):
    """All that a glance depends on, but for the pictures. Only judging a frame can change it."""

    canvas: Canvas | None
    mirrored: bool
    ticks_a_look: int


class Prefetched(NamedTuple):
    picture: Image
    glance: Glance


def prefetch(
    frames: Iterable[Frame],
    locator: Locator,
    aim: Callable[[], Aim],
    last_look: Callable[[], tuple[float, Glance | None]],
) -> Iterator[tuple[Frame, Prefetched | None]]:
    """It saves time and changes nothing: what was done for an aim that has since changed is done again."""
    frames, in_hand, planned = iter(frames), deque[Frame](), deque[Future[Prefetched] | None]()
    before: Future[Prefetched] | Glance | None
    aimed, (looked_t, before) = aim(), last_look()

    def prepare(frame: Frame, canvas: Canvas, mirrored: bool, before: Future[Prefetched] | Glance | None) -> Prefetched:
        picture = cv2.flip(frame.image, 1) if mirrored else frame.image
        before = before.result().glance if isinstance(before, Future) else before
        return Prefetched(picture, glance(locator, canvas, picture, frame.t, before))

    with ThreadPoolExecutor(1, "prefetch") as second_core:
        while True:
            in_hand.extend(islice(frames, _FRAMES_IN_HAND - len(in_hand)))
            if not in_hand:
                return
            if aim() != aimed:
                while planned:
                    if wasted := planned.pop():
                        wasted.cancel()
                aimed, (looked_t, before) = aim(), last_look()
            for frame in islice(in_hand, len(planned), None):
                planned.append(None)
                if aimed.canvas and is_due(frame.t, looked_t, aimed.ticks_a_look):
                    looked_t = frame.t
                    before = planned[-1] = second_core.submit(prepare, frame, aimed.canvas, aimed.mirrored, before)
            ready = planned.popleft()
            yield in_hand.popleft(), ready.result() if ready else None
