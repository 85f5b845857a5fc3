"""All that the home network can reach: the phone's page, and a slot for one phone's pictures."""

import io
import math
import re
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from PIL import JpegImagePlugin
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from referee.common import web
from referee.sources.phone.inbox import Inbox

LARGEST_PICTURE_BYTES = 500_000
LONGEST_SIDE_PX = 1920
MOST_PICTURES_A_SECOND = 45

_STATIC = Path(__file__).parent / "static"
_FILES = {
    "": (_STATIC / "phone.html", "text/html"),
    "phone.js": (_STATIC / "phone.js", "text/javascript"),
    "phone.css": (_STATIC / "phone.css", "text/css"),
    "base.css": (web.STATIC / "base.css", "text/css"),
    "awake.js": (web.STATIC / "awake.js", "text/javascript"),
    "icon.svg": (web.STATIC / "icon.svg", "image/svg+xml"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_WRONG_KEY = "This code has been used, or is an old one. Get a new one on the computer, and scan that."
_GOODBYE_S = 2.0


class Gate:
    """The code's key lets one phone in. That phone then swaps it for a secret of its own, and the code is dead."""

    def __init__(self, inbox: Inbox, sees_table: Callable[[], bool]) -> None:
        self.code: str | None = None
        self.new_code()
        self.was_opened = self.has_pictures = self._is_over = False
        self._secret: str | None = None
        self._was_told = threading.Event()
        self._inbox, self._sees_table = inbox, sees_table
        self._sent_at: deque[float] = deque([-math.inf], maxlen=MOST_PICTURES_A_SECOND)

    def new_code(self) -> None:
        """The phone that brings it takes the place of the one before."""
        self.code = secrets.token_hex(16)

    def say_goodbye(self) -> None:
        """The phone is told in the answer to its next picture, so wait for that if it is sending them."""
        self._is_over = True
        if time.perf_counter() - self._sent_at[-1] < _GOODBYE_S:
            self._was_told.wait(_GOODBYE_S)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope, receive))
        except ClientDisconnect:
            return
        response.headers.update(_HEADERS)
        if response.status_code != 200:
            response.headers["Connection"] = "close"  # or the rest of its body would be read
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        given, _, name = request.scope["path"].removeprefix("/").partition("/")
        has_code, is_joined = (_is_key(given, key) for key in (self.code, self._secret))
        if not (has_code or is_joined):
            return PlainTextResponse(_WRONG_KEY, 403)
        if request.method == "GET" and name in _FILES:
            self.was_opened = True
            path, media_type = _FILES[name]
            return FileResponse(path, media_type=media_type)
        if request.method == "POST" and has_code and (own := re.fullmatch(r"join/([0-9a-f]{32})", name)):
            self.code, self._secret = None, own[1]
            return JSONResponse({})
        if request.method == "POST" and is_joined and name == "picture":
            return await self._take_picture(request)
        return PlainTextResponse("There is nothing here.", 404)

    async def _take_picture(self, request: Request) -> Response:
        if not (taken := re.fullmatch(r"\d{1,15}(\.\d{1,9})?", request.headers.get("taken-ms", ""))):
            return PlainTextResponse("Say when the picture was taken.", 400)
        length = request.headers.get("content-length", "")
        if "transfer-encoding" in request.headers or not length.isdecimal() or int(length) > LARGEST_PICTURE_BYTES:
            return PlainTextResponse(f"Send a Content-Length of at most {LARGEST_PICTURE_BYTES} bytes.", 413)
        if len(self._sent_at) == MOST_PICTURES_A_SECOND and time.perf_counter() - self._sent_at[0] < 1:
            return PlainTextResponse(f"Send at most {MOST_PICTURES_A_SECOND} pictures a second.", 429)
        self._sent_at.append(time.perf_counter())
        jpeg = await request.body()
        if not _is_small_jpeg(jpeg):
            return PlainTextResponse(f"Send a JPEG of at most {LONGEST_SIDE_PX} pixels a side.", 415)
        if self._is_over:
            return JSONResponse({"is_over": True}, background=BackgroundTask(self._was_told.set))
        self._inbox.put(jpeg, float(taken[0]) / 1000, time.perf_counter())
        self.has_pictures = True
        return JSONResponse({"sees_table": self._sees_table()})


def _is_key(given: str, key: str | None) -> bool:
    return key is not None and secrets.compare_digest(given.encode(errors="replace"), key.encode())


def _is_small_jpeg(data: bytes) -> bool:
    """By its header alone."""
    try:
        return max(JpegImagePlugin.JpegImageFile(io.BytesIO(data)).size) <= LONGEST_SIDE_PX
    except (SyntaxError, OSError, ValueError):
        return False
