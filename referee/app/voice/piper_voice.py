"""A natural voice, for where the system's is hard to make out. It is downloaded only when the user asks."""

import hashlib
import http.client
from collections.abc import Callable
from pathlib import Path
from urllib.request import urlopen

from referee.common.errors import RefereeError
from referee.common.storage import replacing, user_folder

ID, NAME = "piper-john", "John, a natural voice"
FOLDER_URL = "https://huggingface.co/rhasspy/piper-voices/resolve/main/en/en_US/john/medium/"
MODEL = "en_US-john-medium.onnx"
FILES = {
    f"{MODEL}.json": (4_965, "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a"),
    MODEL: (63_531_379, "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988"),
}
"""Each file's size and SHA-256."""
_PATIENCE_S = 30


def model_path() -> Path:
    return user_folder() / "voices" / MODEL


def is_installed() -> bool:
    return all(model_path().with_name(name).exists() for name in FILES)


def speaks(language: str) -> bool:
    return language == "en" and is_installed()


def download(on_progress: Callable[[float], None] = lambda _: None) -> None:
    """Fetch each file that is missing or damaged. `on_progress` is given the share of the file that has come."""
    for name, (size, digest) in FILES.items():
        path = model_path().with_name(name)
        try:
            if not (path.exists() and _digest(path) == digest):
                with replacing(path) as scratch:
                    _fetch(FOLDER_URL + name, scratch, size, on_progress)
                    if _digest(scratch) != digest:
                        raise RefereeError(f"The download of {name} is damaged, so it was not kept. Try again.")
        except (OSError, http.client.HTTPException) as error:
            raise RefereeError(f"Cannot download the voice from {FOLDER_URL} to {path.parent}: {error}") from None


def _fetch(url: str, path: Path, size: int, on_progress: Callable[[float], None]) -> None:
    with urlopen(url, timeout=_PATIENCE_S) as response, path.open("wb") as file:
        while file.tell() <= size and (part := response.read(1 << 18)):
            file.write(part)
            on_progress(file.tell() / size)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
