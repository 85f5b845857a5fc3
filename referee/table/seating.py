"""Which way round the table is: as a profile says, or as the last game had it."""

from collections.abc import Sequence

import numpy as np

from referee.common.area import TableArea
from referee.common.pixels import Floats
from referee.table.fitting import Viewpoint
from referee.table.frame import direction_of_a, plane_of
from referee.table.plane import project
from referee.table.sites import Site
from referee.table.sizes import CARD_LENGTH_MM


class Seating:
    def __init__(self, area: TableArea | None) -> None:
        self.area = area
        self.mirrored = False
        """The camera shows a mirror image, so every picture is turned round before it is looked at."""
        self.last_game: Floats | None = None
        """Its plane."""
        self._turned_area: Floats | None = None
        """The profile's plane, once the camera has turned away from it in mid-game."""

    def flip(self) -> None:
        self.mirrored, self.last_game = not self.mirrored, None

    def turn(self, turn: Floats, picture_wh: tuple[int, int]) -> None:
        """The camera has turned, from a picture of that size."""
        self._turned_area, self.last_game = (
            None if plane is None else turn @ plane for plane in (self.area_plane(picture_wh), self.last_game)
        )

    def area_plane(self, picture_wh: tuple[int, int]) -> Floats | None:
        """A profile's corners are those of the picture as the camera gives it."""
        if (area := self.area) is None or self._turned_area is not None:
            return self._turned_area
        if self.mirrored:
            area = TableArea(tuple((1 - x, y) for x, y in area.corners), area.size_mm)
        plane = plane_of(area, picture_wh)
        return plane if np.linalg.det(plane) * plane[2, 2] > 0 else plane @ np.diag([-1.0, 1.0, 1.0])

    def towards_a(self, picture_wh: tuple[int, int]) -> Floats | None:
        plane = self.area_plane(picture_wh) if self.area else self.last_game
        return None if plane is None else direction_of_a(plane)

    def within(self, sites: Sequence[Site], viewpoint: Viewpoint) -> Sequence[Site]:
        """Those that a profile leaves in."""
        if self.area is None or (plane := self.area_plane(viewpoint.picture_wh)) is None:
            return sites
        to_area = np.linalg.inv(plane) @ viewpoint.to_picture
        reach_mm = np.add(self.area.size_mm, 2 * CARD_LENGTH_MM) / 2
        return [site for site in sites if np.all(np.abs(project(to_area, np.array(site.at_mm))) < reach_mm)]
