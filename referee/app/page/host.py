"""Puts a page on this computer's loopback address."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from referee.app.page.keys import Door, bookmarked_key, new_key
from referee.common.errors import RefereeError

if TYPE_CHECKING:
    from uvicorn import Server

_HEAD_START_S = 0.5
"""The first frames are judged before the web framework is imported. A browser that comes sooner just waits."""


@contextmanager
def hosting(make_server: Callable[[Door], "Server"], port: int = 0) -> Iterator[Door]:
    """`make_server` is called on the server's thread. Port 0 is any free one."""
    key = bookmarked_key(port) if port else new_key()
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        raise RefereeError(f"Port {port} is taken or not allowed. Choose another --port, or give none.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms
    door = Door(listener.getsockname()[1], key)
    servers: list[Server] = []
    stopping = threading.Event()

    def serve() -> None:
        if not stopping.wait(_HEAD_START_S):
            servers.append(make_server(door))
        if not stopping.is_set():
            servers[0].run([listener])

    thread = threading.Thread(target=serve, name="page", daemon=True)
    with listener:
        thread.start()
        try:
            yield door
        finally:
            stopping.set()
            for server in servers:
                server.should_exit = True
            thread.join()
