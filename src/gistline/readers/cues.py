"""WebVTT, SRT and SBV. The subtitle libraries lose the speakers, which each producer puts somewhere else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.readers import boilerplate
from gistline.readers.entries import entries
from gistline.readers.labels import open_with_names, split_label, split_speakers
from gistline.readers.markup import unescape
from gistline.readers.messages import Message, build_dialogue, visible
from gistline.readers.source import Source
from gistline.readers.times import OFFSET, offset

_TIMING = re.compile(
    rf"\s*+(?P<start>{OFFSET})(?:(?P<arrow> *(?:--|[-–—])> *){OFFSET}(?:\s+\w+:\S+)*|,\d+:\d\d:\d\d\.\d+)\s*"
)
_UNPADDED = re.compile(r"\d+:(?:\d:\d+|\d+:\d)\.")
_WEBEX_ID = re.compile(r'\d+ "(?P<name>.*)" \(\d+\)')
_CUE_ID = re.compile(rf"\d+|[\da-f-]{{36}}\S*|{_WEBEX_ID.pattern}")
_NOT_SPOKEN = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?(?:\s([^<>]*))?>")
_TAG = re.compile(r"</?(?:[biuvc]|ruby|rt|lang|font)\b[^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_MEET_NAME = re.compile(r"(?:^|\n-\n\s*)\((.{0,80})\)\n")
_DASH = re.compile(r"^(?:-|>>) ?(?=[^\s:][^:]{0,40}: )")


class _Cue(NamedTuple):
    id: str
    start: str
    lines: list[str]


def matches(source: Source) -> bool:
    opening = source.opening
    if opening and opening[0].startswith("WEBVTT"):
        return True
    first = next((index for index, line in enumerate(opening[:10]) if _TIMING.fullmatch(line)), None)
    return first is not None and sum(map(bool, split_speakers(opening[:first]))) < 2


def read(source: Source) -> Iterator[Dialogue]:
    lines = [line.strip() for line in visible(source.text).split("\n")]
    timing = next(filter(None, map(_TIMING.fullmatch, lines)), None)
    if not timing:
        raise InputError("it has no cues. Check that the export finished, or try --input-format plain.")
    cues = _cues(lines)
    # Older Teams files drop leading zeros everywhere, so `0:0:4.90` is 4 seconds and 90 milliseconds.
    unpadded = any(_UNPADDED.match(cue.start) for cue in cues)
    pieces = [(piece, _start(cue.start, unpadded)) for cue, voices in _voices(cues, unpadded) for piece in voices]
    named = any(speaker is not None for (speaker, _), _ in pieces)
    splits = split_speakers([] if named else [text for (_, text), _ in pieces]) or [None] * len(pieces)
    messages = []
    for (piece, start), split in zip(pieces, splits, strict=True):
        speaker, text = split or piece
        # SBV is Meet's chat, where line breaks were typed. In captions they are only wrapping.
        messages.append(Message(speaker, " ".join(text.split()) if timing["arrow"] else text, start))
    yield build_dialogue(messages, source.id)


def _cues(lines: Sequence[str]) -> list[_Cue]:
    """Go by the timing lines, because editors and word processors add and lose blank lines."""
    above: list[str] = []
    found = list(entries(lines, _TIMING.fullmatch, above))
    first_id = next(filter(None, reversed(above)), "")
    numbered = bool(_CUE_ID.fullmatch(first_id))
    ids = [first_id, *(_take_id(below, numbered) for _, below in found[:-1])]
    cues = []
    for id, (timing, below) in zip(ids, found, strict=True):
        blocks = "\n".join(boilerplate.without_notices(below)).split("\n\n")
        said = [block for index, block in enumerate(blocks) if not (index and _NOT_SPOKEN.match(block.lstrip()))]
        spoken = [line for block in said for line in block.split("\n") if line]
        if broken := next((line for line in spoken if re.match(r"\d[\d:.,]*\S* *--> *\d", line)), None):
            raise InputError(f"{broken[:40]!r} is not a cue's timing. Write it as 00:01:02.000 --> 00:01:05.000.")
        cues.append(_Cue(id, timing["start"], spoken))
    return cues


def _take_id(lines: list[str], numbered: bool) -> str:
    """Remove the next cue's identifier from the end of the lines above its timing."""
    if len(lines) > 2 and lines[-1] and not lines[-2] and any(lines[:-2]):
        return lines.pop()
    while lines and not lines[-1]:
        lines.pop()
    return lines.pop() if numbered and len(lines) > 1 and _CUE_ID.fullmatch(lines[-1]) else ""


def _start(stamp: str, unpadded: bool) -> float:
    whole, _, milliseconds = stamp.partition(".")
    return offset(whole) + int(milliseconds or 0) / 1000 if unpadded else offset(stamp)


def _voices(cues: Sequence[_Cue], unpadded: bool) -> Iterator[tuple[_Cue, list[tuple[str | None, str]]]]:
    """Each cue's speakers and what they say. The speaker is None if it may still be in the text."""
    texts = ["\n".join(cue.lines) for cue in cues]
    meet = sum(1 for text in texts if _MEET_NAME.match(text)) * 2 > len(cues)
    tagged = any(map(_VOICE.search, texts))
    # Teams' older Word files put the name on the cue's first line.
    name_above = not (meet or tagged) and open_with_names([cue.lines for cue in cues], expected=unpadded)
    openers = {_label(text) for text in texts} - {None}
    for cue, text in zip(cues, texts, strict=True):
        voices: list[tuple[str | None, str]]
        if webex := _WEBEX_ID.fullmatch(cue.id):
            voices = [(webex["name"], text)]
        elif name_above and len(cue.lines) > 1:
            voices = [(cue.lines[0], "\n".join(cue.lines[1:]))]
        elif meet or tagged:
            unnamed, *parts = (_MEET_NAME if meet else _VOICE).split(text)
            voices = [("", unnamed), *zip((name or "" for name in parts[::2]), parts[1::2], strict=True)]
        elif len(cue.lines) > 1 and all(_DASH.match(line) or _label(line) in openers for line in cue.lines):
            voices = [(None, _DASH.sub("", line)) for line in cue.lines]
        else:
            voices = [(None, _DASH.sub("", text))]
        yield cue, [(name and unescape(name), unescape(_TAG.sub("", said))) for name, said in voices]


def _label(line: str) -> str | None:
    return split[0] if (split := split_label(line)) else None
