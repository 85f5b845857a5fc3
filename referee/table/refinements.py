"""Running refinements beside the engine. One can take half a second, and a camera does not wait."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

_Found = TypeVar("_Found")


class Refinements:
    """Each is waited for until it is done, unless a limit has been set."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "study")
        self._deadline: float | None = None

    def wait_at_most(self, seconds: float) -> None:
        """From now, for all of them together."""
        self._deadline = time.monotonic() + seconds

    def start(self, refine: Callable[[], _Found]) -> Future[_Found]:
        future = self._worker.submit(refine)
        wait([future], None if self._deadline is None else max(0.0, self._deadline - time.monotonic()))
        return future
