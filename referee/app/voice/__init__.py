"""Says the calls aloud: phrases are rendered to clips in a child process, and played from memory."""

from referee.app.voice.clips import SAMPLE_RATE, Samples
from referee.app.voice.speaker import Speaker
from referee.app.voice.speech import Speech, VoiceInfo, list_voices
from referee.app.voice.voice import Voice

__all__ = ["SAMPLE_RATE", "Samples", "Speaker", "Speech", "Voice", "VoiceInfo", "list_voices"]
