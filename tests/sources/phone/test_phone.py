"""The phone's listener, on loopback."""

import http.client
import ssl
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.sources.phone import Phone, gate, home_addresses
from referee.sources.phone.inbox import Inbox
from tests.support.films import chart, difference

SECRET = "ab" * 16


def jpeg_of(image):
    return cv2.imencode(".jpg", image)[1].tobytes()


@pytest.fixture
def phone():
    with Phone("127.0.0.1") as phone:
        yield phone


def send(phone, method, path, body=None, **headers):
    unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
    with closing(http.client.HTTPSConnection("127.0.0.1", urlsplit(phone.link).port, context=unchecked)) as link:
        link.request(method, path, body, {name.replace("_", "-"): str(value) for name, value in headers.items()})
        response = link.getresponse()
        return SimpleNamespace(status=response.status, body=response.read())


@pytest.fixture
def joined(phone):
    assert send(phone, "POST", f"{urlsplit(phone.link).path}join/{SECRET}").status == 200
    return phone


def test_the_code_lets_one_phone_in_once(phone):
    code, picture = urlsplit(phone.link).path, jpeg_of(chart())
    assert [send(phone, "GET", path).status for path in ("/", f"/{SECRET}/", code, code)] == [403, 403, 200, 200]
    assert send(phone, "POST", code + "picture", picture, taken_ms=1).status == 404
    assert send(phone, "POST", f"{code}join/{SECRET}").status == 200
    assert send(phone, "POST", f"{code}join/{'cd' * 16}").status == send(phone, "GET", code).status == 403
    assert send(phone, "POST", f"/{SECRET}/picture", picture, taken_ms=1).body == b'{"sees_table":false}'
    assert difference(next(iter(phone)).image, chart()) < 5


def test_the_phone_keeps_its_place_until_another_brings_the_new_code(joined):
    joined.new_code()
    code = urlsplit(joined.link).path
    assert send(joined, "POST", code + "picture", jpeg_of(chart()), taken_ms=1).status == 404
    assert send(joined, "GET", f"/{SECRET}/").status == send(joined, "POST", f"{code}join/{'cd' * 16}").status == 200
    assert send(joined, "GET", f"/{SECRET}/").status == send(joined, "GET", code).status == 403


def test_nothing_of_the_game_is_served(joined):
    for name in ("state", "picture", "picture.jpg", "history", "table/state", "../gate.py", "static/live.js"):
        assert send(joined, "GET", f"/{SECRET}/{name}").status == 404


@pytest.mark.slow
def test_only_small_timed_jpegs_are_taken_and_not_too_many(joined, monkeypatch):
    def status(body, **headers):
        return send(joined, "POST", f"/{SECRET}/picture", body, **{"taken_ms": 1} | headers).status

    assert status(None, taken_ms="nan") == 400
    assert status(None, content_length=gate.LARGEST_PICTURE_BYTES + 1) == 413
    for body in (b"", b"\xff\xd8\xff", cv2.imencode(".png", chart())[1].tobytes(), jpeg_of(np.zeros((8, 2000), "B"))):
        assert status(body) == 415
    assert not joined.gate.has_pictures
    monkeypatch.setattr(gate, "time", SimpleNamespace(perf_counter=lambda: 1e12))
    assert {status(jpeg_of(chart())) for _ in range(gate.MOST_PICTURES_A_SECOND)} == {200}
    assert status(None) == 429


def times_used(sent):
    """Of pictures that are each (taken, arrived)."""
    inbox, used = Inbox(), []
    for taken_s, arrived_s in sent:
        inbox.put(b"", taken_s, arrived_s)
        used += [round(picture[0], 3)] if (picture := inbox.take(0)) else []
    return used


def test_a_picture_keeps_the_time_at_which_it_was_taken_and_a_late_one_is_dropped():
    sent = [(500.0, 7.0), (500.1, 7.19), (500.3, 7.3), (500.2, 7.31), (500.4, 7.9), (500.9, 7.91)]
    assert times_used(sent) == [7.0, 7.1, 7.3, 7.9]


def test_only_the_newest_picture_waits():
    inbox = Inbox()
    for number in range(5):
        inbox.put(bytes([number]), number / 30, number / 30)
    assert inbox.take(0)[1] == b"\4" and inbox.take(0) is None


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e6, 1e6))
def test_pictures_go_on_in_order_whatever_the_phones_clock_does(jump_s):
    used = times_used((step / 10 + (jump_s if step > 20 else 0), step / 10) for step in range(80))
    assert used == sorted(used) and abs(used[-1] - 7.9) <= 1 and len(used) > 55


def test_the_wifi_comes_first_and_a_public_address_is_never_offered(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "modem": "203.0.113.9",
        "en0": "10.0.0.4",
        "en1": ("::1", 0, 0),
    }
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert home_addresses() == ["10.0.0.4", "172.17.0.1"]
