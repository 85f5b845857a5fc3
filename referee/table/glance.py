"""The part of a look that rests on pictures alone: what has changed on the table, and what the locator finds there."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from referee.common.pixels import Floats, Image, size_of
from referee.table.canvas import Canvas
from referee.table.flicker import flicker_gains, light_sample
from referee.vision.locator import STRIDE, Locator, Prediction
from referee.vision.windows import predict_changes

_CHANGE = 0.05
"""The change in a cell, as a share of the brightness of a card, that is more than noise."""
_WHOLE_EVERY_S = 1.0
"""While anything moves, all of the table is located this often: light can drift too slowly to count as a change."""


class _Drawing(NamedTuple):
    thumbnail: Image
    light: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Glance:
    canvas: Canvas
    flat: Image
    """The table from above."""
    changed: Floats | None
    """The share of each of the locator's cells that differs from the last changed drawing; None if none do."""
    prediction: Prediction
    light: Floats
    last_changed: _Drawing
    whole_t: float


def glance(locator: Locator, canvas: Canvas, picture: Image, t: float, last: Glance | None) -> Glance:
    """It changes nothing, so a second core can do it for frames that are still to be judged."""
    flat, light = canvas.draw(picture), light_sample(picture)
    now = _Drawing(cv2.resize(flat, None, fx=2 / STRIDE, fy=2 / STRIDE, interpolation=cv2.INTER_AREA), light)
    if last is None or last.canvas is not canvas:
        prediction = locator.predict(flat)
        return Glance(canvas, flat, np.ones_like(prediction.arm), prediction, light, now, t)
    if (changed := _changes(last.last_changed, now, canvas)) is None:
        return replace(last, flat=flat, changed=None, light=light)
    if t - last.whole_t > _WHOLE_EVERY_S:
        return Glance(canvas, flat, changed, locator.predict(flat), light, now, t)
    prediction = predict_changes(locator, flat, last.prediction, changed > 0)
    return Glance(canvas, flat, changed, prediction, light, now, last.whole_t)


def _changes(before: _Drawing, after: _Drawing, canvas: Canvas) -> Floats | None:
    """Those that flicker does not explain."""
    gains = flicker_gains(before.light, after.light, canvas, size_of(after.thumbnail))
    relit = before.thumbnail if gains is None else cv2.convertScaleAbs(before.thumbnail * gains[..., None])
    difference = cv2.cvtColor(cv2.absdiff(after.thumbnail, relit), cv2.COLOR_BGR2GRAY)
    changed = difference > 3 + _CHANGE * float(after.thumbnail.max())
    if np.count_nonzero(changed) < 3:
        return None
    shares = cv2.resize(changed.astype(np.float32), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(shares, np.float32)
