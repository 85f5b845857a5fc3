"""Runs an iterator a few items ahead on a second thread."""

import queue
import threading
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Ahead(Generic[T]):
    def __init__(self, items: Iterator[T], depth: int) -> None:
        self._queue: queue.Queue[T | Exception] = queue.Queue(depth)
        self._closed = False
        self._thread = threading.Thread(target=self._fill, args=(items,), name="read-ahead", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[T]:
        while not self._closed:
            item = self._queue.get()
            if isinstance(item, Exception):
                self.close()
                if not isinstance(item, StopIteration):
                    raise item
            else:
                yield item

    def close(self) -> None:
        """Returns once the second thread has let go of the iterator."""
        self._closed = True
        while not self._queue.empty():
            self._queue.get()
        self._thread.join()

    def _fill(self, items: Iterator[T]) -> None:
        try:
            while not self._closed:
                self._queue.put(next(items))
        except Exception as error:
            self._queue.put(error)
