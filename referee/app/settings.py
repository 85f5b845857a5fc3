"""The choices made on the page, remembered for the next game."""

import configparser
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from referee.common.errors import RefereeError
from referee.common.inifile import quoted, read_ini, unquoted, write_ini
from referee.common.storage import user_folder
from referee.games.events.calls import DEFAULT_NAMES
from referee.games.events.phrasebook import LANGUAGES, language_named
from referee.games.events.switches import CALL_KINDS, kinds_named
from referee.rules import HOUSE_RULES, PLAYERS, Player, Rules

MAX_NAME_LENGTH = 60
_COMMENT = f"""What `spit-referee live` remembers. Options on the command line come first.
Leave a value empty for the default. Separate house rules, and kinds of call, with commas.
The calls that can be off: {", ".join(CALL_KINDS)}.
The languages of the calls: {", ".join(LANGUAGES)}."""


@dataclass(frozen=True)
class Settings:
    camera: str | None = None
    """A camera's name or number. Never a stream's URL, which may hold a password."""
    names: Mapping[Player, str] = field(default_factory=lambda: DEFAULT_NAMES)
    rules: Rules = field(default_factory=Rules)
    deck: str | None = None
    voice: str | None = None
    record: bool = False
    calls_off: tuple[str, ...] = ()
    language: str = "en"


def settings_path() -> Path:
    return user_folder() / "settings.ini"


def load_settings() -> Settings:
    path = settings_path()
    if not path.exists():
        return Settings()
    parsers: dict[str, Callable[[str], object]] = {"camera": _camera, "player_a": unquoted, "player_b": unquoted}
    parsers |= {"rules": _rules, "deck": _optional_name, "voice": _optional_name, "record": _yes_or_no}
    parsers |= {"calls_off": _calls_off, "language": lambda text: language_named(text or "en")}
    values = read_ini(path, parsers, raw=("camera", "player_a", "player_b", "rules", "calls_off", "voice"))
    try:
        names = player_names(*(values.pop(f"player_{p.lower()}", "") or DEFAULT_NAMES[p] for p in PLAYERS))
    except RefereeError as error:
        raise RefereeError(f"{path}, keys 'player_a' and 'player_b': {error}") from None
    return Settings(names=names, **values)


def save_settings(settings: Settings) -> None:
    texts = {
        "camera": quoted(settings.camera or ""),
        "player_a": quoted(settings.names["A"]),
        "player_b": quoted(settings.names["B"]),
        "rules": ", ".join(settings.rules.names),
        "calls_off": ", ".join(settings.calls_off),
        "deck": settings.deck or "",
        "language": settings.language,
        "voice": quoted(settings.voice or ""),
        "record": "yes" if settings.record else "no",
    }
    write_ini(settings_path(), "settings", _COMMENT, texts)


def reset_settings() -> None:
    """The old file is put aside, in case a name or a camera is wanted from it."""
    path = settings_path()
    try:
        if path.exists():
            path.replace(path.with_suffix(".damaged.ini"))
    except OSError as error:
        raise RefereeError(f"Cannot reset {path}: {error.strerror}.") from None


def player_names(first: str, second: str) -> Mapping[Player, str]:
    names = [checked_name(first), checked_name(second)]
    if name_key(names[0]) == name_key(names[1]):
        raise RefereeError("The players need different names, or a call would not say who it is for.")
    return dict(zip(PLAYERS, names, strict=True))


def checked_name(name: str) -> str:
    if not 0 < len(name := " ".join(name.split())) <= MAX_NAME_LENGTH:
        raise RefereeError(f"Each player's name needs 1 to {MAX_NAME_LENGTH} characters.")
    return name


def name_key(name: str) -> str:
    """The same for one player's name in any case, and however Unicode spells it."""
    letters = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold())
    return " ".join("".join(letter for letter in letters if unicodedata.category(letter) != "Cf").split())


def rules_named(names: list[str]) -> Rules:
    """`standard` names no house rule, as it must to turn remembered ones off."""
    return Rules.named(name for name in names if name.lower() != "standard")


def _optional_name(text: str) -> str | None:
    return unquoted(text) or None


def _camera(text: str) -> str | None:
    camera = _optional_name(text)
    if camera and "://" in camera:
        raise ValueError("give a camera's name or number. A stream's URL goes after --source.")
    return camera


def _rules(text: str) -> Rules:
    return rules_named(_listed(text, HOUSE_RULES, "rule"))


def _calls_off(text: str) -> tuple[str, ...]:
    return kinds_named(_listed(re.sub(r"(?i)illegal[\s_]+play", "illegal-play", text), CALL_KINDS, "call"))


def _listed(text: str, known: Collection[str], noun: str) -> list[str]:
    """A semicolon may part two names or start a comment, so what follows it decides."""
    names, *afterwards = (re.findall(r"\w[\w-]*", part.lower()) for part in text.partition("#")[0].split(";"))
    more = [word for words in afterwards for word in words]
    alike = [word for word in more if get_close_matches(word, known, cutoff=0.8)]
    if alike and alike != more:
        raise ValueError(
            f"is {alike[0]!r} a {noun} or in a comment? Part {noun}s with commas, and start a comment with #."
        )
    return names + alike


def _yes_or_no(text: str) -> bool:
    answer = configparser.ConfigParser.BOOLEAN_STATES.get(text.lower() or "no")
    if answer is None:
        raise ValueError("write yes or no.")
    return answer
