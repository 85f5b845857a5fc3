"""Turns calls into sound, through a speech process that is replaced when it hangs or dies."""

import base64
import json
import queue
import re
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import av

from referee.app.voice import clips, piper_voice, recordings
from referee.app.voice.clips import Samples
from referee.common.errors import RefereeError
from referee.games.events.calls import Call

_FIRST_REPLY_S, _REPLY_S = 20.0, 4.0
"""Windows builds its COM bindings the first time that it speaks."""
_COMMANDS = re.compile(r"[<>\[\]\x00-\x1f\ud800-\udfff]")
"""SAPI reads <tags>, and eSpeak and macOS read [[commands]] and control codes."""
HOW_TO_ADD_A_VOICE = {
    "win32": "Add a voice in Settings > Time & language > Speech.",
    "darwin": "Choose a system voice in System Settings > Accessibility > Spoken Content.",
}.get(sys.platform, "Install eSpeak NG; on Debian or Ubuntu: sudo apt install espeak-ng")


@dataclass(frozen=True)
class VoiceInfo:
    id: str
    name: str


def list_voices(language: str = "en") -> list[VoiceInfo]:
    """Those that speak the language."""
    natural = [VoiceInfo(piper_voice.ID, piper_voice.NAME)] if piper_voice.speaks(language) else []
    with Speech(None, language) as speech:
        return natural + speech.voices()


class Speech:
    """Renders each phrase once. `cached` may be called from any thread; the rest block, and belong to one."""

    def __init__(self, voice_id: str | None = None, language: str = "en") -> None:
        self.voice_id, self.language = voice_id, language
        self.recorded = recordings.load(language)
        """The family's own voice, which comes before the engine's."""
        self._is_piper = voice_id == piper_voice.ID and piper_voice.speaks(language)
        self._how_to_mend = "Get the voice again: spit-referee get-voice" if self._is_piper else HOW_TO_ADD_A_VOICE
        self._clips: dict[str, Samples] = {}
        self._worker: _Worker | None = None

    def render(self, call: Call) -> Samples:
        """Raises RefereeError, saying how to fix it, if there is no speech engine."""
        return clips.join(call, [self._clip(phrase) for phrase in call.phrases])

    def cached(self, call: Call) -> Samples | None:
        ready = [clip for phrase in call.phrases if (clip := self._ready(phrase)) is not None]
        return clips.join(call, ready) if len(ready) == len(call.phrases) else None

    def check(self) -> None:
        """Raises RefereeError unless the engine answers now."""
        self._ask("Test")

    def voices(self) -> list[VoiceInfo]:
        return [VoiceInfo(*voice) for voice in self._ask(None)]

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ready(self, phrase: str) -> Samples | None:
        return self.recorded.get(recordings.name_for(phrase), self._clips.get(phrase))

    def _clip(self, phrase: str) -> Samples:
        if (clip := self._ready(phrase)) is None:
            words = _COMMANDS.sub(" ", phrase).strip()
            try:
                clip = clips.trimmed(clips.decode(base64.b64decode(self._ask(words)))) if words else clips.silence(0)
            except av.FFmpegError:
                raise RefereeError(f"The speech engine gave no sound. {self._how_to_mend}") from None
            self._clips[phrase] = clip
        return clip

    def _ask(self, text: str | None) -> Any:
        for _ in range(2):
            piper_model = piper_voice.model_path() if self._is_piper else None
            self._worker = self._worker or _Worker(self.voice_id, self.language, piper_model)
            if reply := self._worker.ask(text):
                return json.loads(reply)
            self.close()
        raise RefereeError(f"The speech engine does not work. {self._how_to_mend}")


class _Worker:
    def __init__(self, voice_id: str | None, language: str, piper_model: Path | None) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py")), voice_id or "", language]
        command += [str(piper_model)] if piper_model else []
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._replies: queue.Queue[bytes] = queue.Queue()
        self._patience_s = _FIRST_REPLY_S
        threading.Thread(target=self._listen, name="speech-replies", daemon=True).start()

    def ask(self, text: str | None) -> bytes:
        """The reply, or nothing if the process has died or hangs."""
        assert self._process.stdin
        patience_s, self._patience_s = self._patience_s, _REPLY_S
        try:
            self._process.stdin.write(json.dumps(text).encode() + b"\n")
            self._process.stdin.flush()
            return self._replies.get(timeout=patience_s)
        except (OSError, queue.Empty):
            return b""

    def end(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.3)
        self._process.kill()
        self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._replies.put(line if line.endswith(b"\n") else b"")
        self._replies.put(b"")
