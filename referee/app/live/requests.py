"""What other threads ask of the engine, held until it is between two frames."""

import queue
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeAlias

from referee.common.errors import RefereeError
from referee.engine import Referee
from referee.games.events.event import Event

Request: TypeAlias = Callable[[Referee], list[Event]]


class Requests:
    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Request, Future[list[Event]]]] = queue.SimpleQueue()
        self._is_closed = False

    def submit(self, request: Request) -> Future[list[Event]]:
        future: Future[list[Event]] = Future()
        self._waiting.put((request, future))
        if self._is_closed:
            self.close()
        return future

    def serve(self, run: Callable[[Request], list[Event]]) -> None:
        """Whoever asked gets the events that `run` returns, or its error."""
        with suppress(queue.Empty):
            while True:
                request, future = self._waiting.get_nowait()
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(run(request))
                    except Exception as error:
                        future.set_exception(error)

    def close(self) -> None:
        self._is_closed = True
        self.serve(_refuse)


def _refuse(_: Request) -> list[Event]:
    raise RefereeError("The game has stopped.")
