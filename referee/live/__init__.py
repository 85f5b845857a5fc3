"""Refereeing in real time: frames from a source, through the engine, to the voice, the log and any listeners."""

from referee.live.game import LiveGame
from referee.live.listener import Listener
from referee.live.status import Setup, Status

__all__ = ["Listener", "LiveGame", "Setup", "Status"]
