"""Recordings, transcribed locally."""

DEFAULT_MODEL = "openai/whisper-small"
