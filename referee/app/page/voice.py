"""The page for the calls' language, a family's own words, and recordings of their voices."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from referee.app.live import LiveGame
from referee.app.page import STATIC
from referee.app.page.players import past_players
from referee.app.page.server import posted
from referee.app.settings import load_settings, save_settings
from referee.app.voice import Speech, clips, list_voices, piper_voice, recordings
from referee.app.voice.speech import HOW_TO_ADD_A_VOICE
from referee.common.errors import RefereeError
from referee.common.storage import locked
from referee.games.events import phrasebook
from referee.games.events.calls import CARD_KEYS, Call, spoken_name
from referee.games.events.phrasebook import LANGUAGES, Phrasebook, blanks_in, built_in, language_named, load_phrasebook
from referee.games.history.past import load_history

_LARGEST_RECORDING_BYTES = 5_000_000
_EXAMPLES = {"number": 12, "profile": "kitchen"}
"""Blanks that can be anything, so that a phrase with one cannot be recorded."""


class InLanguage(BaseModel):
    """Each request names its language, as another tab may have changed it."""

    language: Annotated[str, AfterValidator(language_named)]


class Rewording(InLanguage):
    key: str
    wording: str


class Phrase(InLanguage):
    phrase: Annotated[str, Field(min_length=1, max_length=2000)]


class Saying(InLanguage):
    phrases: Annotated[list[str], Field(min_length=1)]


class Resetting(InLanguage):
    recordings_too: bool


class VoicePage:
    def __init__(self, game: Callable[[], LiveGame | None]) -> None:
        """A game that is going on takes up each change at once."""
        self._game = game
        self._fetched = 0.0
        """How much of the natural voice has come."""

    def routes(self) -> list[Route]:
        """No path has a second part, so that the page's relative addresses work."""
        return [
            Route("/words", lambda _: FileResponse(STATIC / "voice.html")),
            Route("/words.json", lambda _: JSONResponse(self._state(self._language()))),
            Route("/words.wav", self._sound, methods=["POST"]),
            Route("/words-recording", self._record, methods=["PUT"]),
            posted("/words-voices", _voices),
            posted("/words-natural", self._get_natural_voice),
            Route("/words-natural.json", lambda _: JSONResponse({"done": self._fetched})),
            posted("/words-language", self._choose_language),
            posted("/words-reword", self._reword),
            posted("/words-delete", self._delete),
            posted("/words-reset", self._reset),
        ]

    def _language(self) -> str:
        return game.status().setup.words.language if (game := self._game()) else load_settings().language

    def _state(self, language: str) -> dict[str, Any]:
        words, trouble = _words_or_trouble(language)
        given = game.status().setup.names if (game := self._game()) else load_settings().names
        names = [spoken_name(name, words) for name in given.values()]
        pairs = (past.names for past in reversed(load_history().games))
        usual, recorded = built_in(language).wordings, recordings.load(language)

        def offered(phrases: list[str]) -> list[dict[str, Any]]:
            return [{"text": each, "is_recorded": recordings.name_for(each) in recorded} for each in phrases]

        def row(key: str) -> dict[str, Any]:
            return {
                "key": key,
                "english": phrasebook.ENGLISH.wordings[key],
                "usual": usual[key],
                "wording": words.wordings[key],
                "example": words.phrases(key, name=names[0], card=words.wordings["nine"], **_EXAMPLES),
                "phrases": offered(_to_record(key, words, names)),
            }

        return {
            "language": language,
            "languages": list(LANGUAGES.items()),
            "trouble": trouble,
            "offers_natural": language == "en" and not piper_voice.is_installed(),
            "names": offered(list(dict.fromkeys([*names, *past_players(pairs)]))),
            "longest_s": recordings.LONGEST_S,
            "sections": [(heading, list(map(row, keys))) for heading, keys in phrasebook.sections("en").items()],
        }

    def _changed(self, language: str) -> dict[str, Any]:
        if game := self._game():
            words, _ = _words_or_trouble(language)
            game.configure(replace(game.status().setup, words=words)).result()
        return self._state(language)

    def _choose_language(self, choice: InLanguage) -> dict[str, Any]:
        save_settings(replace(load_settings(), language=choice.language))
        return self._changed(choice.language)

    def _get_natural_voice(self, asked: InLanguage) -> dict[str, Any]:
        piper_voice.download(lambda done: setattr(self, "_fetched", done))
        with Speech(piper_voice.ID) as speech:
            speech.check()
        save_settings(replace(load_settings(), voice=piper_voice.ID))
        if game := self._game():
            game.configure(replace(game.status().setup, voice=piper_voice.ID)).result()
        return self._state(asked.language)

    def _reword(self, change: Rewording) -> dict[str, Any]:
        with locked("wording"):
            own = phrasebook.own_wordings(change.language)
            phrasebook.save_wordings(change.language, own | {change.key: change.wording})
        return self._edited(change.language)

    def _delete(self, doomed: Phrase) -> dict[str, Any]:
        recordings.delete(doomed.language, recordings.name_for(doomed.phrase))
        return self._edited(doomed.language)

    def _reset(self, choice: Resetting) -> dict[str, Any]:
        phrasebook.save_wordings(choice.language, {})
        for name in recordings.load(choice.language) if choice.recordings_too else ():
            recordings.delete(choice.language, name)
        return self._edited(choice.language)

    def _edited(self, language: str) -> dict[str, Any]:
        return self._changed(language) if language == self._language() else self._state(language)

    async def _record(self, request: Request) -> Response:
        wanted = Phrase.model_validate(dict(request.query_params))
        sound_file = bytearray()
        async for part in request.stream():
            sound_file += part
            if len(sound_file) > _LARGEST_RECORDING_BYTES:
                raise RefereeError("That recording is too large. Record it again.")
        await run_in_threadpool(recordings.save, wanted.language, wanted.phrase, bytes(sound_file))
        return JSONResponse(await run_in_threadpool(self._edited, wanted.language))

    async def _sound(self, request: Request) -> Response:
        saying = Saying.model_validate_json(await request.body())
        return Response(await run_in_threadpool(self._render, saying), media_type="audio/wav")

    def _render(self, saying: Saying) -> bytes:
        voice = game.status().setup.voice if (game := self._game()) else load_settings().voice
        with Speech(voice, saying.language) as speech:
            return clips.encode(speech.render(Call(tuple(saying.phrases))))


def _voices(asked: InLanguage) -> Mapping[str, str]:
    """Apart from the rest, as the speech engine can take seconds to start."""
    if list_voices(asked.language):
        return {}
    return {"error": f"This computer has no voice for {LANGUAGES[asked.language]}. {HOW_TO_ADD_A_VOICE}"}


def _words_or_trouble(language: str) -> tuple[Phrasebook, str | None]:
    try:
        return load_phrasebook(language), None
    except RefereeError as error:
        return built_in(language), f"{error} Mend the file, or go back to the usual words."


def _to_record(key: str, words: Phrasebook, names: list[str]) -> list[str]:
    """Every phrase that the call can have with these players, their names last."""
    if key in CARD_KEYS or key.startswith("player_") or _EXAMPLES.keys() & blanks_in(words.wordings[key]):
        return []
    cards = [words.wordings[card] for card in (*CARD_KEYS[1:], CARD_KEYS[0])]
    each = (phrase for card in cards for name in names for phrase in words.phrases(key, name=name, card=card))
    once = {recordings.name_for(phrase): phrase for phrase in each}
    last = {recordings.name_for(name) for name in names}
    return [once[file] for file in sorted(once, key=last.__contains__)]
