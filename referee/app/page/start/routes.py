"""What the start page is shown, and what its buttons do."""

import re
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any

import segno
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from referee.app.page.history import history_routes
from referee.app.page.live import Nothing
from referee.app.page.players import Players, players_json
from referee.app.page.server import jpeg_response, posted
from referee.app.page.start.dropped import DroppedVideo, refuse_too_large
from referee.app.page.start.lobby import Lobby
from referee.app.page.teaching import TeachingPage
from referee.app.page.voice import VoicePage
from referee.app.settings import load_settings, reset_settings, save_settings
from referee.common.errors import RefereeError
from referee.rules import HOUSE_RULES


class Purpose(BaseModel):
    for_deck: bool = False
    """The camera is wanted for a picture of a deck, and not for a game."""


class CameraChoice(Purpose):
    number: Annotated[int, Field(ge=0)]


class Address(Purpose):
    address: str = ""


class Switch(BaseModel):
    on: bool


class Video(BaseModel):
    id: str


class VideoSize(BaseModel):
    name: str
    size_bytes: int


class StartPage:
    def __init__(self, lobby: Lobby, dropped: DroppedVideo, phone_addresses: Callable[[], list[str]]) -> None:
        self._lobby, self._dropped, self._phone_addresses = lobby, dropped, phone_addresses

    def routes(self) -> list[BaseRoute]:
        lobby = self._lobby
        return [
            Route("/state", self._state),
            Route("/remembered", _remembered),
            Route(
                "/preview/{number:int}", lambda asked: jpeg_response(lobby.previews.jpeg(asked.path_params["number"]))
            ),
            Route("/code.svg", self._code),
            Route("/video", self._dropped.receive, methods=["PUT"]),
            posted("/video-fits", _video_fits),
            posted("/stop-video", self._stop_video),
            Route("/players", lambda _: JSONResponse(players_json(load_settings().names))),
            posted("/players", _choose_players),
            posted("/reset-settings", _reset_settings),
            posted("/record", _record),
            posted("/camera", self._camera),
            posted("/stream", self._stream),
            posted("/phone", self._phone),
            posted("/new-code", self._new_code),
            self._job("/demo", lobby.play_demo),
            self._job("/leave", lobby.put_away),
            self._job("/check", lobby.check),
            self._job("/quit", lobby.quit),
            Mount("/table", lobby.table),
            *history_routes(),
            *VoicePage(lambda: lobby.table.game).routes(),
            *TeachingPage(lambda: lobby.table.game, lobby.picture).routes(),
        ]

    def _job(self, path: str, job: Callable[[], None]) -> Route:
        def ask(_: Nothing) -> None:
            self._lobby.ask(job)

        return posted(path, ask)

    async def _state(self, request: Request) -> Response:
        lobby, screen = self._lobby, request.query_params.get("screen")
        state: dict[str, Any] = {
            "is_busy": lobby.is_busy,
            "has_game": lobby.table.game is not None,
            "has_viewfinder": lobby.viewfinder.is_on,
            "is_demo": lobby.table.is_demo,
            "problem": None if lobby.is_busy else lobby.problem,
            "findings": [asdict(finding) for finding in lobby.findings],
            "videos": self._dropped.progress(),
        }
        if screen == "camera":
            state["cameras"] = lobby.previews.show()
        if screen == "phone" and (phone := lobby.phone):
            lobby.phone_shown_at = time.monotonic()
            state["phone"] = {"link": phone.link, "address": phone.address, "was_opened": phone.gate.was_opened}
        return JSONResponse(state)

    def _code(self, _: Request) -> Response:
        if not (phone := self._lobby.phone):
            return Response(status_code=204)
        svg = segno.make_qr(phone.link).svg_inline(light="#fff", omitsize=True)
        return Response(svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1), media_type="image/svg+xml")

    def _camera(self, choice: CameraChoice) -> None:
        self._lobby.ask(partial(self._lobby.play, str(choice.number), choice.for_deck))

    def _stream(self, given: Address) -> None:
        address = given.address.strip()
        if re.match(r"[\w.-]+(:\d+)?(/(?!/)|$)", address):  # as a camera app shows it
            address = f"http://{address}"
        # FFmpeg has other schemes, which read files.
        if not (scheme := re.match(r"(?i)(https?|rtsps?)://", address)):
            raise RefereeError("Give the address that the camera shows. It starts with http:// or rtsp://.")
        self._lobby.ask(partial(self._lobby.play, scheme[0].lower() + address[scheme.end() :], given.for_deck))

    def _phone(self, given: Address) -> dict[str, list[str]]:
        if not (addresses := self._phone_addresses()):
            raise RefereeError("This computer is not on a home network. Join the same Wi-Fi as the phone.")
        address = given.address if given.address in addresses else addresses[0]
        self._lobby.ask(partial(self._lobby.call_phone, address, given.for_deck))
        return {"addresses": addresses}

    def _new_code(self, _: Nothing) -> dict[str, str]:
        if not (phone := self._lobby.phone):
            raise RefereeError("This game has no phone.")
        phone.new_code()
        return {"link": phone.link}

    def _stop_video(self, video: Video) -> None:
        self._dropped.cancel(video.id)


def _remembered(_: Request) -> Response:
    settings = load_settings()
    rules = [(name, rule.summary, name in settings.rules.names) for name, rule in HOUSE_RULES.items()]
    return JSONResponse({"record": settings.record, "rules": rules})


def _reset_settings(_: Nothing) -> None:
    """Only if they are still damaged: the file may have been put right since the page said so."""
    try:
        load_settings()
    except RefereeError:
        reset_settings()


def _choose_players(players: Players) -> None:
    save_settings(replace(load_settings(), names=players.checked()))


def _record(switch: Switch) -> None:
    save_settings(replace(load_settings(), record=switch.on))


def _video_fits(video: VideoSize) -> None:
    """Asked first, as a browser does not read a refusal until it has sent the whole file."""
    refuse_too_large(video.name, video.size_bytes)
