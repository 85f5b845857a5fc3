"""The wording of the calls: a file for each language, and a family's own words over it."""

import configparser
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from referee.common.errors import RefereeError
from referee.common.inifile import quoted, read_ini, unquoted, write_ini
from referee.common.storage import user_folder

LANGUAGES = {"en": "English", "fr": "Français", "de": "Deutsch", "es": "Español"}
"""Each has a file in `phrases`."""
MAX_WORDING_LENGTH = 200
_BLANK = re.compile(r"\{(\w+)\}")
_NAME = re.compile(r"(\S*\{name\}\S*(?: [!?:;])?)")
"""With the punctuation round it, which in French stands apart."""
_COMMENT = """Your own words for the referee's calls. A call that is not here keeps its usual words.
The referee fills in what stands in {braces}. Your recordings are in this folder too."""


@dataclass(frozen=True)
class Phrasebook:
    language: str
    wordings: Mapping[str, str]

    def phrases(self, key: str, **blanks: object) -> tuple[str, ...]:
        """A name is a phrase of its own, so that the rest is rendered or recorded once for all players."""
        parts = (part.strip() for part in _NAME.split(self.wordings[key]))
        return tuple(_BLANK.sub(lambda blank: str(blanks[blank[1]]), part) for part in parts if part)

    def notice(self, logged: str) -> tuple[str, ...]:
        """One that the phrasebook does not have is said as it was logged."""
        for key, pattern in _notice_patterns().items():
            if found := pattern.fullmatch(logged):
                return self.phrases(key, **found.groupdict())
        return (logged,)


@cache
def sections(language: str) -> Mapping[str, Mapping[str, str]]:
    """The built-in wordings, under their headings."""
    ini = configparser.ConfigParser(interpolation=None)
    ini.read_string((Path(__file__).with_name("phrases") / f"{language}.ini").read_text("utf-8"))
    return {heading: dict(ini[heading]) for heading in ini.sections()}


def built_in(language: str) -> Phrasebook:
    return Phrasebook(language, {key: text for part in sections(language).values() for key, text in part.items()})


ENGLISH = built_in("en")


def load_phrasebook(language: str) -> Phrasebook:
    """With the family's own words."""
    return Phrasebook(language, {**built_in(language).wordings, **own_wordings(language)})


def language_named(text: str) -> str:
    """By its code, its own name, or a locale such as `fr_CA`."""
    wanted = re.split(r"[-_]", unicodedata.normalize("NFC", text).strip().casefold())[0]
    for code, name in LANGUAGES.items():
        if wanted in (code, name.casefold()):
            return code
    raise RefereeError(f"There is no language {text!r}. Choose from: {', '.join(LANGUAGES)}.")


def blanks_in(wording: str) -> list[str]:
    return _BLANK.findall(wording)


def wording_path(language: str) -> Path:
    return user_folder() / "voices" / language / "wording.ini"


def own_wordings(language: str) -> dict[str, str]:
    if not (path := wording_path(language)).exists():
        return {}
    parsers = {key: partial(_from_file, key) for key in ENGLISH.wordings}
    return {key: wording for key, wording in read_ini(path, parsers, raw=parsers).items() if wording}


def save_wordings(language: str, wordings: Mapping[str, str]) -> None:
    """One that is empty, or is the built-in one, is left out."""
    usual = built_in(language).wordings
    checked = {key: _checked(key, wording) for key, wording in wordings.items()}
    own = {key: quoted(wording) for key, wording in checked.items() if wording not in ("", usual[key])}
    write_ini(wording_path(language), "wording", _COMMENT, own)


def _from_file(key: str, text: str) -> str:
    return _checked(key, unquoted(text))


def _checked(key: str, wording: str) -> str:
    if key not in ENGLISH.wordings:
        raise RefereeError(f"There is no call {key!r}.")
    wording = " ".join(unicodedata.normalize("NFC", wording).split())
    wording = re.sub(r"\{ ?(\w+) ?\}", lambda blank: f"{{{blank[1].lower()}}}", wording)
    allowed = [f"{{{blank}}}" for blank in blanks_in(ENGLISH.wordings[key])]
    if wrong := [found for found in re.findall(r"\{\w*\}|[{}]", wording) if found not in allowed]:
        choice = f"only {' and '.join(allowed)}" if allowed else "nothing"
        raise RefereeError(f"The referee cannot fill in {wrong[0]}. In this call it fills in {choice}.")
    if len(wording) > MAX_WORDING_LENGTH:
        raise RefereeError(f"A call can have at most {MAX_WORDING_LENGTH} characters.")
    if wording and not re.search(r"\w", wording):
        raise RefereeError("A call needs a word to say. Leave it empty for the usual words.")
    return wording


@cache
def _notice_patterns() -> dict[str, re.Pattern[str]]:
    return {
        key: re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+)", re.escape(text)))
        for key, text in sections("en")["Notices"].items()
    }
