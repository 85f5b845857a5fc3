"""The secrets that keep a page from the other accounts on this computer."""

import hmac
import os
import re
import secrets
import sys
from dataclasses import dataclass, field
from pathlib import Path

from referee.common.errors import RefereeError
from referee.common.inifile import read_ini, write_ini
from referee.common.storage import user_folder

_COMMENT = "The secret in the page's address at this port. Delete this file for a new one."


def new_key() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Door:
    """Where a page is served, and what opens it."""

    port: int
    key: str = field(repr=False)
    """The first part of every path. Not a cookie, which a browser would send to every port of this computer."""
    ticket: str = field(default_factory=new_key, repr=False)
    """Is exchanged for the key, once, and not by another account."""
    run: str = field(default_factory=new_key)
    """No secret. It tells a tab that the referee has been started again."""

    def proof(self, challenge: str) -> str:
        """Shows a tab that it is the referee which answers at this port, before the tab sends its key there."""
        return hmac.new(self.key.encode(), challenge.encode(errors="replace"), "sha256").hexdigest()

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self.key}/"

    @property
    def launch_address(self) -> str:
        """For a browser's command line, which every account can read for as long as the browser runs."""
        return f"http://127.0.0.1:{self.port}/{self.ticket}/"


def bookmarked_key(port: int) -> str:
    """The same at every run, so that a bookmark goes on working."""
    path = user_folder() / "bookmarks" / f"{port}.ini"
    if not path.exists():
        write_ini(path, "bookmark", _COMMENT, {"key": new_key()})
    key = str(read_ini(path, {"key": str}).get("key"))
    if not re.fullmatch(r"[0-9a-f]{32}", key):
        raise RefereeError(f"{path} is damaged. Delete it, and bookmark the page again.")
    return key


def is_from_another_account(client_port: int, server_port: int) -> bool:
    """Linux shows every account the command line that starts a browser, and says who owns each connection."""
    if sys.platform != "linux":
        return False
    tables = [path.read_text() for path in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if path.exists()]
    rows = (line.split() for table in tables for line in table.splitlines()[1:])
    ends = (f":{client_port:04X}", f":{server_port:04X}")
    return any(int(row[7]) not in _trusted_users() for row in rows if (row[1][-5:], row[2][-5:]) == ends)


def _trusted_users() -> set[int]:
    return {0, os.getuid()}
