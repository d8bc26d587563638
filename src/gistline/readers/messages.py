"""From what a reader found to a Dialogue: the cleaning and the clock arithmetic that every format shares."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, time
from typing import NamedTuple

from gistline.dialogue import Dialogue, Turn

When = float | time | datetime | None  # an offset in seconds, a time of day, or a date and time

DAY = 86_400
# Terminal colours, control characters and direction marks
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell half an emoji, which cannot be printed


class Message(NamedTuple):
    speaker: str | None
    text: str
    when: When = None
    private: bool = False
    role: str | None = None
    sent: datetime | None = None  # for a file that gives a date beside the offset


def visible(text: str) -> str:
    """Remove what does not show, and give one spelling to what looks the same."""
    if not text.isprintable():
        text = _LONE_SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text))
        text = text.replace("\xa0", " ").replace("\u202f", " ")
    return unicodedata.normalize("NFC", text)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def build_dialogue(messages: Iterable[Message], id: str) -> Dialogue:
    turns = []
    roles: dict[str, str] = {}
    names: dict[str | None, str | None] = {None: None}  # also makes a long chat share its few name strings
    clock = _Clock()
    for speaker, text, when, private, role, sent in messages:
        if not (text := unix_lines(visible(text)).strip()):
            continue
        if speaker not in names:
            names[speaker] = " ".join(visible(speaker or "").split()) or None
        name = names[speaker]
        if name and role:
            roles.setdefault(name, visible(role))
        sent = when if isinstance(when, datetime) else sent
        turns.append(Turn(name, text, clock.start(when), private, sent))
    return Dialogue(tuple(turns), visible(id), roles)


class _Clock:
    """Counts seconds from the first clock time that it is shown."""

    def __init__(self) -> None:
        self.first_date: datetime | None = None
        self.first_time: float | None = None
        self.last_time = 0.0

    def start(self, when: When) -> float | None:
        if isinstance(when, datetime):
            first = self.first_date = self.first_date or when
            if (first.tzinfo is None) != (when.tzinfo is None):
                first, when = (at if at.tzinfo else at.replace(tzinfo=UTC) for at in (first, when))
            return round((when - first).total_seconds(), 3)
        if isinstance(when, time):
            seconds = when.hour * 3600 + when.minute * 60 + when.second + when.microsecond / 1e6
            if self.first_time is None:
                self.first_time = seconds
            elif seconds < self.last_time - DAY / 2:  # past midnight
                self.first_time -= DAY
            self.last_time = seconds
            return round(seconds - self.first_time, 3)
        return None if when is None else round(when, 3)
