"""Zoom's saved chat, and the chat of a cloud recording."""

import re
from collections.abc import Iterator
from itertools import pairwise

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.readers.boilerplate import preamble
from gistline.readers.entries import entries
from gistline.readers.messages import Message, build_dialogue
from gistline.readers.source import Source
from gistline.readers.times import pattern, read_times

_TO_BY_FROM = {
    "from": "to",
    "von": "an",
    "de": "à|a|para",
    "da": "a",
    "van": "aan|naar",
    "od": "do",
    "från": "till",
    "от": "для|кому|до",
    "開始": "に|終了",
    "从": "到|对",
    "来自": "到|对",
}
_EVERYONE = (
    "everyone(?: in (?:the )?meeting)?|all|(?:all )?panelists and attendees|alle|tout le monde"
    "|tous|todos|tutti|iedereen|wszyscy|wszystkich|alla|все[хм]?|全員|所有人"
)
_TIME = r"(?P<stamp>(?:\d{4}-\d\d-\d\d )?\d\d?:\d\d:\d\d(?: [AP]M)?)"
_PARTIES = r"(?:[^:：(]|\([^()]{0,60}\)){1,200}+"
_HEADER = re.compile(
    rf"{_TIME}(?:\s++(?P<from>(?i:{'|'.join(_TO_BY_FROM)})) ++(?P<parties>{_PARTIES})[:：]"
    r"|\t(?P<sender>[^\t]{1,100}):(?:\t|$))(?P<text>.*)"
)
_ANY_LANGUAGE = re.compile(rf"{_TIME}\s++\S+ \S.* \S+ \S.*[:：]")
_QUOTED = r'["“„«].{0,200}["”“»]'
_REACTION = re.compile(
    rf"(?:Reacted to|Se ha reaccionado a|Reaccionó a|A réagi à|Reagiu a|Ha reagito a|Hat auf) {_QUOTED} ?"
    rf"(?:with|con|avec|com|mit) \S+(?: reagiert)?|Removed a \S+ reaction from {_QUOTED}",
    re.DOTALL,
)
_REPLY = re.compile(
    r"(?:Replying to|Antwort(?:en)? auf|Respondiendo a|Répondre à|En réponse à|Respondendo a) "
    r'["“„«].{0,200}?["”“»]:?(?:\n|$)',
    re.DOTALL,
)


def matches(source: Source) -> bool:
    for line, below in pairwise([*source.opening[:12], ""]):
        header = _HEADER.match(line)
        # `De Vries: hello` has the shape too, but not the recipient or the space before the colon.
        if header and (header["sender"] or header["parties"].endswith(" ") or _parties(header)[1] is not None):
            return True
        if below.startswith("\t") and _ANY_LANGUAGE.fullmatch(line):
            return True
    return False


def _parties(header: re.Match[str]) -> tuple[str, bool | None]:
    """The sender, and whether the message went to fewer than everyone. None if no recipient is named."""
    if header["sender"]:
        return header["sender"], None
    to = _TO_BY_FROM.get(header["from"].lower(), "to")
    parties = " ".join(header["parties"].split())
    if public := pattern(f"(?i)(.+) (?:{to}) (?:{_EVERYONE})").fullmatch(parties):
        return public[1], False
    if private := pattern(f"(?i)(.+?) (?:{to}) .+").fullmatch(parties):
        return private[1], True
    return parties, None


def read(source: Source) -> Iterator[Dialogue]:
    above: list[str] = []
    found = list(entries(source.lines, _HEADER.match, above))
    if not found:
        raise InputError(
            "it looks like a Zoom chat in a language whose direct messages cannot be told apart. "
            "Remove those and pass --input-format plain, or save the chat with Zoom set to English."
        )
    clock = True if found[0][0]["from"] else None  # a recording's chat counts from its start
    times = read_times([header["stamp"] for header, _ in found], clock=clock)
    messages = list(preamble(above))
    for (header, below), when in zip(found, times, strict=True):
        text = "\n".join(line.strip() for line in [header["text"], *below]).strip()
        if reply := _REPLY.match(text):
            text = text[reply.end() :]
        if not _REACTION.fullmatch(text):
            sender, private = _parties(header)
            messages.append(Message(sender, text, when, bool(private)))
    yield build_dialogue(messages, source.id)
