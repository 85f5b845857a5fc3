"""What a log says about itself."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from referee.common.storage import GAME_NAME_FORMAT, bundled
from referee.rules import Player, Rules


def header_for(
    command: str, source: str, names: Mapping[Player, str], rules: Rules, deck: str | None, date: datetime | None = None
) -> dict[str, Any]:
    date = date or datetime.now()
    return {
        "source": source,
        "players": dict(names),
        "rules": list(rules.names),
        "deck": deck,
        "command": command,
        "date": (date if date.tzinfo else date.astimezone()).isoformat(timespec="seconds"),
        "versions": versions(),
    }


@cache
def versions() -> dict[str, str]:
    """A model's version is the start of its file's SHA-256."""
    found = {"program": version("spit-referee")}
    for model in ("locator", "reader"):
        with suppress(OSError):  # loading the model says what is wrong
            found[model] = hashlib.sha256((bundled("models") / f"{model}.onnx").read_bytes()).hexdigest()[:12]
    return found


def date_of(header: Mapping[str, Any], path: Path) -> datetime:
    """By the clock at the table. Early logs have no date."""
    with suppress(KeyError, ValueError, TypeError):
        if 1970 < (date := datetime.fromisoformat(header["date"])).year < 9000:
            return date.replace(tzinfo=None)
    return file_date(path, path.name)


def file_date(path: Path, name: str) -> datetime:
    """For a file that states none. Those made in the user folder are named for their date, which copying keeps."""
    with suppress(ValueError):
        if named := re.match(r"2\d{3}-\d\d-\d\d-\d{6}", name):
            return datetime.strptime(named[0], GAME_NAME_FORMAT)
    return datetime.fromtimestamp(max(0, int(path.stat().st_mtime)))
