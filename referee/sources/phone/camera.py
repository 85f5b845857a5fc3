"""The phone as a source of frames, with the HTTPS listener that it sends them to."""

import socket
import threading
from collections.abc import Callable, Iterator

import cv2
import numpy as np
import uvicorn

from referee.common.errors import RefereeError
from referee.sources import Frame, LiveSource
from referee.sources.phone.certificate import new_certificate
from referee.sources.phone.gate import Gate
from referee.sources.phone.inbox import Inbox

_SILENCE_S = 2.0
_MOST_CONNECTIONS = 32


class Phone(LiveSource):
    """Listens at `address`, one of this computer's own, until it is closed."""

    name = "the phone"

    def __init__(self, address: str) -> None:
        self.sees_table: Callable[[], bool] = lambda: False
        """All that the phone is told of the game."""
        self.address = address
        self._inbox = Inbox()
        self._first_t: float | None = None
        self.gate = Gate(self._inbox, lambda: self.sees_table())
        try:
            self._socket = socket.create_server((address, 0))
        except OSError as error:
            raise RefereeError(f"Cannot wait for a phone at {address}: {error.strerror}.") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._origin = f"https://{address}:{self._socket.getsockname()[1]}"
        self.link = f"{self._origin}/{self.gate.code}/"
        """What the latest QR code holds."""
        config = uvicorn.Config(
            self.gate,
            loop="asyncio:SelectorEventLoop",
            log_config=None,
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        config.load()
        config.ssl = new_certificate(address)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), name="phone", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame]:
        while picture := self._inbox.take(_SILENCE_S):
            t, jpeg = picture
            image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            if image is not None:
                self._first_t = t if self._first_t is None else self._first_t
                yield Frame(t - self._first_t, image)

    def new_code(self) -> None:
        self.gate.new_code()
        self.link = f"{self._origin}/{self.gate.code}/"

    def reconnect(self) -> None:
        """It is the phone that calls again."""

    def close(self) -> None:
        self.gate.say_goodbye()
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()
