"""A phone as the camera: Chromium's fake camera plays a film to the phone's page, on loopback."""

import shutil
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import cv2
import numpy as np
import psutil
from playwright.sync_api import BrowserType, Page, sync_playwright

from datasets.simulator.demo import demo_film
from referee.app.live import LiveGame, Setup
from referee.app.voice import Voice
from referee.common.pixels import Image
from referee.sources import Frame
from referee.sources.phone import Phone
from referee.sources.phone.inbox import Inbox

_FILM_S, _WARM_UP_S, _MEASURED_S, _FPS = 10, 4.0, 15.0, 30


@contextmanager
def fake_phone(chromium: BrowserType, pictures: Iterable[Image], fps: int) -> Iterator[Page]:
    """A tab whose camera plays these pictures, over and over, from when it is first asked for."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "camera.y4m"
        with path.open("wb") as film:
            for picture in pictures:
                if not film.tell():
                    film.write(f"YUV4MPEG2 W{picture.shape[1]} H{picture.shape[0]} F{fps}:1 Ip C420jpeg\n".encode())
                film.write(b"FRAME\n" + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
        flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
        program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        browser = chromium.launch(
            executable_path=program,
            channel=None if program else "chrome",
            args=[*flags, f"--use-file-for-fake-video-capture={path}"],
        )
        try:
            yield browser.new_page(viewport={"width": 390, "height": 760}, ignore_https_errors=True)
        finally:
            browser.close()


class _TimedPhone(Phone):
    def __init__(self) -> None:
        super().__init__("127.0.0.1")
        self.delays_s: list[float] = []
        self.size_wh = (0, 0)

    def __iter__(self) -> Iterator[Frame]:
        for frame in super().__iter__():
            taken_s = frame.t + (self._first_t or 0) - self._inbox._offset_s  # the two share a clock here
            self.delays_s.append(time.time() - taken_s)
            self.size_wh = (frame.image.shape[1], frame.image.shape[0])
            yield frame


def run(_data: Path | None) -> None:
    sizes: list[int] = []
    put = Inbox.put

    def weigh(inbox: Inbox, jpeg: bytes, taken_s: float, arrived_s: float) -> None:
        sizes.append(len(jpeg))
        put(inbox, jpeg, taken_s, arrived_s)

    pictures = (picture for _, picture in islice(demo_film(), _FILM_S * _FPS))
    with (
        sync_playwright() as playwright,
        fake_phone(playwright.chromium, pictures, _FPS) as tab,
        patch.object(Inbox, "put", weigh),
        Voice(print, muted=True) as voice,
    ):
        phone = _TimedPhone()
        game = LiveGame(Setup(phone.name), phone, voice)
        phone.sees_table = lambda: game.status().camera.places is not None
        engine = threading.Thread(target=game.run)
        engine.start()
        try:
            tab.goto(phone.link)
            tab.wait_for_selector("text=The table is in view")
            time.sleep(_WARM_UP_S)
            sizes.clear()
            phone.delays_s.clear()
            own_s, browser_s = time.process_time(), _browser_cpu_s()
            time.sleep(_MEASURED_S)
            own_s, browser_s = time.process_time() - own_s, _browser_cpu_s() - browser_s
            sent, delays_s = sizes[:], phone.delays_s[:]
        finally:
            game.stop()
            engine.join()
    median_s, slow_s = np.percentile(delays_s, [50, 95])
    print(
        f"phone: {phone.size_wh[0]} x {phone.size_wh[1]}, {len(sent) / _MEASURED_S:.1f} pictures a second sent and "
        f"{len(delays_s) / _MEASURED_S:.1f} used; {np.mean(sent) / 1000:.0f} kB each, "
        f"{8 * sum(sent) / _MEASURED_S / 1e6:.1f} Mbit/s ({8 * np.mean(sent) * _FPS / 1e6:.1f} at {_FPS} a second)\n"
        f"  from taken to decoded: median {median_s:.3f} s, 95% within {slow_s:.3f} s\n"
        f"  CPU a picture: {1000 * browser_s / len(sent):.0f} ms in the browser, "
        f"{1000 * own_s / len(sent):.0f} ms to receive and referee it"
    )


def _browser_cpu_s() -> float:
    total_s = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total_s += sum(child.cpu_times()[:2]) if "chrom" in child.name().lower() else 0
    return total_s
