"""The page on which a deck is taught: photos, the contact sheet, the teaching, and the decks that are known."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from referee.app.live import LiveGame
from referee.app.page import STATIC
from referee.app.page.live import Nothing
from referee.app.page.photos import received_photos
from referee.app.page.server import jpeg_response, posted
from referee.app.settings import load_settings, save_settings
from referee.common.errors import RefereeError
from referee.common.pixels import Image
from referee.common.storage import fold_name, numbered
from referee.learning.decks import store
from referee.rules import DECK
from referee.sources.photo import read_photo

if TYPE_CHECKING:
    from referee.learning.decks.gathered import Gathered


class Renaming(BaseModel):
    place: str
    name: str


class Named(BaseModel):
    name: str


class TeachingPage:
    """What teaches is imported on first use, as it brings in everything that draws lessons."""

    def __init__(self, game: Callable[[], LiveGame | None], picture: Callable[[], Image | None]) -> None:
        """`picture` is what a camera shows now, if one is on."""
        self._game, self._picture = game, picture
        self._deck: Gathered | None = None
        self._version = 0
        self._busy, self._stop = threading.Lock(), threading.Event()
        self._work: tuple[str, float | None] | None = None
        self._result: dict[str, Any] | None = None

    def routes(self) -> list[Route]:
        """No path has a second part, so that the page's relative addresses work."""
        return [
            Route("/deck", lambda _: FileResponse(STATIC / "deck.html")),
            Route("/deck.json", lambda _: JSONResponse(self._state())),
            Route("/deck-camera.jpg", lambda _: _jpeg(self._picture())),
            Route("/deck-card.jpg", self._card),
            Route("/deck-photos", self._photos, methods=["PUT"]),
            posted("/deck-rename", self._rename),
            posted("/deck-teach", self._teach),
            posted("/deck-stop", self._stop_teaching),
            posted("/deck-start-again", self._start_again),
            posted("/deck-remove", _remove),
        ]

    def _state(self) -> dict[str, Any]:
        known = store.list_decks()
        return {
            "has_camera": self._picture() is not None,
            "has_game": self._game() is not None,
            "known": known,
            "new_name": next(name for name in numbered("our deck") if name not in known),
            "work": self._work,
            "version": self._version,
            "sheet": _sheet(deck) if (deck := self._deck) and not self._work else None,
            "result": self._result,
        }

    @contextmanager
    def _working(self, stage: str) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RefereeError("I am busy with a deck. Wait until that is done.")
        try:
            self._work, self._result = (stage, None), None
            yield
        finally:
            self._work, self._version = None, self._version + 1
            self._busy.release()

    def _card(self, request: Request) -> Response:
        from referee.learning.decks.mending import places

        cutout = places(self._deck).get(request.query_params.get("place", "")) if self._deck else None
        return _jpeg(cutout.picture[..., :3] if cutout else None)

    async def _photos(self, request: Request) -> Response:
        """Of the whole deck, or with `card`, a new picture of that one."""
        with self._working("cutting"):
            async with received_photos(request) as photos:
                await run_in_threadpool(self._cut, photos, request.query_params.get("card"))
        return JSONResponse({})

    def _cut(self, photos: list[Path], card: str | None) -> None:
        from referee.learning.decks.cutting import Cutter
        from referee.learning.decks.gather import gather
        from referee.learning.decks.mending import retake

        if card is None:
            self._deck = gather(photos)
        elif cutout := Cutter().single(read_photo(photos[0])):
            retake(self._gathered(), card, cutout)
        else:
            raise RefereeError("I found no card in that picture. Lay the card alone on the table, close to the camera.")

    def _rename(self, change: Renaming) -> None:
        from referee.learning.decks.mending import rename

        with self._working("checking"):
            rename(self._gathered(), change.place, change.name)

    def _teach(self, named: Named) -> None:
        from referee.learning.decks.gathered import name_cards
        from referee.learning.decks.learn import Course

        def report(done: float) -> None:
            if self._stop.is_set():
                raise RefereeError("Stopped. Nothing was learned.")
            self._work = "learning", done

        name = fold_name(named.name)
        with self._working("examining"):
            self._stop.clear()
            if store.deck_path(name).exists():
                raise RefereeError(f"I know a deck called {name} already. Choose another name.")
            if (deck := self._gathered()).faults or deck.stand_ins:
                raise RefereeError("Put the marked cards right first.")
            course = Course(name, deck)
            result: dict[str, Any] = {"before": course.before.accuracy}
            if not course.before.is_good:
                after = course.learn(report).after
                result |= {"name": name, "after": after.accuracy, "weak": name_cards(after.weak_cards)}
                self._use(name)
            self._deck, self._result = None, result

    def _use(self, name: str) -> None:
        """A deck that was chosen in the set-up would keep this one from being noticed."""
        if (settings := load_settings()).deck:
            save_settings(replace(settings, deck=None))
        if game := self._game():
            game.configure(replace(game.status().setup, deck=name)).result()

    def _stop_teaching(self, _: Nothing) -> None:
        self._stop.set()

    def _start_again(self, _: Nothing) -> None:
        with self._working("checking"):
            self._deck = None

    def _gathered(self) -> "Gathered":
        if self._deck is None:
            raise RefereeError("Give me a picture of the deck first.")
        return self._deck


def _sheet(deck: "Gathered") -> list[dict[str, Any]]:
    from referee.learning.decks.mending import places

    cut = places(deck)
    cards = {str(card): card for card in DECK}
    return [
        {
            "place": place,
            "has_picture": place in cut,
            "fault": deck.faults.get(cards[place]) if place in cards else None,
            "looks_like": str(deck.stand_ins[cards[place]]) if cards.get(place) in deck.stand_ins else None,
        }
        for place in dict.fromkeys([*cards, *cut])
    ]


def _remove(named: Named) -> None:
    store.remove_deck(named.name)


def _jpeg(picture: Image | None) -> Response:
    return jpeg_response(None if picture is None else cv2.imencode(".jpg", picture)[1].tobytes())
