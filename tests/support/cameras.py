"""A real MJPEG stream on loopback and a stand-in for a webcam, both of which can be made to fail."""

import base64
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import MagicMock

import av
import cv2
import numpy as np

from referee.sources import CameraInfo, camera
from tests.support.films import chart

PASSWORD = "s3cr3t-w0rd"


def wait_until(condition, patience_s=60, step_s=0.01):
    """The patience only stops a broken test from hanging."""
    deadline = time.monotonic() + patience_s
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(step_s)


class Scene:
    """What a camera sees. `fault` is None, "unplugged", "frozen", "black" or "silent"."""

    def __init__(self, picture=chart):
        self.fault = None
        self._picture = picture
        self._number = 0
        self._last = picture(0)

    def shoot(self):
        time.sleep(1 / 30)
        while self.fault == "silent":
            time.sleep(0.01)
        if self.fault is None:
            self._number += 1
            self._last = self._picture(self._number)
        return {"unplugged": None, "black": np.zeros_like(self._last)}.get(self.fault, self._last)


class StreamServer(ThreadingHTTPServer):
    """Serves /mjpeg, /esp32 and /h264 behind a password, and the bytes of `recording` at /recording."""

    def __init__(self, scene):
        super().__init__(("127.0.0.1", 0), _StreamHandler)
        self.scene = scene
        self.recording = b""
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="mjpeg", password=PASSWORD):
        return f"http://zoe:{password}@127.0.0.1:{self.server_port}/{path}?key={password}"

    def handle_error(self, *_):
        """Clients hang up."""

    def __exit__(self, *_):
        self.scene.fault = "unplugged"
        self.shutdown()
        self.server_close()


class _StreamHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"zoe:{PASSWORD}".encode()).decode():
            self._begin(401, "WWW-Authenticate", 'Basic realm="camera"')
        elif self.server.scene.fault == "unplugged":
            self.send_error(503)
        elif self.path.startswith("/recording"):
            self._begin(200, "Content-Length", len(self.server.recording))
            self.wfile.write(self.server.recording)
        elif self.path.startswith("/h264"):
            self._begin(200, "Content-Type", "video/mp2t")
            self._send_h264()
        elif self.path.startswith("/esp32"):
            self._send_as_esp32()
        else:
            self._begin(200, "Content-Type", "multipart/x-mixed-replace; boundary=frame")
            for image in self._images():
                jpeg = cv2.imencode(".jpg", image)[1].tobytes()
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")

    def _begin(self, status, header, value):
        self.send_response(status)
        self.send_header(header, value)
        self.end_headers()

    def _images(self):
        while (image := self.server.scene.shoot()) is not None:
            yield image

    def _send_as_esp32(self):
        """In HTTP chunks, with the boundary after each picture and none before the first."""
        self.protocol_version = "HTTP/1.1"
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace;boundary=123456789000000000000987654321")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for image in self._images():
            jpeg = cv2.imencode(".jpg", image)[1].tobytes()
            head = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            for chunk in (head, jpeg, b"\r\n--123456789000000000000987654321\r\n"):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def _send_h264(self):
        with av.open(self.wfile, "w", "mpegts", options={"flush_packets": "1"}) as container:
            video = container.add_stream("libx264", 30, {"preset": "ultrafast", "tune": "zerolatency"})
            video.height, video.width = self.server.scene.shoot().shape[:2]
            for image in self._images():
                container.mux(video.encode(av.VideoFrame.from_ndarray(image, "bgr24")))

    def log_message(self, *_):
        pass


class Webcams:
    """Takes the place of the operating system's cameras. `plugged` lists (name, scene) by camera number."""

    def __init__(self, monkeypatch, *plugged):
        self.plugged = list(plugged)
        self.captures = []
        monkeypatch.setattr(camera, "_plugged_in", self._enumerate)
        monkeypatch.setitem(sys.modules, "AVFoundation", MagicMock())  # a Mac on which the user has answered
        monkeypatch.setattr(camera.cv2, "VideoCapture", self._open)

    def _enumerate(self):
        return [CameraInfo(index, name) for index, (name, _) in enumerate(self.plugged)]

    def _open(self, index, _backend):
        self.captures.append(_Capture(self.plugged[index][1]))
        return self.captures[-1]


class _Capture:
    def __init__(self, scene):
        self.scene, self.settings, self.open = scene, {}, True

    def set(self, setting, value):
        self.settings[setting] = value

    def read(self):
        image = self.scene.shoot()
        return image is not None, image

    def release(self):
        self.open = False
