"""The report: one HTML file that holds its own styles, scripts and clips."""

import base64
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2

from referee.app.display.clips import Clip, Clips
from referee.app.report.contents import contents, result
from referee.common.errors import RefereeError
from referee.common.storage import replacing
from referee.common.web import STATIC, script_hash
from referee.games.record.game import GameRecord

_TEMPLATES = Path(__file__).parent / "templates"
_CLIP = re.compile(r'<img src="data:image/jpeg;base64,([^"]*)".*\n.*\n.* data-name="([^"]*)">(.*)</script>')


def write_report(path: Path, games: Sequence[GameRecord], clips: Clips | None = None) -> None:
    try:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(report_html(games, clips))
    except OSError as error:
        raise RefereeError(f"Cannot write the report {path}: {error.strerror}.") from None


def report_html(games: Sequence[GameRecord], clips: Clips | None = None) -> Iterator[str]:
    """In pieces, so that only one game and one clip are in memory at a time."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = templates.get_template("report.html").stream(
        style=_joined(STATIC / "base.css", _TEMPLATES / "report.css"),
        script=_script(),
        policy=report_policy(),
        icon="data:image/svg+xml;base64," + base64.b64encode((STATIC / "icon.svg").read_bytes()).decode(),
        names=games[0].names,
        results=[result(game) for game in games],
        games=(contents(game, clips) for game in games),
    )
    page.enable_buffering(200)
    return page


def clips_in(report: Path) -> dict[str, Clip]:
    """By their names. There are none in a report that is missing or damaged."""
    with suppress(OSError, ValueError, TypeError):
        found = _CLIP.findall(report.read_text("utf-8"))
        clips = {name: json.loads(clip) | {"still": still} for still, name, clip in found}
        return {name: clip for name, clip in clips.items() if clip.keys() >= {"mp4", "times", "moment"}}
    return {}


def report_policy() -> str:
    """The report's content security policy."""
    script = script_hash(_script())
    return f"default-src 'none'; style-src 'unsafe-inline'; script-src '{script}'; img-src data:; media-src blob:"


@cache
def _script() -> str:
    return _joined(STATIC / "diagram.js", STATIC / "replay.js", _TEMPLATES / "report.js")


def _joined(*files: Path) -> str:
    return "\n".join(file.read_text("utf-8") for file in files)
