"""The calibration page: the table as the referee found it, to be corrected and saved."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import cv2
import numpy as np
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.app.live import Listener, LiveGame
from referee.app.page.outline import check_holds_both_rows
from referee.app.page.replays import to_jpeg
from referee.app.page.server import jpeg_response, posted
from referee.common.area import TableArea
from referee.common.view import Places
from referee.sources import Frame
from referee.table.profile import SIZE_RANGE_MM, check_area, profile_path, save_profile

Share = Annotated[float, Field(ge=-0.5, le=1.5)]
Corner = tuple[Share, Share]
Corners = tuple[Corner, Corner, Corner, Corner]


class Trial(BaseModel):
    corners: Corners | None
    """None goes back to automatic calibration."""


class Profile(BaseModel):
    name: str
    corners: Corners
    replace: bool = False


class CalibrationPage(Listener):
    def __init__(self, game: LiveGame, name: str, tell: Callable[[str], None]) -> None:
        self._game, self._name, self._tell = game, name, tell
        self._frame: Frame | None = None
        self._found: TableArea | None = None
        self._found_places: Places | None = None

    def on_frame(self, frame: Frame) -> None:
        self._frame = frame
        status = self._game.status()
        if status.setup.area is None and status.camera.area:
            self._found, self._found_places = status.camera.area, status.camera.places or self._found_places

    def routes(self) -> list[Route]:
        return [
            Route("/state", self._state),
            Route("/picture.jpg", self._picture),
            posted("/area", self._try),
            posted("/profile", self._save),
        ]

    def _state(self, request: Request) -> Response:
        status = self._game.status()
        return JSONResponse(
            {
                "name": self._name,
                "names": dict(status.setup.names),
                "corners": status.camera.area and (status.setup.area or status.camera.area).corners,
                "marks": [vars(mark) for mark in status.camera.marks],
                "advice": [status.trouble] if status.trouble else status.camera.advice,
            }
        )

    def _picture(self, request: Request) -> Response:
        return jpeg_response(to_jpeg(self._frame.image) if self._frame else None)

    def _try(self, trial: Trial) -> None:
        area = self._area(trial.corners) if trial.corners else None
        self._game.configure(replace(self._game.status().setup, area=area)).result()

    def _save(self, profile: Profile) -> dict[str, object]:
        area = self._area(profile.corners)
        check_holds_both_rows(area, (self._found_places, self._game.status().camera.places))
        if (path := profile_path(profile.name)).exists() and not profile.replace:
            return {"exists": True, "error": f"There is already a profile {path.stem!r}. Rename this, or replace it."}
        save_profile(profile.name, area)
        name = f'"{path.stem}"' if " " in path.stem else path.stem
        command = f"spit-referee live --profile {name}"
        self._tell(f"Saved {path}. Play with it: {command}")
        return {"command": command}

    def _area(self, corners: Corners) -> TableArea:
        """Its real size is measured on the plane that was found, whose scale comes from the cards."""
        area = TableArea(corners)
        check_area(area)
        if self._found is None:
            return area
        along, across = self._found.size_mm
        rectangle = np.array([(0, 0), (along, 0), (along, across), (0, across)], np.float32)
        to_mm = cv2.getPerspectiveTransform(np.array(self._found.corners, np.float32), rectangle)
        on_table = cv2.perspectiveTransform(np.array([corners], np.float32), to_mm)[0]
        sides = np.linalg.norm(on_table - np.roll(on_table, -1, axis=0), axis=1)
        along, across = np.clip((sides[:2] + sides[2:]) / 2, *SIZE_RANGE_MM).tolist()
        return TableArea(corners, (along, across))
