"""All that the home network can reach: the phone's page, and a slot for one phone's pictures."""

import io
import math
import re
import secrets
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from PIL import JpegImagePlugin
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from referee import display
from referee.phone.inbox import Inbox

LARGEST_PICTURE_BYTES = 500_000
LONGEST_SIDE_PX = 1920
MOST_PICTURES_A_SECOND = 45

_STATIC = Path(__file__).parent / "static"
_FILES = {
    "": (_STATIC / "phone.html", "text/html"),
    "phone.js": (_STATIC / "phone.js", "text/javascript"),
    "phone.css": (_STATIC / "phone.css", "text/css"),
    "base.css": (display.STATIC / "base.css", "text/css"),
    "icon.svg": (display.STATIC / "icon.svg", "image/svg+xml"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_WRONG_KEY = "This code has been used, or is an old one. On the computer, choose the phone again and scan the new code."


class Gate:
    """The code's key lets one phone in. That phone then swaps it for a secret of its own, and the code is dead."""

    def __init__(self, inbox: Inbox, sees_table: Callable[[], bool]) -> None:
        self.key = secrets.token_hex(16)
        self.was_opened = self.has_phone = self.has_pictures = False
        self._inbox, self._sees_table = inbox, sees_table
        self._sent_at: deque[float] = deque([-math.inf], maxlen=MOST_PICTURES_A_SECOND)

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
        if not secrets.compare_digest(given.encode(errors="replace"), self.key.encode()):
            return PlainTextResponse(_WRONG_KEY, 403)
        if request.method == "GET" and name in _FILES:
            self.was_opened = True
            path, media_type = _FILES[name]
            return FileResponse(path, media_type=media_type)
        if request.method == "POST" and not self.has_phone and (own := re.fullmatch(r"join/([0-9a-f]{32})", name)):
            self.key, self.has_phone = own[1], True
            return JSONResponse({})
        if request.method == "POST" and self.has_phone and name == "picture":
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
        self._inbox.put(jpeg, float(taken[0]) / 1000, time.perf_counter())
        self.has_pictures = True
        return JSONResponse({"sees_table": self._sees_table()})


def _is_small_jpeg(data: bytes) -> bool:
    """By its header alone."""
    try:
        return max(JpegImagePlugin.JpegImageFile(io.BytesIO(data)).size) <= LONGEST_SIDE_PX
    except (SyntaxError, OSError, ValueError):
        return False
