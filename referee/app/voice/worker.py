"""The speech process: answers one JSON line with another. It is run by its path and imports nothing of the package.

pyttsx3 is kept out of the referee's process because it can hang, needs the main thread on macOS (pyttsx3#8), and
drops phrases when it plays them itself (pyttsx3#419). Only its `save_to_file` is used.
"""

import base64
import io
import json
import os
import re
import signal
import sys
import tempfile
import threading
import wave
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyttsx3

_WORDS_PER_MINUTE = 165
_ESPEAK_VOICES = {"en": "gmw/en-us+f2", "fr": "roa/fr+f2", "de": "gmw/de+f2", "es": "roa/es+f2"}
"""In eSpeak's own default, "Ready" comes out as "Reddit" and "Slap a" as "Zapper"."""
_ESPEAK_SPIT = {"fr": "Spitte", "de": "Spitt"}
"""As it is spelt, eSpeak says "spee" in French and "shpeet" in German."""
_ESPEAK_WORD_GAP = 7
_PLAIN_VOICES = ("Samantha", "Daniel", "Thomas", "Amélie", "Anna", "Mónica", "Paulina")
"""macOS lists its joke voices first."""


def voice_for(language: str, chosen_id: str, system_id: str, voices: list[Any]) -> str:
    """The chosen voice or else the system's, unless it speaks another language and some other voice does not."""
    suitable = _speaking(language, voices)
    foreign = {voice.id for voice in voices if suitable and voice not in suitable}
    if chosen_id not in foreign and any(voice.id == chosen_id for voice in voices):
        return chosen_id
    if system_id not in foreign:
        return system_id
    return str(min(suitable, key=lambda voice: voice.name not in _PLAIN_VOICES).id)


def _speaking(language: str, voices: list[Any]) -> list[Any]:
    return [voice for voice in voices if any(re.match(rf"{language}(?![a-z])", str(code)) for code in voice.languages)]


class Synthesizer:
    def __init__(self, voice_id: str, language: str) -> None:
        self._language = language
        self._engine = engine = pyttsx3.init()
        engine.setProperty("rate", _WORDS_PER_MINUTE)
        self._is_espeak = engine.driver_name == "espeak"
        if self._is_espeak:
            from pyttsx3.drivers import _espeak

            _espeak.SetParameter(_ESPEAK_WORD_GAP, 2, 0)  # hundredths of a second; pyttsx3 has no property for it
        with suppress(Exception):  # SAPI cannot list a voice that has two languages; the default then still speaks
            usual_id = _ESPEAK_VOICES[language] if self._is_espeak else engine.getProperty("voice")
            engine.setProperty("voice", voice_for(language, voice_id, usual_id, engine.getProperty("voices")))
        self._idle = threading.Event()
        self._idle.set()
        engine.connect("started-utterance", lambda **_: self._idle.clear())
        engine.connect("finished-utterance", lambda **_: self._idle.set())

    def voices(self) -> list[tuple[str, str]]:
        suitable = _speaking(self._language, self._engine.getProperty("voices"))
        return [(str(voice.id), str(voice.name)) for voice in suitable]

    def sound_file(self, text: str) -> bytes:
        if self._is_espeak:
            text = re.sub(r"\bSpit\b", _ESPEAK_SPIT.get(self._language, "Spit"), text)
        with tempfile.TemporaryDirectory(prefix="spit-referee-") as folder:
            path = Path(folder) / ("phrase.aiff" if sys.platform == "darwin" else "phrase.wav")
            # A used engine is left idle, and would then end its loop before starting it. Busy, it acts as a new one.
            self._engine.proxy.setBusy(True)
            self._engine.save_to_file(text, str(path))
            self._engine.runAndWait()
            self._idle.wait()  # eSpeak is still writing when runAndWait returns
            return path.read_bytes()


class PiperSynthesizer:
    def __init__(self, model: str) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice, SynthesisConfig

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are watching the table
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        self._voice = PiperVoice(onnxruntime.InferenceSession(model, options), config)
        self._steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)  # a call sounds the same in every game

    def voices(self) -> list[tuple[str, str]]:
        return []

    def sound_file(self, text: str) -> bytes:
        file = io.BytesIO()
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 2, self._voice.config.sample_rate, 0, "NONE", ""))  # a name may have nothing to say
            self._voice.synthesize_wav(text, sound, self._steady, set_wav_format=False)
        return file.getvalue()


def serve(voice_id: str, language: str, piper_model: str = "") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle; this ends with its input
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # pyttsx3 prints
    synthesizer = PiperSynthesizer(piper_model) if piper_model else Synthesizer(voice_id, language)
    for line in sys.stdin:
        text = json.loads(line)
        reply: Any = synthesizer.voices() if text is None else base64.b64encode(synthesizer.sound_file(text)).decode()
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
