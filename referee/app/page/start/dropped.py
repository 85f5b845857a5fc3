"""Referees videos that were dropped on the page."""

import asyncio
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from referee.app.live import Setup
from referee.app.live.label import setup_in
from referee.app.page.rules import rules_ticked
from referee.app.report.reviewing import Review
from referee.app.settings import load_settings
from referee.common.errors import RefereeError
from referee.common.storage import working_file
from referee.games.history.keeping import add_games
from referee.learning.decks.store import list_decks
from referee.rules import HOUSE_RULES, Rules
from referee.sources import open_video

LARGEST_VIDEO_BYTES = 50 * 10**9
_SPARE_BYTES = 200 * 10**6


class DroppedVideo:
    """One at a time. A browser does not say where a file is, so it is read from a temporary copy."""

    def __init__(self) -> None:
        self._progress: dict[str, dict[str, Any]] = {}
        self._busy = threading.Lock()
        self._cancelled = threading.Event()

    def progress(self) -> list[dict[str, Any]]:
        """Each video's `stage` and the share of it that is `done`. At the end, its games' `ids` or an `error`."""
        return [{"id": video_id, **facts} for video_id, facts in self._progress.copy().items()]

    async def receive(self, request: Request) -> Response:
        asked, length = request.query_params, request.headers.get("content-length", "")
        name, rules = asked.get("name", "The video")[:200], rules_ticked(asked.getlist("rule"))
        if "transfer-encoding" in request.headers or not length.isdecimal():
            raise RefereeError("Send the video with its length.")
        refuse_too_large(name, int(length))
        if not self._busy.acquire(blocking=False):
            raise RefereeError(f"Another video is being refereed. Drop {name} again when that is done.")
        self._cancelled.clear()
        video_id = asked.get("id", "")[:40]
        progress = self._progress[video_id] = {"name": name, "stage": "reading", "done": 0.0}
        suffix = Path(name).suffix
        held, is_whole = ExitStack(), False
        try:
            plain_name = f"video{suffix if re.fullmatch(r'[.][A-Za-z0-9]{1,8}', suffix) else ''}"
            path = held.enter_context(working_file(plain_name))
            with path.open("wb") as copy:
                async for chunk in request.stream():
                    if self._cancelled.is_set():
                        return JSONResponse({})
                    await asyncio.to_thread(copy.write, chunk)
                    progress["done"] = copy.tell() / max(1, int(length))
            if changed := re.fullmatch(r"\d{1,10}", asked.get("changed", "")):
                os.utime(path, (int(changed[0]),) * 2)  # the game is dated by it
            is_whole = True
        except ClientDisconnect:
            return Response(status_code=400)
        except OSError as error:
            raise RefereeError(f"Cannot make a working copy of {name}: {error.strerror}.") from None
        finally:
            if not is_whole:
                held.close()
                del self._progress[video_id]
                self._busy.release()
        progress |= {"stage": "refereeing", "done": 0.0}
        threading.Thread(target=self._work, args=(held, video_id, path, rules), name="review").start()
        return JSONResponse({})

    def cancel(self, video_id: str | None = None) -> None:
        """The video in hand, unless `video_id` names another. Returns once the copy is gone."""
        if any(each["stage"] != "done" and video_id in (None, each["id"]) for each in self.progress()):
            self._cancelled.set()
            with self._busy:
                pass

    def _work(self, held: ExitStack, video_id: str, path: Path, rules: Rules) -> None:
        progress = self._progress[video_id]
        outcome = {"error": f"Something went wrong with {progress['name']}. The referee's window says what."}
        try:
            with held:
                outcome = self._review(path, rules, progress)
        except InterruptedError:
            del self._progress[video_id]
        except RefereeError as error:
            outcome = {"error": _in_the_pages_words(str(error).replace(str(path), progress["name"]))}
        finally:
            progress |= {"stage": "done", **outcome}
            self._busy.release()

    def _review(self, path: Path, rules: Rules, progress: dict[str, Any]) -> dict[str, Any]:
        name = progress["name"]
        with open_video(path) as video:
            video.name = name
            setup = setup_in(video.comment, name)
            if setup == Setup():
                setup = Setup(rules=rules, deck=load_settings().deck)
            if setup.deck and setup.deck.casefold() not in list_decks():
                setup = replace(setup, deck=None)

            def on_second(t: float) -> None:
                if self._cancelled.is_set():
                    raise InterruptedError
                progress["done"] = min(1.0, t / video.duration_s) if video.duration_s else None

            with Review(path, video, setup) as review:
                review.judge(on_second=on_second)
                added = add_games(review.sitting(), review.clip_of)
        cut_short = " The video is cut short, and was refereed as far as it goes." if video.cut_short else ""
        return (
            {"ids": added.ids, "words": added.words + cut_short} if added.ids else {"error": f"{name}: {added.words}"}
        )


def refuse_too_large(name: str, size_bytes: int) -> None:
    if size_bytes > LARGEST_VIDEO_BYTES:
        raise RefereeError(f"{name} is over {LARGEST_VIDEO_BYTES // 10**9} GB, which is too large to drop here.")
    if size_bytes + _SPARE_BYTES > shutil.disk_usage(tempfile.gettempdir()).free:
        raise RefereeError(f"The disk has no room for a working copy of {name}. Free some, and try again.")


def _in_the_pages_words(message: str) -> str:
    about, is_a_photo, _ = message.partition(" To read its cards,")
    if is_a_photo:
        return f"{about} To teach me the deck in it, drop it with no video."
    message, _, given = message.partition(" Give: --rule ")
    message = message.replace("name it with --rule", "tick it under House rules")
    return f"{message} {_ticks(given.split(' --rule '))}" if given else message


def _ticks(rules: Sequence[str]) -> str:
    summaries = [f'"{HOUSE_RULES[rule].summary}"' for rule in rules if rule in HOUSE_RULES]
    return f"Under House rules, tick {' and '.join(summaries) or 'none'}, and try again."
