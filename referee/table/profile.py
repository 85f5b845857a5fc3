"""Calibration profiles: a table area saved under a name."""

import re
from pathlib import Path

from referee.common.area import TableArea
from referee.common.errors import RefereeError
from referee.common.inifile import read_ini, write_ini
from referee.common.storage import numbered, saved_file

CORNERS = ("near_left", "near_right", "far_right", "far_left")
SIZE_RANGE_MM = (100, 2000)
_SMALLEST_SHARE = 0.01
"""Of the picture. Cards in a smaller area could not be read."""
_COMMENT = """A calibration profile for spit-referee: a rectangle on the table that just holds both rows.
Corners are named as player A sees them. Each is x, y as fractions of the picture, from its top left.
size_mm is the rectangle's real size: along the rows, then across them."""


def load_profile(name: str) -> TableArea:
    """The profile saved under `name`, or the one in the file `name` if that ends in .ini."""
    path = Path(name) if name.lower().endswith(".ini") else profile_path(name)
    if not path.exists():
        saved = ", ".join(sorted(file.stem for file in path.parent.glob("*.ini"))) or "none"
        raise RefereeError(f"There is no profile {name!r} (saved: {saved}). Make one with: spit-referee calibrate")
    values = read_ini(path, dict.fromkeys(CORNERS, _corner) | {"size_mm": _size})
    for key in (*CORNERS, "size_mm"):
        if key not in values:
            raise RefereeError(f"{path}: the key {key!r} is missing.")
    area = TableArea(tuple(values[key] for key in CORNERS), values["size_mm"], path.stem)
    if not _is_a_rectangle_in_view(area):
        raise RefereeError(f"{path}: the keys {', '.join(CORNERS)} must go round the rows in that order.")
    return area


def save_profile(name: str, area: TableArea) -> Path:
    path = profile_path(name)
    check_area(area)
    texts = {key: f"{x:.4f}, {y:.4f}" for key, (x, y) in zip(CORNERS, area.corners, strict=True)}
    texts["size_mm"] = "{:.0f}, {:.0f}".format(*area.size_mm)
    write_ini(path, "profile", _COMMENT, texts)
    return path


def unused_profile_name() -> str:
    return next(name for name in numbered("table") if not profile_path(name).exists())


def check_area(area: TableArea) -> None:
    if not _is_a_rectangle_in_view(area):
        raise RefereeError("The four corners must go round both rows, and the edges must not cross.")


def profile_path(name: str) -> Path:
    if not re.fullmatch(r"\w[\w -]{0,39}", name.strip()):
        raise RefereeError(f"{name!r} cannot name a profile. Use up to 40 letters, digits, spaces and dashes.")
    return saved_file("profiles", f"{name.strip()}.ini")


def _is_a_rectangle_in_view(area: TableArea) -> bool:
    """A rectangle in perspective turns the same way at every corner."""
    points = [complex(*corner) for corner in area.corners]
    turns = [((points[i - 1] - points[i - 2]).conjugate() * (points[i] - points[i - 1])).imag for i in range(4)]
    return min(turns) > _SMALLEST_SHARE or max(turns) < -_SMALLEST_SHARE


def _corner(text: str) -> tuple[float, float]:
    # A corner may lie a little outside the picture while every card is inside it.
    return _pair(text, -0.5, 1.5, "0.25, 0.9")


def _size(text: str) -> tuple[float, float]:
    return _pair(text, *SIZE_RANGE_MM, "400, 360")


def _pair(text: str, least: float, most: float, example: str) -> tuple[float, float]:
    mistake = ValueError(f"give two numbers from {least} to {most}, such as {example}.")
    try:
        first, second = map(float, text.split(","))
    except ValueError:
        raise mistake from None
    if not (least <= first <= most and least <= second <= most):
        raise mistake
    return first, second
