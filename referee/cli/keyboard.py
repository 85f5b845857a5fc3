"""The space bar holds and releases the start of a deal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def has_keyboard() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


@contextmanager
def on_space(action: Callable[[], object]) -> Iterator[None]:
    if not has_keyboard():
        yield
        return
    from blessed import Terminal

    terminal, done = Terminal(), threading.Event()

    def listen() -> None:
        while not done.is_set():
            if terminal.inkey(timeout=0.2) == " ":
                action()

    listener = threading.Thread(target=listen, name="keyboard", daemon=True)
    with terminal.cbreak():
        listener.start()
        try:
            yield
        finally:
            done.set()
            listener.join(1.0)
