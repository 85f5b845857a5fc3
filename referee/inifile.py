"""Small `key = value` files that users may edit: settings and calibration profiles."""

import configparser
import re
from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.storage import replacing

FORMAT = 1
LARGEST_BYTES = 100_000
_COMMENT = re.compile(r"(^|\s)[#;].*")


def read_ini(path: Path, parsers: Mapping[str, Callable[[str], Any]], free_text: Container[str] = ()) -> dict[str, Any]:
    """Each key in the file, through its parser. A parser says what is wrong by raising ValueError or RefereeError.

    Under the keys in `free_text`, such as a player's name, a # or a quotation mark is part of the value.
    """
    ini = configparser.ConfigParser(interpolation=None)
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise RefereeError(f"{path} is over {LARGEST_BYTES // 1000} kB, too large for a file of settings.")
        # An indented line would be taken as more of the value above it.
        ini.read_file((line.strip() for line in path.read_text("utf-8-sig").splitlines()), path.name)
    except OSError as error:
        raise RefereeError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise RefereeError(f"{path} is damaged, or is not saved as UTF-8 text.") from None
    except configparser.MissingSectionHeaderError as error:
        raise RefereeError(f"{path}, line {error.lineno}: the file must start with its [heading].") from None
    except configparser.ParsingError as error:
        # The line itself is not shown: it might hold a password.
        raise RefereeError(f"{path}, line {error.errors[0][0]}: write each line as key = value.") from None
    except configparser.Error as error:
        raise RefereeError(f"{path}: {error}") from None

    texts = {key.replace("-", "_"): text for section in ini.values() for key, text in section.items()}
    texts |= {key: _COMMENT.sub("", text).strip().strip("\"'") for key, text in texts.items() if key not in free_text}
    if (stated := texts.pop("format", str(FORMAT))) != str(FORMAT):
        raise RefereeError(f"{path}, key 'format': this version reads format {FORMAT}, not {stated!r}.")
    values = {}
    for key, text in texts.items():
        if key not in parsers:
            raise RefereeError(f"{path}: there is no key {key!r}. The keys are: {', '.join(parsers)}.")
        try:
            values[key] = parsers[key](text)
        except (ValueError, RefereeError) as error:
            raise RefereeError(f"{path}, key {key!r}: {error}") from None
    return values


def write_ini(path: Path, heading: str, comment: str, values: Mapping[str, str]) -> None:
    ini = configparser.ConfigParser(interpolation=None)
    ini[heading] = {"format": str(FORMAT), **values}
    try:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(f"# {line}\n" for line in comment.splitlines())
            ini.write(file)
    except OSError as error:
        raise RefereeError(f"Cannot save {path}: {error.strerror}.") from None
