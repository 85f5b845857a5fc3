"""What every source of frames has in common."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Self

from referee.common.pixels import Image


class Frame:
    """One picture and its time.

    The picture may be given as a function, which is called when it is first needed: most frames are never looked at.
    """

    __slots__ = ("_image", "t")

    def __init__(self, t: float, image: Image | Callable[[], Image]) -> None:
        self.t = t
        """Seconds from the first frame."""
        self._image = image

    @property
    def image(self) -> Image:
        """Upright, 8 bits, BGR. Several threads may hold it, so copy it before drawing on it."""
        image = self._image
        if callable(image):
            image = self._image = image()
        return image


class Source(ABC):
    """Frames in time order, the first at 0 s. Iterate on one thread at a time, then close."""

    name: str
    """Safe to show and to log: it holds no password."""
    skipped_t = -math.inf
    """The time of the latest frame that was left out because decoding had fallen behind."""

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...

    @abstractmethod
    def close(self) -> None: ...

    def hurry(self, reached_s: float) -> None:  # noqa: B027
        """Real time has reached this point of a recording. A source that is behind may skip frames to catch up."""

    def tend(self) -> None:  # noqa: B027
        """Called often on the main thread, for what a system does only there."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LiveSource(Source):
    """A source that sets its own pace and can be lost. Iterating ends when it is, and goes on after `reconnect`."""

    _first_frame_at: float | None = None

    @abstractmethod
    def reconnect(self) -> None:
        """Close and open again. Raises RefereeError if the source is still away."""

    def _now(self) -> float:
        now = time.perf_counter()  # time.monotonic ticks in steps of 16 ms on Windows before Python 3.13
        if self._first_frame_at is None:
            self._first_frame_at = now
        return now - self._first_frame_at


class Film(Source):
    """Pictures that a program makes, each with its time in seconds."""

    def __init__(self, name: str, pictures: Iterable[tuple[float, Image]]) -> None:
        self.name = name
        self._pictures = pictures

    def __iter__(self) -> Iterator[Frame]:
        return (Frame(t, image) for t, image in self._pictures)

    def close(self) -> None:
        self._pictures = ()
