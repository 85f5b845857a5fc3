"""The choices made on the page, remembered for the next game."""

import configparser
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from referee.errors import RefereeError
from referee.events.calls import DEFAULT_NAMES
from referee.inifile import read_ini, write_ini
from referee.rules import PLAYERS, Player, Rules
from referee.storage import user_folder

MAX_NAME_LENGTH = 60
_COMMENT = """What `spit-referee live` remembers. Options on the command line come first.
Leave a value empty for the default. Separate house rules with commas."""


@dataclass(frozen=True)
class Settings:
    camera: str | None = None
    """A camera's name or number. Never a stream's URL, which may hold a password."""
    names: Mapping[Player, str] = field(default_factory=lambda: DEFAULT_NAMES)
    rules: Rules = field(default_factory=Rules)
    deck: str | None = None
    voice: str | None = None
    record: bool = False


def settings_path() -> Path:
    return user_folder() / "settings.ini"


def load_settings() -> Settings:
    path = settings_path()
    if not path.exists():
        return Settings()
    parsers: dict[str, Callable[[str], object]] = {"camera": _camera, "player_a": str, "player_b": str, "rules": _rules}
    parsers |= {"deck": _optional, "voice": _optional, "record": _yes_or_no}
    values = read_ini(path, parsers, free_text=("camera", "player_a", "player_b", "voice"))
    try:
        names = player_names(*(values.pop(f"player_{p.lower()}", "") or DEFAULT_NAMES[p] for p in PLAYERS))
    except RefereeError as error:
        raise RefereeError(f"{path}, keys 'player_a' and 'player_b': {error}") from None
    return Settings(names=names, **values)


def save_settings(settings: Settings) -> None:
    texts = {
        "camera": settings.camera or "",
        "player_a": settings.names["A"],
        "player_b": settings.names["B"],
        "rules": ", ".join(settings.rules.names),
        "deck": settings.deck or "",
        "voice": settings.voice or "",
        "record": "yes" if settings.record else "no",
    }
    write_ini(settings_path(), "settings", _COMMENT, texts)


def player_names(first: str, second: str) -> Mapping[Player, str]:
    names = [" ".join(name.split()) for name in (first, second)]
    if not all(0 < len(name) <= MAX_NAME_LENGTH for name in names):
        raise RefereeError(f"Each player's name needs 1 to {MAX_NAME_LENGTH} characters.")
    if names[0].casefold() == names[1].casefold():
        raise RefereeError("The players need different names, or a call would not say who it is for.")
    return dict(zip(PLAYERS, names, strict=True))


def rules_named(names: list[str]) -> Rules:
    """`standard` names no house rule, as it must to turn remembered ones off."""
    return Rules.named(name for name in names if name.lower() != "standard")


def _optional(text: str) -> str | None:
    return text or None


def _camera(text: str) -> str | None:
    if "://" in text:
        raise ValueError("give a camera's name or number. A stream's URL goes after --source.")
    return text or None


def _rules(text: str) -> Rules:
    return rules_named(text.replace(",", " ").split())


def _yes_or_no(text: str) -> bool:
    answer = configparser.ConfigParser.BOOLEAN_STATES.get(text.lower() or "no")
    if answer is None:
        raise ValueError("write yes or no.")
    return answer
