"""A web server that only its owner's browser tab can use: it shows a camera in someone's home."""

import mimetypes
from collections.abc import Callable, Sequence
from secrets import compare_digest
from typing import Any, get_type_hints

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from referee.app.page import STATIC
from referee.app.page.keys import Door, is_from_another_account
from referee.common import web
from referee.common.errors import RefereeError

_LARGEST_BODY_BYTES = 20_000
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""The Windows registry, which Python trusts, can call a script plain text. No browser runs that (starlette#829)."""
_WRONG_ADDRESS = "Open the whole address that spit-referee printed, on the same computer."
_RECALL_KEY = "if (localStorage.pagePath) location.replace(localStorage.pagePath);"
"""A bookmark of the bare port works in a browser that has been given the key. static/connection.js keeps it."""
_NO_KEY_PAGE = f"<!doctype html><title>Spit Referee</title><script>{_RECALL_KEY}</script><p>{_WRONG_ADDRESS}"
_HEADERS = {
    "Content-Security-Policy": f"default-src 'self'; script-src 'self' '{web.script_hash(_RECALL_KEY)}'; "
    "img-src 'self' blob:; media-src 'self' blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def with_files(page: str, routes: Sequence[BaseRoute]) -> list[BaseRoute]:
    """`routes`, with static/`page` and the files that it loads."""
    return [
        Route("/", lambda _: FileResponse(STATIC / page)),
        *routes,
        Mount("/static", StaticFiles(directory=STATIC)),
        Mount("/display", StaticFiles(directory=web.STATIC)),
    ]


def make_server(page: str, routes: Sequence[BaseRoute], door: Door) -> uvicorn.Server:
    """A server of static/`page` and `routes`, all under the door's key."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Starlette(
        routes=[Mount(f"/{door.key}", routes=with_files(page, routes))],
        middleware=[Middleware(_OwnPageOnly, door=door)],
        exception_handlers={RefereeError: _refused, ValidationError: _malformed},
    )
    config = uvicorn.Config(
        app,
        loop="asyncio:SelectorEventLoop",  # Windows' own prints a traceback when a tab is closed
        log_config=None,
        log_level="critical",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def posted(path: str, action: Callable[[Any], object]) -> Route:
    """A route that reads its body as the pydantic model that `action` takes, and runs it on a worker thread."""
    model = next(iter(get_type_hints(action).values()))

    async def respond(request: Request) -> Response:
        return JSONResponse(await run_in_threadpool(action, model.model_validate_json(await request.body())) or {})

    return Route(path, respond, methods=["POST"])


def jpeg_response(jpeg: bytes | None) -> Response:
    return Response(jpeg, media_type="image/jpeg") if jpeg else Response(status_code=204)


class _OwnPageOnly:
    def __init__(self, app: ASGIApp, door: Door) -> None:
        self._app, self._door = app, door
        self._hosts = {f"127.0.0.1:{door.port}", f"localhost:{door.port}"}
        self._ticket_is_spent = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)  # a report has a policy of its own
            await send(message)

        refusal = self._refusal(Request(scope))
        await (refusal or self._app)(scope, receive, send_guarded)

    def _spends_ticket(self, given: bytes, request: Request) -> bool:
        if self._ticket_is_spent or not compare_digest(given, self._door.ticket.encode()):
            return False
        self._ticket_is_spent = not (request.client and is_from_another_account(request.client.port, self._door.port))
        return self._ticket_is_spent

    def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        # Checking Host stops a site that points its own name at 127.0.0.1.
        host = headers.get("host", "").lower()
        is_own = headers.get("origin") in (None, f"http://{host}")
        if host not in self._hosts or not is_own or headers.get("sec-fetch-site") not in (None, "none", "same-origin"):
            return PlainTextResponse(_WRONG_ADDRESS, 403)
        if path == "/proof":
            return JSONResponse({"proof": self._door.proof(request.url.query), "run": self._door.run})
        given = path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if self._spends_ticket(given, request):
            return RedirectResponse(f"/{self._door.key}/")
        if not compare_digest(given, self._door.key.encode()):
            return HTMLResponse(_NO_KEY_PAGE, 403) if path == "/" else PlainTextResponse(_WRONG_ADDRESS, 403)
        if request.method != "POST":
            return None
        # No other site can send JSON without the browser asking first.
        if headers.get("content-type") != "application/json":
            return PlainTextResponse("Send application/json.", 415)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _LARGEST_BODY_BYTES:
            return PlainTextResponse(f"Send a Content-Length of at most {_LARGEST_BODY_BYTES} bytes.", 413)
        return None


def _refused(request: Request, error: Exception) -> Response:
    """The request was sound and the answer is no. The page shows why."""
    return JSONResponse({"error": str(error)})


def _malformed(request: Request, error: Exception) -> Response:
    assert isinstance(error, ValidationError)
    first = error.errors()[0]
    return JSONResponse({"error": f"{'.'.join(map(str, first['loc'])) or 'request'}: {first['msg']}"}, 400)
