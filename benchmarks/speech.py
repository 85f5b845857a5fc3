"""Whether the calls are understood: openai/whisper-small hears each one alone, with no hint of what it may be.

It needs the `speech-benchmark` extra, and downloads the model (1 GB) the first time.
The natural voice is measured too, once `get-voice` has fetched it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from referee.events.calls import Call, call_for
from referee.events.event import Event
from referee.rules import Card, Player
from referee.voice import SAMPLE_RATE, Samples, Speech, piper_voice
from referee.voice.clips import silence

MODEL = "openai/whisper-small"
NAMES = (
    *("Charlie", "Sophie", "James", "Bella", "Thomas", "Lucas", "Anna", "David", "Maya", "Oscar", "Nina", "Peter"),
    *("Hannah", "Felix", "Julia", "Victor", "Laura", "Simon", "Carlos", "Wendy", "Robin", "Tina", "Yusuf", "Gemma"),
    *("Michael", "Player B"),
)
"""But for the default name, none of these was used in choosing the voices, the pace or the words."""

_MODEL_RATE = 16_000
_PROMPT = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
_RANKS = ("ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king")
_FOULS = {
    "two_hands": "one hand only",
    "two_cards": "one card at a time",
    "early_spit": "too soon to spit",
    "took_back_legal": "stays on the pile",
}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLINGS = {"color": "colour", "fowl": "foul"} | {word: str(value) for value, word in enumerate(_NUMBERS, 1)}
"""Ways to write the very same sound."""


@dataclass(frozen=True)
class Question:
    """A call, and what a listener must catch in it."""

    call: Call
    names: tuple[str, ...]
    ranks: tuple[str, ...]
    """And card counts."""
    verdicts: tuple[str, ...]


def questions() -> Iterator[Question]:
    """Every kind of call, and every rank."""
    names = cycle(NAMES)

    def ask(event: Event, *verdicts: str) -> Question:
        named: tuple[Player, ...] = ("A", "B") if event.cards else (event.player,) if event.player else ()
        players = {player: next(names) for player in named}
        call = call_for(event, players)
        assert call
        ranks = (_RANKS[event.card.rank - 1],) if event.card else tuple(map(str, (event.cards or {}).values()))
        return Question(call, tuple(players.values()), ranks, verdicts)

    for rank in range(1, 14):
        reason, verdicts = {2: ("too_late", ["too late"]), 5: ("color", ["wrong colour"])}.get(rank % 6, ("rank", []))
        yield ask(
            Event("illegal_play", 0, 0, "A", Card(rank, "S"), Card(1, "C"), reason=reason), *verdicts, "take back"
        )
    for reason, words in _FOULS.items():
        yield ask(Event("foul", 0, 0, "A", reason=reason), "foul", words)
    yield ask(Event("stall", 0, 0), "ready", "spit")
    yield ask(Event("spit_again", 0, 0), "spit")
    yield ask(Event("deal", 0, 0, held=True), "wait", "not start")
    yield ask(Event("deal_end", 0, 0, "A", reason="two_piles"), "wins the deal", "slap")
    yield ask(Event("deal_end", 0, 0, reason="two_piles"), "both stuck", "slap")
    yield ask(Event("slap", 0, 0, "A", pile="left"), "first", "left")
    yield ask(Event("slap", 0, 0, "B", pile="left"), "first", "right")
    yield ask(Event("slap", 0, 0), "too close")
    yield ask(Event("counts", 0, 0, cards={"A": 15, "B": 37}))
    yield ask(Event("counts", 0, 0, cards={"A": 40, "B": 12}, estimated=True), "about")
    yield ask(Event("game_end", 0, 0, "A"), "wins the game")
    yield ask(Event("game_end", 0, 0), "draw")
    yield ask(Event("overlooked", 0, 0), "there is a move")
    yield ask(Event("hidden", 0, 0, "A"), "cannot see", "row")
    yield ask(Event("hidden", 0, 0), "cannot see", "pile")


def is_heard(wanted: str, transcript: str) -> bool:
    def words(text: str) -> str:
        return f" {' '.join(_SPELLINGS.get(word, word) for word in re.findall(r'[a-z0-9]+', text.lower()))} "

    return words(wanted) in words(transcript)


def listener() -> Callable[[Samples], str]:
    """The model runs with 8-bit weights, which takes a third of the time."""
    import ctranslate2
    from transformers import WhisperProcessor

    processor = WhisperProcessor.from_pretrained(MODEL)
    with TemporaryDirectory() as folder:
        converted = ctranslate2.converters.TransformersConverter(MODEL).convert(f"{folder}/model", quantization="int8")
        model = ctranslate2.models.Whisper(converted, intra_threads=1)

    def transcribe(samples: Samples) -> str:
        sound = av.AudioFrame.from_ndarray(np.concatenate([silence(0.5), samples])[None], "s16", "mono")
        sound.sample_rate = SAMPLE_RATE
        resampler = av.AudioResampler("flt", "mono", _MODEL_RATE)
        wave = np.concatenate([part.to_ndarray()[0] for frame in (sound, None) for part in resampler.resample(frame)])
        features = processor(wave, sampling_rate=_MODEL_RATE, return_tensors="np").input_features
        view = ctranslate2.StorageView.from_array(np.ascontiguousarray(features))
        [result] = model.generate(view, [_PROMPT], beam_size=1, max_length=100)
        return str(processor.decode(result.sequences_ids[0], clean_up_tokenization_spaces=False)).strip()

    return transcribe


def run(data: Path | None) -> None:
    transcribe = listener()
    for voice_id in (None, piper_voice.ID) if piper_voice.is_installed() else (None,):
        print(f"Voice: {voice_id or 'the default'}")
        examine(voice_id, transcribe)


def examine(voice_id: str | None, transcribe: Callable[[Samples], str]) -> None:
    marks: dict[str, list[bool]] = defaultdict(list)
    with Speech(voice_id) as speech:
        for question in questions():
            transcript, missed = transcribe(speech.render(question.call)), []
            for kind in ("names", "ranks", "verdicts"):
                for wanted in getattr(question, kind):
                    marks[kind].append(is_heard(wanted, transcript))
                    missed += [] if marks[kind][-1] else [wanted]
            marks["whole calls"].append(not missed)
            print(f"{question.call.text} -> {transcript}" + (f"  MISSED {missed}" if missed else ""), flush=True)
    marks["names, ranks and verdicts"] = marks["names"] + marks["ranks"] + marks["verdicts"]
    for kind, each in marks.items():
        print(f"{kind}: {sum(each)} of {len(each)} ({sum(each) / len(each):.0%})")
