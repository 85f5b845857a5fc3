"""Whether the calls are understood: openai/whisper-small hears each one alone, told only its language.

It needs the `speech-benchmark` extra and eSpeak NG, and downloads the model (1 GB) the first time.
The natural voice is measured too, once `get-voice` has fetched it.
"""

import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from referee.app.voice import SAMPLE_RATE, Samples, Speech, piper_voice
from referee.app.voice.clips import silence
from referee.games.events.calls import CARD_KEYS, Call, call_for, score_call, spoken_name
from referee.games.events.event import Event
from referee.games.events.phrasebook import LANGUAGES, built_in
from referee.rules import Card, Player

MODEL = "openai/whisper-small"
NAMES = (
    *("Charlie", "Sophie", "James", "Bella", "Thomas", "Lucas", "Anna", "David", "Maya", "Oscar", "Nina", "Peter"),
    *("Hannah", "Felix", "Julia", "Victor", "Laura", "Simon", "Carlos", "Wendy", "Robin", "Tina", "Yusuf", "Gemma"),
    *("Michael", "Player B"),
)
"""But for the default name, none of these was used in choosing the voices, the pace or the words."""

_MODEL_RATE = 16_000
_VERDICTS = {
    "take_back": ("take back", "reprends", "zurück", "retira"),
    "too_late": ("too late", "trop tard", "zu spät", "tarde"),
    "color": ("wrong colour", "mauvaise couleur", "falsche Farbe", "color no vale"),
    "play_on": ("play on", "continuez", "weiterspielen", "sigue"),
    "foul": ("foul", "faute", "Foul", "falta"),
    "two_hands": ("one hand only", "seule main", "eine Hand", "una mano"),
    "two_cards": ("one card at a time", "carte à la fois", "eine Karte", "carta cada vez"),
    "early_spit": ("too soon to spit", "trop tôt", "zu früh", "pronto"),
    "took_back_legal": ("stays on the pile", "reste sur le tas", "bleibt liegen", "se queda"),
    "ready": ("ready", "prêts", "Achtung", "listos"),
    "spit": ("spit", "spit", "los", "spit"),
    "go": ("go", "partez", "los", "ya"),
    "wait": ("not start", "commencez pas", "nicht anfangen", "no se empieza"),
    "slap": ("slap", "tapez", "abklatschen", "montón"),
    "out": ("out", "fini", "fertig", "terminó"),
    "stuck": ("both stuck", "bloqué", "nichts geht mehr", "no hay jugadas"),
    "left": ("left", "gauche", "links", "izquierda"),
    "right": ("right", "droite", "rechts", "derecha"),
    "too_close": ("too close", "trop serré", "zu knapp", "demasiado justo"),
    "about": ("about", "environ", "ungefähr", "unas"),
    "wins": ("wins the game", "gagne la partie", "gewinnt das Spiel", "gana la partida"),
    "score": ("score", "score", "Spielstand", "marcador"),
    "move": ("there is a move", "un coup", "einen Zug", "una jugada"),
    "hidden": ("cannot see", "vois pas", "Reihe nicht", "no veo"),
}
"""The words that carry each verdict, in the order of LANGUAGES."""
_FOULS = ("two_hands", "two_cards", "early_spit", "took_back_legal")


@dataclass(frozen=True)
class Question:
    """A call, and what a listener must catch in it."""

    call: Call
    names: tuple[str, ...]
    ranks: tuple[str, ...]
    """And numbers."""
    verdicts: tuple[str, ...]


def questions(language: str) -> Iterator[Question]:
    """Every kind of call but the notices, and every rank."""
    words, names = built_in(language), cycle(NAMES)

    def question(call: Call | None, players: Iterable[str], ranks: Iterable[object], *verdicts: str) -> Question:
        assert call
        wanted = tuple(_VERDICTS[verdict][list(LANGUAGES).index(language)] for verdict in verdicts)
        return Question(call, tuple(spoken_name(name, words) for name in players), tuple(map(str, ranks)), wanted)

    def ask(event: Event, *verdicts: str) -> Question:
        named: tuple[Player, ...] = ("A", "B") if event.cards else (event.player,) if event.player else ()
        players = {player: next(names) for player in named}
        rank = _words_in(words.wordings[CARD_KEYS[event.card.rank]])[-1:] if event.card else []
        ranks = [*rank, *(event.cards or {}).values()]
        return question(call_for(event, players, words), players.values(), ranks, *verdicts)

    for rank in range(1, 14):
        why = {2: ["too_late"], 5: ["color"]}.get(rank % 6, [])
        yield ask(Event("illegal_play", 0, 0, "A", Card(rank, "S"), reason=(*why, "rank")[0]), "take_back", *why)
    for reason in _FOULS:
        yield ask(Event("foul", 0, 0, "A", reason=reason), "foul", reason)
    yield ask(Event("play_on", 0, 0), "play_on")
    yield ask(Event("stall", 0, 0), "ready", "spit")
    yield ask(Event("spit_again", 0, 0), "spit")
    yield ask(Event("deal", 0, 0, rules=["speed"]), "ready", "go")
    yield ask(Event("deal", 0, 0, held=True), "wait")
    yield ask(Event("deal_end", 0, 0, "A", reason="two_piles"), "slap", "out")
    yield ask(Event("deal_end", 0, 0, reason="two_piles"), "slap", "stuck")
    yield ask(Event("slap", 0, 0, "A", pile="left"), "left")
    yield ask(Event("slap", 0, 0, "B", pile="left"), "right")
    yield ask(Event("slap", 0, 0), "too_close")
    yield ask(Event("counts", 0, 0, cards={"A": 15, "B": 37}, estimated=True), "about")
    yield ask(Event("game_end", 0, 0, "A"), "wins")
    yield ask(Event("overlooked", 0, 0), "move")
    wins = {next(names): 3, next(names): 2}
    yield question(score_call(wins, words), wins, wins.values(), "score")
    yield ask(Event("hidden", 0, 0, "A"), "hidden")


def is_heard(wanted: str, transcript: str, language: str) -> bool:
    """By sound, so that "9" is "nine", "Hanna" is Hannah and "taper" is "tapez"."""

    def sounds(text: str) -> str:
        return f" {' '.join(_sound_of(word, language) for word in _words_in(text))} "

    return sounds(wanted) in sounds(transcript)


def _words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


@cache
def _sound_of(word: str, language: str) -> str:
    """Its phonemes, less their stress, their length and the marks round a foreign word."""
    phonemes = subprocess.check_output(["espeak-ng", "-q", "-x", "-v", language, word], text=True)
    return re.sub(r"\(\w+\)|[',:_|!-]", "", phonemes).strip()


def listener() -> Callable[[Samples, str], str]:
    """The model runs with 8-bit weights, which takes a third of the time."""
    import ctranslate2
    from transformers import WhisperProcessor

    processor = WhisperProcessor.from_pretrained(MODEL)
    with TemporaryDirectory() as folder:
        converted = ctranslate2.converters.TransformersConverter(MODEL).convert(f"{folder}/model", quantization="int8")
        model = ctranslate2.models.Whisper(converted, intra_threads=1)

    def transcribe(samples: Samples, language: str) -> str:
        sound = av.AudioFrame.from_ndarray(np.concatenate([silence(0.5), samples])[None], "s16", "mono")
        sound.sample_rate = SAMPLE_RATE
        resampler = av.AudioResampler("flt", "mono", _MODEL_RATE)
        wave = np.concatenate([part.to_ndarray()[0] for frame in (sound, None) for part in resampler.resample(frame)])
        features = processor(wave, sampling_rate=_MODEL_RATE, return_tensors="np").input_features
        view = ctranslate2.StorageView.from_array(np.ascontiguousarray(features))
        prompt = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        [result] = model.generate(view, [prompt], beam_size=1, max_length=100)
        return str(processor.decode(result.sequences_ids[0], clean_up_tokenization_spaces=False)).strip()

    return transcribe


def run(data: Path | None) -> None:
    transcribe = listener()
    for language in LANGUAGES:
        for voice_id in (None, piper_voice.ID) if piper_voice.speaks(language) else (None,):
            print(f"{LANGUAGES[language]}, in {voice_id or 'the default voice'}")
            examine(voice_id, language, transcribe)


def examine(voice_id: str | None, language: str, transcribe: Callable[[Samples, str], str]) -> None:
    marks: dict[str, list[bool]] = defaultdict(list)
    with Speech(voice_id, language) as speech:
        for question in questions(language):
            transcript, missed = transcribe(speech.render(question.call), language), []
            for kind in ("names", "ranks", "verdicts"):
                for wanted in getattr(question, kind):
                    marks[kind].append(is_heard(wanted, transcript, language))
                    missed += [] if marks[kind][-1] else [wanted]
            marks["whole calls"].append(not missed)
            print(f"{question.call.text} -> {transcript}" + (f"  MISSED {missed}" if missed else ""), flush=True)
    marks["names, ranks and verdicts"] = marks["names"] + marks["ranks"] + marks["verdicts"]
    for kind, each in marks.items():
        print(f"{kind}: {sum(each)} of {len(each)} ({sum(each) / len(each):.0%})")
