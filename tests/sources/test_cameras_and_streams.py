import sys
import time
import traceback
from itertools import islice
from pathlib import Path

import cv2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.common.errors import RefereeError
from referee.sources import camera, open_source, redact
from tests.support.cameras import PASSWORD, Scene, StreamServer, Webcams
from tests.support.commands import running
from tests.support.films import chart, chart_video, difference


def test_a_camera_is_asked_for_mjpg_at_720p(monkeypatch):
    webcams = Webcams(monkeypatch, ("Desk Cam", Scene()))
    open_source("0").close()
    asked = webcams.captures[0].settings
    assert asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
    assert (asked[cv2.CAP_PROP_FRAME_WIDTH], asked[cv2.CAP_PROP_FRAME_HEIGHT]) == (1280, 720)


def test_an_absent_camera_is_answered_with_those_that_are_there(monkeypatch):
    webcams = Webcams(monkeypatch, ("Desk Cam", Scene()))
    with pytest.raises(RefereeError, match=r"no camera 3.*0 \(Desk Cam\)"):
        open_source("3")
    webcams.plugged.clear()
    with pytest.raises(RefereeError, match="No camera was found"):
        open_source("0")


@pytest.mark.parametrize(
    ("platform", "allowed", "advice"),
    [
        ("linux", True, "fuser"),
        ("linux", False, "usermod -aG video"),
        ("darwin", True, "System Settings > Privacy"),
        ("win32", True, "desktop apps"),
    ],
)
def test_a_busy_or_forbidden_camera_gets_advice_for_this_system(platform, allowed, advice, monkeypatch):
    busy = Scene()
    busy.fault = "unplugged"
    webcams = Webcams(monkeypatch, ("Desk Cam", busy))
    monkeypatch.setattr(camera.sys, "platform", platform)
    monkeypatch.setattr(camera.os, "access", lambda *_: allowed)
    with pytest.raises(RefereeError, match=advice):
        open_source("0")
    assert not webcams.captures[0].open


def test_a_lost_camera_is_not_replaced_by_the_one_that_takes_its_number(monkeypatch):
    table, face = Scene(), Scene()
    webcams = Webcams(monkeypatch, ("Desk Cam", table), ("Face Cam", face))
    with open_source("0") as source:
        unplugged = webcams.plugged.pop(0)
        with pytest.raises(RefereeError, match="unplugged"):
            source.reconnect()
        webcams.plugged.append(unplugged)
        source.reconnect()
    assert [capture.scene for capture in webcams.captures] == [table, table]


def test_a_monochrome_camera_gives_bgr(monkeypatch):
    Webcams(monkeypatch, ("Grey Cam", Scene(lambda number: chart(number)[..., 0])))
    with open_source("0") as source:
        assert next(iter(source)).image.shape == chart().shape


def test_a_refused_password_appears_in_no_message_or_traceback(capfd):
    with StreamServer(Scene()) as server:
        url = server.url(password=f"not-{PASSWORD}")
        with pytest.raises(RefereeError, match="401") as refusal:
            open_source(url)
    assert PASSWORD not in "".join([*traceback.format_exception(refusal.value), *capfd.readouterr()])


def test_a_recording_at_a_url_is_not_raced_through_as_if_live(tmp_path):
    with StreamServer(Scene()) as server:
        server.recording = chart_video(tmp_path, muxer_options={"movflags": "faststart"}).read_bytes()
        with pytest.raises(RefereeError, match="serves a recording"):
            open_source(server.url("recording"))


@settings(derandomize=True, max_examples=300)
@given(
    st.text("Q:/@?#=&;% ", max_size=8),
    st.sampled_from(
        [
            "rtsp://admin:{}@camera.example:554/live",
            "http://camera.example/video?user=admin&pwd={}",
            "rtsp://camera.example/user=admin&password={}&channel=1",
            "http://camera.example/{}/video",
            "rtsp:/admin:{}@camera.example/live",
            "admin:{}@camera.example",
            "camera.example:8080/video?user=admin&pwd={}",
            "rtsp//camera.example:554/user=admin&password={}",
            "camera.example/user=admin&password={}",
            "192.168.1.20/{}/video",
            "http:/camera.example/video?pwd={}",
        ]
    ),
)
def test_no_part_of_a_password_survives_redaction(middle, url):
    assert "Q" not in redact(url.format(f"Q{middle}Q"))


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("rtsp://admin:word@camera.example:554/live", "rtsp://camera.example:554"),
        ("0", "0"),
        (r"C:\games\me@home.mp4", r"C:\games\me@home.mp4"),
    ],
)
def test_redaction_keeps_enough_to_know_the_source(source, shown):
    assert redact(source) == shown


@pytest.mark.slow
def test_a_slow_reader_of_a_stream_skips_what_arrived_meanwhile():
    with StreamServer(Scene()) as server, open_source(server.url()) as source:
        frames = iter(source)
        first = next(frames)
        time.sleep(1)
        assert next(frames).t - first.t > 0.5


@pytest.mark.slow
def test_an_mjpeg_stream_may_send_its_boundary_after_each_picture():
    with StreamServer(Scene()) as server, open_source(server.url("esp32")) as source:
        for _ in range(2):
            frames = list(islice(source, 5))
            assert len(frames) == 5 and all(difference(frame.image, chart()) < 5 for frame in frames)
            source.reconnect()


@pytest.mark.parametrize(("kind", "cause"), [("page", "web page"), ("photo", "one photo")])
def test_a_web_page_or_a_snapshot_is_not_taken_for_a_stream(kind, cause):
    with StreamServer(Scene()) as server:
        photo = cv2.imencode(".jpg", chart())[1].tobytes()
        server.recording = photo if kind == "photo" else b"<!doctype html><title>Camera</title>" * 100
        with pytest.raises(RefereeError, match=cause):
            open_source(server.url("recording"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs GStreamer's RTSP server")
@pytest.mark.parametrize("transport", ["UDP", "TCP"])
@pytest.mark.slow
def test_an_rtsp_server_may_offer_either_transport_alone(transport):
    script = Path(__file__).parents[1] / "support" / "rtsp_server.py"
    with (
        running(transport, command=("/usr/bin/python3", script), stderr=None) as server,
        open_source(f"rtsp://127.0.0.1:{int(server.stdout.readline())}/table") as source,
    ):
        frames = list(islice(source, 5))
    assert [frame.image.shape for frame in frames] == [(128, 192, 3)] * 5
    assert difference(frames[0].image, frames[-1].image) > 0
