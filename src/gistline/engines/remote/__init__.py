"""The engine for a user's own LLM, on any server with OpenAI's chat completions API."""

from gistline.engines.remote.engine import RemoteEngine

__all__ = ["RemoteEngine"]
