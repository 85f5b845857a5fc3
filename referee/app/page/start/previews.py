"""A live picture from each camera, for choosing one."""

import time
from dataclasses import dataclass
from typing import Any

from referee.app.live.feed import Feed
from referee.app.page.replays import to_jpeg
from referee.common.errors import RefereeError
from referee.sources import Camera, CameraInfo, Frame, list_cameras

_LOOK_EVERY_S = 1.5
_WANTED_FOR_S = 3.0
"""The cameras are switched off this long after a tab last showed them."""


@dataclass
class _Preview:
    feed: Feed | None = None
    frame: Frame | None = None
    refusal: str | None = None

    @property
    def trouble(self) -> str | None:
        return self.feed.trouble if self.feed else self.refusal

    def open(self, camera: CameraInfo) -> None:
        try:
            self.feed = Feed(Camera(camera.index), 0.0, lambda frame: setattr(self, "frame", frame))
        except RefereeError as error:
            self.refusal = str(error)


class Previews:
    """`tend` and `close` belong to the main thread, where macOS opens cameras and notices new ones."""

    def __init__(self) -> None:
        self._previews: dict[CameraInfo, _Preview] | None = None
        self._wanted_at = self._looked_at = -_WANTED_FOR_S

    def show(self) -> list[dict[str, Any]] | None:
        """None until the cameras have been looked for."""
        self._wanted_at = time.monotonic()
        if (previews := self._previews) is None:
            return None
        return [
            {"number": camera.index, "name": camera.name, "trouble": each.trouble, "works": each.frame is not None}
            for camera, each in previews.items()
        ]

    def jpeg(self, number: int) -> bytes | None:
        frames = (each.frame for camera, each in (self._previews or {}).items() if camera.index == number)
        return to_jpeg(frame.image) if (frame := next(frames, None)) else None

    def tend(self) -> None:
        if time.monotonic() - self._wanted_at > _WANTED_FOR_S:
            self.close()
        elif time.monotonic() - self._looked_at > _LOOK_EVERY_S:
            before = self._previews or {}
            self._previews = now = {camera: before.get(camera) or _Preview() for camera in list_cameras()}
            _switch_off([each for camera, each in before.items() if camera not in now])
            for camera, each in now.items():
                if each.feed is None:
                    each.open(camera)
            self._looked_at = time.monotonic()

    def close(self) -> None:
        previews, self._previews = self._previews or {}, None
        self._wanted_at = self._looked_at = -_WANTED_FOR_S
        _switch_off(list(previews.values()))


def _switch_off(previews: list[_Preview]) -> None:
    for each in previews:
        if each.feed:
            each.feed.close()
