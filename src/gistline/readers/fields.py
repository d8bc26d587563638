"""Where a producer's JSON keeps each part of a message. The readers of JSON are mostly tables of these."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

from gistline.errors import InputError
from gistline.readers.messages import Message
from gistline.readers.times import read_times

Record = Mapping[str, Any]

_TRUE = {"true", "yes", "y", "t", "x", "1", "wahr", "vrai", "verdadero", "ja", "oui", "sí"}


def dig(value: object, paths: str) -> Any:
    """The first value that is there, of paths such as `author.name|alternatives.0.content`."""
    for path in _parsed(paths):
        found = value
        for key in path:
            if isinstance(found, dict):
                found = found.get(key)
            else:
                found = found[0] if key == "0" and isinstance(found, list) and found else None
        if found is not None and found != "":
            return found
    return None


@lru_cache(maxsize=256)
def _parsed(paths: str) -> list[list[str]]:
    return [path.split(".") for path in paths.split("|") if path]


def has(value: object, path: str, *keys: str) -> bool:
    """Whether the object at `path` has all these keys."""
    found = dig(value, path) if path else value
    return isinstance(found, dict) and all(key in found for key in keys)


def objects(value: object, paths: str = "") -> list[Record]:
    """The list of objects at `paths`. It is empty if nothing is there."""
    found = dig(value, paths) if paths else value
    if found is None:
        return []
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        raise InputError(f"'{paths or 'the top level'}' should be a list of objects. Export it again.")
    return found


def as_text(value: object) -> str:
    """A cell or field as a person would read it: 412 and not 412.0, and the text of a list of parts."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if math.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, list):
        return "\n".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return as_text(dig(value, "text|parts|value|content"))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def keyword(value: object) -> str:
    """A name or a fixed word, in a form that ignores letter case, width, spaces and punctuation."""
    return _keyword(as_text(value)[:100])


@lru_cache(maxsize=4096)
def _keyword(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def is_true(value: object) -> bool:
    return keyword(value) in _TRUE


@dataclass(frozen=True)
class Fields:
    """Paths for `dig`, and the rules for what is kept."""

    text: str
    speaker: str = ""
    when: str = ""
    per_second: int = 1  # units of an offset
    role: str = ""
    keep: Callable[[Record], bool] = lambda _: True
    private: Callable[[Record], bool] = lambda record: is_true(dig(record, "private|internal"))
    render: Callable[[Any], str] = as_text

    def messages(self, records: Iterable[Record], date_order: str | None = None) -> list[Message]:
        kept = list(filter(self.keep, records))
        times = read_times([dig(record, self.when) for record in kept], date_order, per_second=self.per_second)
        return [
            Message(
                as_text(dig(record, self.speaker)),
                self.render(dig(record, self.text)),
                when,
                self.private(record),
                as_text(dig(record, self.role)),
            )
            for record, when in zip(kept, times, strict=True)
        ]


def in_time_order(messages: Sequence[Message]) -> list[Message]:
    """Sort by offset. A message without one stays behind the one before it."""
    last = 0.0
    starts = [last := message.when if isinstance(message.when, float) else last for message in messages]
    return [messages[index] for index in sorted(range(len(messages)), key=starts.__getitem__)]


def runs_of_words(words: Sequence[Message]) -> Iterator[Message]:
    """Join the words that one speaker says in a row."""
    for _, group in groupby(in_time_order(words), key=lambda word: word.speaker):
        run = list(group)
        yield run[0]._replace(text=" ".join(word.text.strip() for word in run))
