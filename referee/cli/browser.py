"""Brings a page to the user."""

import os
import sys
import threading
import webbrowser

from referee.app.page.keys import Door
from referee.cli.terminal import show


def announce(door: Door) -> None:
    """Print the address, and open it if a person is at the terminal."""
    show(f"The page is at {door.address}")
    if sys.stdout.isatty():
        # Importing OpenCV points these at its own Qt, which makes KDE's launcher abort.
        for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
            os.environ.pop(name, None)
        # Some browsers' launchers return only when the window is closed.
        threading.Thread(target=webbrowser.open, args=(door.launch_address,), name="browser", daemon=True).start()
