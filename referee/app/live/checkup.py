"""Tries each thing that a live game needs, the way the game will use it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from referee.app.live.feed import Feed
from referee.app.live.status import Setup
from referee.app.live.watch import BLACK, LOST
from referee.app.voice import SAMPLE_RATE, Speaker, Speech
from referee.app.voice.playlist import Line, Playlist
from referee.app.voice.speaker import Fill
from referee.common.errors import RefereeError
from referee.engine import Referee
from referee.games.events.calls import sound_check
from referee.learning.decks.readers import load_reader
from referee.sources import Frame, open_source

_WATCH_S = 2.0
_LONGEST_WAIT_S = 6.0
_LEAST_FPS = 14.5
_LEAST_HEIGHT_PX = 720


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    text: str


def check_up(setup: Setup, open_speaker: Callable[[Fill], Speaker] = Speaker) -> Iterator[Finding]:
    yield from _camera(setup.source)
    yield from _sound(setup, open_speaker)
    yield _models(setup.deck)


def _camera(source: str) -> Iterator[Finding]:
    try:
        feed = Feed(open_source(source), 0.0, lambda _: None)
    except RefereeError as error:
        yield Finding("camera", False, str(error))
        yield Finding("frame rate", False, "It cannot be measured without a camera.")
        return
    first = last = None
    deadline = time.monotonic() + _LONGEST_WAIT_S
    while not (feed.ended or feed.trouble) and time.monotonic() < deadline:
        if frame := feed.take(0.1):
            first, last = first or frame, frame
            if last.t - first.t >= _WATCH_S:
                break
    trouble, fps = feed.trouble, feed.fps
    feed.close()
    if trouble or last is None:
        fix = "" if trouble in (BLACK, LOST) else " Unplug it and plug it in again, or restart its app."
        yield Finding("camera", False, f"{feed.source.name}: {trouble or 'It gives no picture.'}{fix}")
        yield Finding("frame rate", False, "It cannot be measured without a picture.")
        return
    height, width = last.image.shape[:2]
    large = min(width, height) >= _LEAST_HEIGHT_PX
    fix = "" if large else " Cards are hard to read below 1280 x 720: choose a larger size, or use another camera."
    yield Finding("camera", large, f"{feed.source.name}, {width} x {height}.{fix}")
    quick = fps >= _LEAST_FPS
    fix = " Quick plays will be missed. Add light, do without a USB hub, and close other programs."
    yield Finding("frame rate", quick, f"{fps:.0f} frames a second.{'' if quick else fix}")


def _sound(setup: Setup, open_speaker: Callable[[Fill], Speaker]) -> Iterator[Finding]:
    playlist, length_s, call = Playlist(), 0.0, sound_check(setup.words)
    try:
        with Speech(setup.voice, setup.words.language) as speech:
            samples = speech.render(call)
        if not samples.size:
            raise RefereeError("The speech engine gives only silence. Choose another system voice.")
        playlist.add([Line(call, samples)])
        length_s = len(samples) / SAMPLE_RATE
        yield Finding("voice", True, "The speech engine works.")
    except RefereeError as error:
        yield Finding("voice", False, str(error))
    try:
        speaker = open_speaker(playlist.fill)
    except RefereeError as error:
        yield Finding("speaker", False, str(error))
        return
    time.sleep(length_s + 0.3)
    playing = speaker.playing
    speaker.close()
    if not playing:
        yield Finding("speaker", False, "The speaker takes no sound. Choose another in the sound settings.")
    else:
        heard = f' If you did not hear "{call.text}", turn the volume up.' if length_s else ""
        yield Finding("speaker", True, f"Playing through {speaker.name}.{heard}")


def _models(deck: str | None) -> Finding:
    try:
        Referee(reader=load_reader(deck)).update(Frame(0.0, np.zeros((720, 1280, 3), np.uint8)))
    except RefereeError as error:
        return Finding("card reader", False, str(error))
    return Finding("card reader", True, "It is ready to read cards.")
