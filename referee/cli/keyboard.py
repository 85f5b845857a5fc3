"""The space bar holds and releases the start of a deal."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_POLL_S = 0.05

if sys.platform == "win32":
    import msvcrt

    def has_keyboard() -> bool:
        return os.isatty(0)

    @contextmanager
    def _keys() -> Iterator[Callable[[], bytes]]:
        yield lambda: msvcrt.getch() if msvcrt.kbhit() else b""

else:
    import select
    import termios
    import tty

    def has_keyboard() -> bool:
        """A job in the background would be stopped for touching its terminal."""
        with suppress(OSError):
            return os.tcgetpgrp(0) == os.getpgrp()
        return os.isatty(0)

    @contextmanager
    def _keys() -> Iterator[Callable[[], bytes]]:
        before = termios.tcgetattr(0)
        tty.setcbreak(0)
        try:
            yield lambda: os.read(0, 64) if select.select([0], [], [], 0)[0] else b""
        finally:
            with suppress(termios.error):  # the window was closed
                termios.tcsetattr(0, termios.TCSANOW, before)


@contextmanager
def on_space(action: Callable[[], object]) -> Iterator[None]:
    if not has_keyboard():
        yield
        return
    done = threading.Event()

    def listen(pressed: Callable[[], bytes]) -> None:
        with suppress(OSError):
            while not done.wait(_POLL_S):
                if b" " in pressed():
                    action()

    with _keys() as pressed:
        listener = threading.Thread(target=listen, args=(pressed,), name="keyboard", daemon=True)
        listener.start()
        try:
            yield
        finally:
            done.set()
            listener.join(1.0)
