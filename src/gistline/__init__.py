"""Summaries of conversations, each sentence tied to the turns behind it."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gistline.dialogue import Dialogue, Turn
from gistline.errors import GistlineError
from gistline.summary import Summary
from gistline.version import __version__

if TYPE_CHECKING:
    from gistline.readers import read
    from gistline.selection import Selection
    from gistline.summarizer import Summarizer, summarize

__all__ = [
    "Dialogue",
    "GistlineError",
    "Selection",
    "Summarizer",
    "Summary",
    "Turn",
    "__version__",
    "read",
    "summarize",
]

# ONNX Runtime reports its use to Microsoft, from its import on, unless this is set by then.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Loaded on first use, so that `gistline --help` does not wait for NumPy.
_LAZY = {"read": "readers", "Selection": "selection", "Summarizer": "summarizer", "summarize": "summarizer"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'gistline' has no attribute {name!r}")
    return getattr(import_module(f"gistline.{_LAZY[name]}"), name)
