"""Where frames come from: video files, cameras and network streams."""

import os

from referee.common.errors import RefereeError
from referee.sources.addresses import is_url, redact
from referee.sources.base import Film, Frame, LiveSource, Source
from referee.sources.camera import Camera, CameraInfo, list_cameras
from referee.sources.stream import Stream
from referee.sources.video import Video, open_video

__all__ = [
    "Camera",
    "CameraInfo",
    "Film",
    "Frame",
    "LiveSource",
    "Source",
    "Stream",
    "Video",
    "is_url",
    "list_cameras",
    "open_source",
    "open_video",
    "redact",
]


def open_source(source: str) -> Source:
    """Open a camera by its number or name, a stream by its URL, or a video file."""
    if source.isdecimal():
        return Camera(int(source))
    if is_url(source):
        return Stream(source)
    if not os.path.lexists(source):
        for camera in list_cameras():
            if camera.is_called(source):
                return Camera(camera.index)
        raise RefereeError(f"{redact(source)} does not exist, and is not a camera's name or a stream's URL.")
    return open_video(source)
