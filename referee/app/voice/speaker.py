"""The sound device. It is kept open and playing, so that a call starts within one period."""

import ctypes
import sys
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias

import miniaudio
from miniaudio import Backend

from referee.app.voice.clips import SAMPLE_RATE, Samples
from referee.common.errors import RefereeError

Fill: TypeAlias = Callable[[int], Samples]
"""Gives exactly that many samples. It is called on the device's thread, and must not wait."""

_PERIOD_MS = 20
_SILENT_FOR_S = 2.0
# Left to choose, miniaudio would fall back to a null device and report nothing.
_BACKENDS = (Backend.WASAPI, Backend.DSOUND, Backend.COREAUDIO, Backend.PULSEAUDIO, Backend.ALSA)


class Speaker:
    def __init__(self, fill: Fill, backends: Sequence[Backend] = _BACKENDS) -> None:
        self._asked_at = time.monotonic()
        _quiet_alsa()
        stream = self._stream(fill)
        next(stream)
        try:
            self._device = miniaudio.PlaybackDevice(
                nchannels=1,
                sample_rate=SAMPLE_RATE,
                buffersize_msec=_PERIOD_MS,
                backends=list(backends),
                app_name="Spit Referee",
            )
            self._device.start(stream)
        except miniaudio.MiniaudioError:
            raise RefereeError("No speaker was found. Connect one, or choose one in the sound settings.") from None
        self._asked_at = time.monotonic()
        self.name = str(self._device.backend)

    @property
    def playing(self) -> bool:
        """Not every system tells miniaudio that a device has gone, but a device that has gone asks for no sound."""
        return bool(self._device.running) and time.monotonic() - self._asked_at < _SILENT_FOR_S

    def close(self) -> None:
        self._device.close()

    def _stream(self, fill: Fill) -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            self._asked_at = time.monotonic()
            count = yield fill(count).tobytes()


@cache
def _quiet_alsa() -> Any:
    """Without a sound card ALSA prints a screenful at every try. The cache keeps the handler alive."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    if sys.platform == "linux":
        with suppress(OSError):
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler
