"""The videos that were recorded at the table."""

from datetime import datetime
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from referee.storage import user_folder


def recording_routes() -> list[Route]:
    return [Route("/recordings", _list), Route("/recordings/{name}", _video)]


def _recordings() -> dict[str, Path]:
    paths = sorted((user_folder() / "games").glob("*.mp4"), reverse=True)
    return {_text(path.name): path for path in paths if path.is_file()}


def _list(_: Request) -> Response:
    found = [
        {"name": name, "date": datetime.fromtimestamp(stat.st_mtime).isoformat(), "bytes": stat.st_size}
        for name, path in _recordings().items()
        if (stat := path.stat()).st_size
    ]
    return JSONResponse({"folder": _text(user_folder() / "games"), "recordings": found})


def _video(request: Request) -> Response:
    path = _recordings().get(request.path_params["name"])
    return FileResponse(path, media_type="video/mp4") if path else PlainTextResponse("There is no such video.", 404)


def _text(path: str | Path) -> str:
    return str(path).encode(errors="replace").decode()
