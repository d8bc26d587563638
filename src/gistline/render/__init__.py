"""Output formats. A new one is a module and a row in `FORMATS`."""

from collections.abc import Callable

from gistline.render import markdown, saved, text
from gistline.summary import Summary

# Each takes a summary and whether to print the words of its evidence.
FORMATS: dict[str, Callable[[Summary, bool], str]] = {
    "text": text.render,
    "markdown": markdown.render,
    "json": lambda summary, _: saved.json_line(summary.to_dict()),
}
