"""Lines of `Name: text`, with or without times, and prose that names nobody.

Google Meet's transcripts are such lines, with a time marker now and then.
"""

import re
from collections.abc import Iterator, Sequence

from gistline.dialogue import Dialogue
from gistline.readers import boilerplate
from gistline.readers.labels import Split, open_with_names, split_speakers
from gistline.readers.messages import Message, build_dialogue
from gistline.readers.source import Source
from gistline.readers.times import OFFSET, STAMP, pattern, read_times

_HAS_TIME = re.compile(r"\d[:.]\d\d")
_RANGE = rf"(?P<stamp>{STAMP})(?: ?(?:-->|->|[-–]) ?{OFFSET})?"
# Each finds a line's time. Without it, and with `name` in front, the line is `Name: text` or bare text.
_STAMPED = (
    rf"\s*+(?P<name>)[\[(]{_RANGE}[\])]:?\s*(?:[-–] )?",
    rf"\s*+(?P<name>[^:]{{1,80}}?) ?[\[(]{_RANGE}[\])](?= ?[:：])",
    rf"\s*+(?P<name>[^:]{{1,80}}: )[\[(]{_RANGE}[\])]\s*",
    rf"\s*+(?P<name>){_RANGE}(?:\s+(?:[-–|]\s+)?)(?=\S)",
)
_MARKER = re.compile(r"\s*+[\[(]?(\d{1,3}:\d\d(:\d\d)?)[\])]?")
_MEET_CLOSING = re.compile(r"[^:]{4,60} \d\d:\d\d:\d\d(?:[^:]{0,30}👋| \w+\.?)?")


def read(source: Source) -> Iterator[Dialogue]:
    lines = boilerplate.without_details(source.lines)
    closing = _meet_closing(lines)
    meet = closing is not None
    lines = boilerplate.without_notices(boilerplate.after_transcript_heading(lines[:closing], produced=meet))
    stamps: list[str | None] = [None] * len(lines)
    splits = split_speakers(lines)
    opens = list(map(bool, splits))
    if meet or any(map(_HAS_TIME.search, lines)):
        if stamped := _stamped(lines, splits):
            lines, stamps, splits, opens = stamped
        else:
            lines, stamps = _marked(lines, meet)
    if not any(opens):
        opens = _paragraph_starts(lines)
        paragraphs = {index: list(filter(None, lines[index : index + 2])) for index in _indexes(opens)}
        if open_with_names(list(paragraphs.values())):
            for index, paragraph in paragraphs.items():
                splits[index] = (paragraph[0], "") if len(paragraph) > 1 else None
    starts = _indexes(opens)
    first = starts[0] if starts else len(lines)
    times = read_times(stamps, source.options.date_order, chronological=True)
    messages = [] if meet else list(boilerplate.preamble(lines[:first]))
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        speaker, text = splits[start] or (None, lines[start])
        said = "\n".join([text, *map(str.strip, lines[start + 1 : end])])
        messages.append(Message(speaker, said, times[start]))
    yield build_dialogue(messages, source.id)


def _indexes(flags: Sequence[bool]) -> list[int]:
    return [index for index, flag in enumerate(flags) if flag]


def _meet_closing(lines: Sequence[str]) -> int | None:
    """Where `Meeting ended after 00:11:42` is, in any language. Only a disclaimer may follow it."""
    last = [index for index in range(max(0, len(lines) - 8), len(lines)) if lines[index]][-2:]
    for index in last:
        if _MEET_CLOSING.fullmatch(lines[index]) and not any(split_speakers(lines[index:])):
            titled = len(boilerplate.after_transcript_heading(lines[:index], produced=True)) < index
            if titled or "👋" in lines[index] or "ended after" in lines[index]:
                return index
    return None


def _stamped(
    lines: Sequence[str], unstamped: Sequence[Split]
) -> tuple[list[str], list[str | None], list[Split], list[bool]] | None:
    """The lines without their times, the times, the speakers, and which lines open a turn."""
    timed = [line for line in lines if _HAS_TIME.search(line) and not _MARKER.fullmatch(line)][:200]
    layout = max(map(pattern, _STAMPED), key=lambda layout: sum(map(bool, map(layout.match, timed))))
    matches = [None if _MARKER.fullmatch(line) else layout.match(line) for line in lines]
    count = sum(map(bool, matches))
    if not count:
        return None
    bare = [match["name"] + line[match.end() :] if match else line for line, match in zip(lines, matches, strict=True)]
    splits = split_speakers([line if match else "" for line, match in zip(bare, matches, strict=True)])
    speakers = {split[0] for split in splits if split}
    others = [split[0] for split, match in zip(unstamped, matches, strict=True) if split and not match]
    if speakers and count >= len(others) and count >= 2 * sum(name in speakers for name in others):
        opens = list(map(bool, matches))  # turns carry times, so a line without one continues its turn
    elif speakers:  # only some turns have a time
        splits = [
            split or (None if match else other) for split, other, match in zip(splits, unstamped, matches, strict=True)
        ]
        opens = list(map(bool, splits))
    elif count > len(others) and (count * 2 >= sum(map(bool, lines)) or layout.pattern == _STAMPED[0]):
        opens = list(map(bool, matches))
    else:
        return None
    return (
        [short if opened else line for short, line, opened in zip(bare, lines, opens, strict=True)],
        [match["stamp"] if match and opened else None for match, opened in zip(matches, opens, strict=True)],
        splits,
        opens,
    )


def _marked(lines: Sequence[str], meet: bool) -> tuple[Sequence[str], list[str | None]]:
    """The lines without the time markers that stand alone, and for each line the last marker above it."""
    markers = list(map(_MARKER.fullmatch, lines))
    found = [marker for marker in markers if marker]
    # A lone `10:30` is more likely something that was typed.
    if not (meet or (found and all(marker[2] for marker in found)) or len(found) * 4 >= sum(map(bool, lines)) > 4):
        return lines, [None] * len(lines)
    stamp = "00:00:00" if meet or found[0][1].startswith("0") else None
    stamps = [stamp := marker[1] if marker else stamp for marker in markers]
    return ["" if marker else line for line, marker in zip(lines, markers, strict=True)], stamps


def _paragraph_starts(lines: Sequence[str]) -> list[bool]:
    """Without speakers, a turn is a paragraph; or a line, where no blank lines part them."""
    filled = [index for index, line in enumerate(lines) if line]
    if not filled or filled[-1] - filled[0] < len(filled):
        return list(map(bool, lines))
    return [bool(line) and not (index and lines[index - 1]) for index, line in enumerate(lines)]
