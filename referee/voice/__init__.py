"""Says the calls aloud: phrases are rendered to clips in a child process, and played from memory."""

from referee.voice.clips import SAMPLE_RATE, Samples
from referee.voice.speaker import Speaker
from referee.voice.speech import Speech, VoiceInfo, list_voices
from referee.voice.voice import Voice

__all__ = ["SAMPLE_RATE", "Samples", "Speaker", "Speech", "Voice", "VoiceInfo", "list_voices"]
