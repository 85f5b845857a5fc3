"""Small `key = value` files that users may edit: settings, calibration profiles and the wording of calls."""

import configparser
import math
import re
from collections.abc import Callable, Collection, Container, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from referee.common.errors import RefereeError
from referee.common.storage import replacing

FORMAT = 1
LARGEST_BYTES = 100_000
_FEW_KEYS = 12
_COMMENT = re.compile(r"(^|\s)[#;].*")
_COMMENT_AFTER_NAME = re.compile(r"(^|\s)[#;]+(\s.*|$)")
_QUOTED = re.compile(
    r"""(?: "((?:[^"]|"")*)" | '([^']*)' | [\u201c\u201e](.*?)[\u201d\u201c] | \u2018(.*?)\u2019 ) \s* (?:[#;].*)?""",
    re.VERBOSE,
)


def read_text(path: Path, largest_bytes: int = LARGEST_BYTES) -> str:
    """A small file as an editor saved it."""
    try:
        if path.stat().st_size > largest_bytes:
            raise RefereeError(f"{path} is over {largest_bytes // 1000} kB, too large for a file of its kind.")
        # Other encodings could only be guessed at. No text is too odd, as a name may be anything.
        decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16"], threshold=math.inf).best()
    except OSError as error:
        raise RefereeError(f"Cannot read {path}: {error.strerror}.") from None
    if decoded is None:
        raise RefereeError(f"{path} is damaged, or is not saved as UTF-8 text.")
    return str(decoded)


def read_ini(path: Path, parsers: Mapping[str, Callable[[str], Any]], raw: Container[str] = ()) -> dict[str, Any]:
    """Each key in the file, through its parser. A parser says what is wrong by raising ValueError or RefereeError.

    A value loses its comment and its quotation marks first, unless its key is in `raw`.
    """
    ini = configparser.ConfigParser(interpolation=None)
    try:
        # An indented line would be taken as more of the value above it.
        ini.read_file((line.strip() for line in read_text(path).splitlines()), path.name)
    except configparser.MissingSectionHeaderError as error:
        raise RefereeError(f"{path}, line {error.lineno}: the file must start with its [heading].") from None
    except configparser.ParsingError as error:
        # The line itself is not shown: it might hold a password.
        raise RefereeError(f"{path}, line {error.errors[0][0]}: write each line as key = value.") from None
    except configparser.Error as error:
        raise RefereeError(f"{path}: {error}") from None

    texts: dict[str, str] = {}
    for section in ini.values():
        for spelling, text in section.items():
            key = re.sub(r"[-\s]+", "_", spelling)
            text = text if key in raw else unquoted(_COMMENT.sub("", text).strip())
            if texts.setdefault(key, text) != text:
                raise RefereeError(f"{path}: the key {key!r} is given twice. Keep one.")
    if (stated := texts.pop("format", str(FORMAT))) != str(FORMAT):
        raise RefereeError(f"{path}, key 'format': this version reads format {FORMAT}, not {stated!r}.")
    values = {}
    for key, text in texts.items():
        if key not in parsers:
            raise RefereeError(f"{path}: there is no key {key!r}. {_keys_like(key, parsers)}")
        try:
            values[key] = parsers[key](text)
        except (ValueError, RefereeError) as error:
            raise RefereeError(f"{path}, key {key!r}: {error}") from None
    return values


def _keys_like(wrong: str, keys: Collection[str]) -> str:
    if len(keys) <= _FEW_KEYS:
        return f"The keys are: {', '.join(keys)}."
    return f"The nearest are: {', '.join(get_close_matches(wrong, keys, cutoff=0))}."


def unquoted(text: str) -> str:
    """A name, without the quotation marks round it or a comment after it. The # in `Player #1` starts no comment."""
    if found := _QUOTED.fullmatch(text):
        return found[1].replace('""', '"') if found[1] else "".join(found.groups(""))
    return _COMMENT_AFTER_NAME.sub("", text).strip()


def quoted(name: str) -> str:
    """The name, written so that `unquoted` gives it back."""
    return name if unquoted(name) == name else '"' + name.replace('"', '""') + '"'


def write_ini(path: Path, heading: str, comment: str, values: Mapping[str, str]) -> None:
    ini = configparser.ConfigParser(interpolation=None)
    ini[heading] = {"format": str(FORMAT), **values}
    try:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(f"# {line}\n" for line in comment.splitlines())
            ini.write(file)
    except OSError as error:
        raise RefereeError(f"Cannot save {path}: {error.strerror}.") from None
