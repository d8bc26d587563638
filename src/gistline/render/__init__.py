"""Output formats. A new one is a module and a row in `FORMATS`."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import NamedTuple

from gistline.render.layout import Report

__all__ = ["FORMATS", "Report", "encoded", "render"]


class Format(NamedTuple):
    module: str  # imported on first use; its `write` takes reports, and whether to give the words of their evidence
    media_type: str
    suffixes: tuple[str, ...]


FORMATS = {
    "text": Format("text", "text/plain", (".txt",)),
    "markdown": Format("markdown", "text/markdown", (".md",)),
    "json": Format("saved", "application/json", (".json", ".jsonl")),
    "html": Format("html", "text/html", (".html", ".htm")),
    "docx": Format("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", (".docx",)),
}


def render(reports: Iterable[Report], format: str, evidence: bool = False) -> Iterator[bytes]:
    """The parts of one file that holds all the reports. No reports give no parts."""
    write: Callable[[Iterable[Report], bool], Iterable[str | bytes]]
    write = import_module(f"gistline.render.{FORMATS[format].module}").write
    return map(encoded, write(reports, evidence))


def encoded(part: str | bytes) -> bytes:
    return part.encode(errors="replace") if isinstance(part, str) else part
