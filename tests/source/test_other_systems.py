"""The camera code for macOS and Windows, against stand-ins for what those systems provide."""

import sys
from types import SimpleNamespace

from referee.source import Camera, CameraInfo, camera, list_cameras, macos
from tests.support.cameras import Scene, Webcams


def test_a_mac_opens_the_camera_only_once_the_user_has_answered(monkeypatch):
    webcams, answers = Webcams(monkeypatch, ("FaceTime", Scene())), [0, 0, 0, 3]
    avfoundation = sys.modules["AVFoundation"]
    monkeypatch.setattr(macos, "sys", SimpleNamespace(platform="darwin"))

    def status(_media):
        assert not webcams.captures
        return answers.pop(0)

    avfoundation.AVCaptureDevice.authorizationStatusForMediaType_ = status
    with Camera(0) as opened:
        assert not answers
        avfoundation.AVCaptureDevice.requestAccessForMediaType_completionHandler_.assert_called_once()
        avfoundation.NSRunLoop.reset_mock()
        opened.tend()
        avfoundation.NSRunLoop.currentRunLoop().runUntilDate_.assert_called_once()


def test_windows_lists_its_cameras_without_the_compiled_library(monkeypatch):
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)
    devices = [SimpleNamespace(cam_idx=0, cam_name="Surface Camera")]
    monkeypatch.setattr(camera.cv2.videoio_registry, "enumerateDevices", lambda _: devices, raising=False)
    assert list_cameras() == [CameraInfo(0, "Surface Camera")]
