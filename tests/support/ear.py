"""Hears what is handed to a real miniaudio device. The device is the null one, which runs at true speed."""

import cv2
import numpy as np
import psutil
from miniaudio import Backend

from referee.app.voice import Speaker
from referee.common.errors import RefereeError


class Ear:
    def __init__(self):
        self.plugged_in = True
        self.speakers = []
        self._heard = []

    def open_speaker(self, fill):
        if not self.plugged_in:
            raise RefereeError("No speaker was found.")

        def tap(count):
            self._heard.append(fill(count))
            return self._heard[-1]

        self.speakers.append(Speaker(tap, [Backend.NULL]))
        return self.speakers[-1]

    def unplug(self):
        self.plugged_in = False
        self.speakers[-1].close()

    @property
    def sound(self):
        return np.concatenate([np.zeros(1, np.int16), *self._heard])

    def find(self, samples, after=0):
        """Where exactly these samples were played, or None."""
        assert np.abs(samples).max() > 2000, "that is silence"
        at = self.sound.tobytes().find(samples.tobytes(), 2 * after)
        return None if at < 0 else at // 2


def likeness(first, second):
    """How alike the loudness of two sounds runs, up to 1. eSpeak never says a phrase twice with the same samples."""
    outlines = [
        cv2.resize(np.abs(s).astype(np.float32)[None], (40, 1), interpolation=cv2.INTER_AREA) for s in (first, second)
    ]
    return np.corrcoef(np.vstack(outlines))[0, 1]


def speech_processes():
    children = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in children if any(part.endswith("worker.py") for part in child.cmdline())]
