"""Refereeing in real time: frames from a source, through the engine, to the voice, the log and any listeners."""

from referee.app.live.game import LiveGame
from referee.app.live.listener import Listener
from referee.app.live.status import Setup, Status

__all__ = ["Listener", "LiveGame", "Setup", "Status"]
