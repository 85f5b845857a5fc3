"""The camera code for macOS and Windows, against stand-ins for what those systems provide."""

import sys
from types import SimpleNamespace

import cv2

from referee.sources import Camera, CameraInfo, camera, list_cameras, macos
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


def test_windows_lists_its_cameras_through_the_library_that_starts_com(monkeypatch):
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(camera, "_BACKEND", cv2.CAP_DSHOW)
    devices = {cv2.CAP_DSHOW: [SimpleNamespace(index=0, name="Surface Camera")]}
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", SimpleNamespace(enumerate_cameras=devices.get))
    assert list_cameras() == [CameraInfo(0, "Surface Camera")]
