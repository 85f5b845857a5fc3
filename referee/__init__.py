"""A camera referee for Spit. `docs/api.md` describes these names."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from referee.common.errors import RefereeError
    from referee.engine import Referee
    from referee.games.events.calls import call_for
    from referee.games.events.event import Event
    from referee.games.events.log import read_log
    from referee.games.events.phrasebook import load_phrasebook
    from referee.learning.decks.readers import load_reader
    from referee.rules import Card, Rules
    from referee.sources import Frame, open_video
    from referee.sources.photo import read_photo
    from referee.vision.finder import Detection, find_cards

# ONNX Runtime reports usage to its makers unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "Card",
    "Detection",
    "Event",
    "Frame",
    "Referee",
    "RefereeError",
    "Rules",
    "call_for",
    "find_cards",
    "load_phrasebook",
    "load_reader",
    "open_video",
    "read_log",
    "read_photo",
]

_MODULES = {
    "Card": "rules",
    "Detection": "vision.finder",
    "Event": "games.events.event",
    "Frame": "sources",
    "Referee": "engine",
    "RefereeError": "common.errors",
    "Rules": "rules",
    "call_for": "games.events.calls",
    "find_cards": "vision.finder",
    "load_phrasebook": "games.events.phrasebook",
    "load_reader": "learning.decks.readers",
    "open_video": "sources",
    "read_log": "games.events.log",
    "read_photo": "sources.photo",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that the command line starts without loading models or codecs."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
