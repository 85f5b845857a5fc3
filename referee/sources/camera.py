"""Reads a webcam through OpenCV."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import cv2

from referee.common.errors import RefereeError
from referee.sources import macos
from referee.sources.base import Frame, LiveSource

# DirectShow, because Media Foundation can take minutes to open a camera (opencv#17687).
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
# Uncompressed 720p often comes at 10 fps (opencv#9540). V4L2 needs the format before the size and the rate, which
# depend on it. DirectShow restarts the camera at each change and forgets the format, so there it goes last.
_MJPG = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
_720P = ((cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720))
_SETTINGS = (*_720P, _MJPG) if _BACKEND == cv2.CAP_DSHOW else (_MJPG, *_720P, (cv2.CAP_PROP_FPS, 30))
_CLOSE_OTHERS = "Close other programs that use the camera, such as a video call"
_HOW_TO_MEND = {
    "win32": f"{_CLOSE_OTHERS}, and turn on 'Let desktop apps access your camera' "
    "in Settings > Privacy & security > Camera.",
    "darwin": f"Allow Terminal in System Settings > Privacy & Security > Camera, and start again. {_CLOSE_OTHERS}.",
}


@dataclass(frozen=True)
class CameraInfo:
    index: int
    name: str

    def is_called(self, name: str) -> bool:
        """In any case and with any spaces, as a name that was pasted may have."""
        return name.casefold().split() == self.name.casefold().split()


def list_cameras() -> list[CameraInfo]:
    """The cameras that are plugged in. None of them is switched on."""
    return sorted(_plugged_in(), key=lambda camera: camera.index)


def _plugged_in() -> list[CameraInfo]:
    # Not OpenCV's own list, which on Windows needs COM on the thread that asks, and does not start it.
    from cv2_enumerate_cameras import enumerate_cameras  # slow to import on macOS

    return [CameraInfo(camera.index, str(camera.name)) for camera in enumerate_cameras(_BACKEND)]


class Camera(LiveSource):
    """Make it on the main thread: macOS asks for the user's permission only from there."""

    def __init__(self, index: int) -> None:
        cameras = list_cameras()
        chosen = next((camera for camera in cameras if camera.index == index), None)
        if chosen is None:
            others = ", ".join(f"{camera.index} ({camera.name})" for camera in cameras)
            raise RefereeError(
                f"There is no camera {index}. Choose one with --source: {others}."
                if cameras
                else "No camera was found. Plug one in, or give --source a stream's URL or a video file. "
                "To use a phone, run spit-referee with no command."
            )
        self.name = chosen.name
        macos.wait_for_permission()
        self._open(chosen)

    def __iter__(self) -> Iterator[Frame]:
        while True:
            delivered, image = self._capture.read()
            if not delivered:
                return
            yield Frame(self._now(), image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR))

    def reconnect(self) -> None:
        """Goes by name: when a camera is unplugged, its number may pass to the one that faces the user."""
        self.close()
        namesakes = [camera for camera in list_cameras() if camera.name == self.name]
        if not namesakes:
            raise RefereeError(f"{self.name} is unplugged.")
        self._open(min(namesakes, key=lambda camera: abs(camera.index - self._index)))

    def tend(self) -> None:
        macos.notice_cameras()

    def close(self) -> None:
        self._capture.release()

    def _open(self, camera: CameraInfo) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self._index: int = camera.index
        self._capture = capture = cv2.VideoCapture(camera.index, _BACKEND)
        for setting, value in _SETTINGS:
            capture.set(setting, value)
        # A busy camera opens, and fails only when it is read.
        if not any(capture.read()[0] for _ in range(3)):
            capture.release()
            raise RefereeError(f"Camera {camera.index} ({camera.name}) gives no picture. {_advice(camera.index)}")


def _advice(index: int) -> str:
    if sys.platform in _HOW_TO_MEND:
        return _HOW_TO_MEND[sys.platform]
    device = f"/dev/video{index}"
    if not os.access(device, os.R_OK | os.W_OK):
        return "Permission is denied. Run `sudo usermod -aG video $USER`, then log out and in again."
    return f"It may be busy. {_CLOSE_OTHERS}; `fuser -v {device}` names them."
