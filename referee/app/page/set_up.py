"""The page's set-up form: what it offers, and acting on what is chosen."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from referee.app.live import LiveGame
from referee.app.page.players import Players, as_typed, players_json
from referee.app.page.recording import Recorder
from referee.app.page.rules import rules_ticked
from referee.app.settings import load_settings, save_settings
from referee.app.voice import list_voices
from referee.common.errors import RefereeError
from referee.games.events.switches import CALL_KINDS, kinds_named
from referee.learning.decks.store import list_decks
from referee.rules import HOUSE_RULES, Rules
from referee.sources import list_cameras

_SOUND_CHECK_S = 1.0
"""Long enough for the voice to find that it has no speaker."""


class Choices(Players):
    """An empty camera is the source in use. An empty deck or voice is the default."""

    camera: str
    deck: str
    voice: str
    rules: list[str]
    calls_off: list[str]
    record: bool


class RuleChoice(BaseModel):
    rules: list[str]


class NoticedRule(BaseModel):
    rule: str


class VoiceTrial(BaseModel):
    voice: str
    test: bool = False


class SetUp:
    def __init__(self, game: LiveGame, recorder: Recorder, is_demo: bool) -> None:
        """The demo has its own film, deck and rules, and nothing chosen in it is remembered."""
        self._game, self._recorder, self._is_demo = game, recorder, is_demo
        self._list_voices = cache(list_voices)

    def offer(self, request: Request) -> Response:
        status = self._game.status()
        setup = status.setup
        chosen = Choices(
            names=as_typed(setup.names),
            camera="",
            deck=(setup.deck or "").lower(),
            voice=setup.voice if setup.voice in self._voices and setup.voice else "",
            rules=list(setup.rules_in_force.names),
            calls_off=list(setup.calls_off),
            record=self._recorder.on,
        )
        others = [(number, name) for number, name in self._cameras().items() if number != setup.source]
        return JSONResponse(
            {
                "chosen": chosen.model_dump(),
                "camera": [("", status.source_name), *others],
                "deck": [("", "Whichever is on the table"), *((name, name) for name in self._decks())],
                "voice": [("", "The system's voice"), *self._voices.items()],
                "rules": [(name, rule.summary) for name, rule in HOUSE_RULES.items()],
                "calls": list(CALL_KINDS.items()),
                "is_demo": self._is_demo,
            }
        )

    def choose(self, choices: Choices) -> None:
        setup, cameras = self._game.status().setup, self._cameras()
        # Only a listed camera: a request must not make the referee open a file or a URL.
        if choices.camera and choices.camera not in cameras:
            raise RefereeError("That camera is no longer plugged in.")
        setup = replace(
            setup.with_rules(rules_ticked(choices.rules)),
            source=choices.camera or setup.source,
            area=None if choices.camera else setup.area,  # a profile belongs to one camera
            names=choices.checked(),
            calls_off=kinds_named(choices.calls_off),
            deck=choices.deck or None,
            voice=self._voice(choices.voice),
        )
        self._game.configure(setup).result()
        self._recorder.on = choices.record
        camera = name_to_remember(setup.source, cameras)
        self._remember(
            **{"camera": camera} if camera else {},
            names=setup.names,
            rules=setup.rules_in_force,
            deck=setup.deck,
            voice=setup.voice,
            record=choices.record,
            calls_off=setup.calls_off,
        )

    def offer_players(self, request: Request) -> Response:
        return JSONResponse(players_json(self._game.status().setup.names))

    def choose_players(self, players: Players) -> None:
        names = players.checked()
        self._game.configure(replace(self._game.status().setup, names=names)).result()
        self._remember(names=names)

    def start_next_game(self, players: Players) -> None:
        """The rows may have been dealt again already, which starts it too."""
        players.checked()
        if self._game.status().game.phase == "over":
            self._game.new_game().result()
        self.choose_players(players)

    def choose_rules(self, choice: RuleChoice) -> None:
        setup = self._game.status().setup
        rules = Rules.named((*choice.rules, *setup.kept_rules))
        self._game.configure(setup.with_rules(rules)).result()
        self._remember(rules=rules)

    def keep_rule(self, noticed: NoticedRule) -> None:
        self._game.keep_rule(noticed.rule).result()
        if not self._is_demo:
            self._remember(rules=Rules.named((*load_settings().rules.names, noticed.rule)))

    def try_voice(self, trial: VoiceTrial) -> None:
        self._game.configure(replace(self._game.status().setup, voice=self._voice(trial.voice))).result()
        if not trial.test:
            return
        self._game.caller.test_sound()
        time.sleep(_SOUND_CHECK_S)
        if trouble := self._game.status().sound_trouble:
            raise RefereeError(trouble)

    def _remember(self, **choices: Any) -> None:
        if not self._is_demo:
            save_settings(replace(load_settings(), **choices))

    @property
    def _voices(self) -> dict[str, str]:
        with suppress(RefereeError):  # the sound test says how to fix it
            return {voice.id: voice.name for voice in self._list_voices(self._game.status().setup.words.language)}
        return {}

    def _voice(self, voice_id: str) -> str | None:
        if voice_id and voice_id not in self._voices:
            raise RefereeError("That voice is not installed.")
        return voice_id or None

    def _cameras(self) -> dict[str, str]:
        return {} if self._is_demo else {str(camera.index): camera.name for camera in list_cameras()}

    def _decks(self) -> list[str]:
        return [] if self._is_demo else list_decks()


def name_to_remember(source: str, cameras: dict[str, str]) -> str | None:
    """Numbers change as cameras are plugged in, so only twins are remembered by number."""
    name = cameras.get(source)
    return source if list(cameras.values()).count(name or "") > 1 else name
