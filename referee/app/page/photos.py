"""Photos that a page sends: one after another in a body, with each one's `name` and `size` in the query."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.requests import ClientDisconnect, Request

from referee.common.errors import RefereeError
from referee.common.storage import working_folder
from referee.vision.names import card_named

MOST_PHOTOS, MOST_BYTES = 200, 2 * 10**9


@asynccontextmanager
async def received_photos(request: Request) -> AsyncIterator[list[Path]]:
    """Temporary copies. A message about one has the name that the user knows."""
    names, sizes = (request.query_params.getlist(key) for key in ("name", "size"))
    if not names or len(names) != len(sizes) or not all(size.isdecimal() and len(size) < 20 for size in sizes):
        raise RefereeError("Send each photo's name and size.")
    if len(names) > MOST_PHOTOS or sum(map(int, sizes)) > MOST_BYTES:
        raise RefereeError(f"That is too much. Give at most {MOST_PHOTOS} photos, and {MOST_BYTES // 10**9} GB in all.")
    with working_folder() as folder:
        # Of a file's own name, only the card that it means reaches the disk.
        stems = (card_named(Path(name).stem) or "photo" for name in names)
        paths = [folder.resolve() / f"{stem} ({number}).jpg" for number, stem in enumerate(stems)]
        try:
            chunks, chunk = request.stream(), b""
            for path, size in zip(paths, map(int, sizes), strict=True):
                with path.open("wb") as copy:
                    while wanted := size - copy.tell():
                        chunk = chunk or await anext(chunks)
                        chunk = chunk[copy.write(chunk[:wanted]) :]
        except (ClientDisconnect, StopAsyncIteration):
            raise RefereeError("The photos did not all arrive. Choose them again.") from None
        except OSError as error:
            raise RefereeError(f"Cannot make a working copy of the photos: {error.strerror}.") from None
        try:
            yield paths
        except RefereeError as error:
            message = str(error)
            for path, name in zip(paths, names, strict=True):
                message = message.replace(str(path), name)
            raise RefereeError(message) from None
