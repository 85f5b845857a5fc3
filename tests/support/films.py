"""Small test cards: pictures whose corners, colours and frame numbers can be checked after compression."""

import numpy as np

from benchmarks.resave import Form, resave
from referee.sources import Frame

WIDTH, HEIGHT = 192, 128


def chart(number=0, size=(WIDTH, HEIGHT)):
    """Red, green and white corners on grey, and a bar that moves with `number`."""
    width, height = size
    image = np.full((height, width, 3), 110, np.uint8)
    image[: height // 3, : width // 3] = (30, 30, 200)
    image[: height // 3, -width // 3 :] = (60, 140, 40)
    image[-height // 3 :, : width // 3] = (220, 220, 220)
    left = number * 4 % (width - 8)
    image[height // 2 - 4 : height // 2 + 4, left : left + 8] = 0
    return image


def chart_frames(count, fps=30, size=(WIDTH, HEIGHT)):
    return (Frame(number / fps, chart(number, size)) for number in range(count))


def chart_video(folder, name="chart.mp4", count=30, size=(WIDTH, HEIGHT), **form):
    return resave(chart_frames(count, size=size), folder, Form(name, **form))


def difference(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()
