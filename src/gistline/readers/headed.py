"""Transcripts with the name and time on a line above the speech: Otter, Teams, Webex and Zoom captions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.readers import boilerplate
from gistline.readers.entries import Header, entries
from gistline.readers.labels import looks_like_name, split_speakers
from gistline.readers.messages import Message, build_dialogue
from gistline.readers.source import Source
from gistline.readers.times import OFFSET, STAMP, pattern, read_times

_HAS_TIME = re.compile(r"\d:\d\d")
_NAME = r"(?P<name>[^\s:](?:[^:]{0,78}?[^\s:])??)"
_TIME = rf"(?P<stamp>{STAMP})"
_ZOOM = rf"\[(?P<name>.{{1,80}})\] {_TIME}"
_WIDE_GAP = rf"{_NAME}(?: {{2,9}}| ?\t){_TIME}"
# Speech can take the later shapes too (`Tomorrow 4:30`), so there a name has to look like one.
_SURE = (_ZOOM, _WIDE_GAP)
_LAYOUTS = (
    *_SURE,
    rf"{_NAME}[:,]? (?:[-–—|•·] )?[\[(]?{_TIME}(?: [-–] {OFFSET})?[\])]?:?",
    rf"[\[(]?{_TIME}(?: [-–] {OFFSET})?[\])]?\s{{1,9}}(?:[-–—|] )?{_NAME}",
)


def matches(source: Source) -> bool:
    return _layout(source.lines) is not None


def _layout(lines: Sequence[str]) -> tuple[str, Header] | None:
    timed = [line.strip() for line in lines if len(line) < 130 and _HAS_TIME.search(line)]
    if not timed:
        return None
    labelled = sum(map(bool, split_speakers(lines)))
    counts = {}
    for layout in _LAYOUTS:
        header = _header(layout, timed)
        bodies = [any(below) for _, below in entries(lines, header, [])]
        spoken = sum(bodies)
        weight = spoken * (2 if layout in _SURE else 1)
        if (weight if spoken > 1 else spoken) > labelled and weight * 4 >= len(bodies) * 3 and weight > 1:
            counts[layout] = weight
    best = max(counts, key=counts.__getitem__, default=None)
    return (best, _header(best, timed)) if best else None


def _header(layout: str, timed: Sequence[str]) -> Header:
    found = {line: match for line in timed if (match := pattern(layout).fullmatch(line))}
    names = Counter(match["name"] for match in found.values())
    headers = {
        line: match
        for line, match in found.items()
        if (layout in _SURE and len(match["name"].split()) <= 8)
        or (looks_like_name(name := match["name"]) and name[-1] not in ".,")
        or names[match["name"]] > 2
    }
    # Otter leaves the name out where it has none.
    if headers and layout == _WIDE_GAP:
        nameless = pattern(rf"(?P<name>)(?P<stamp>{OFFSET})")
        headers |= {line: match for line in timed if (match := nameless.fullmatch(line))}
    return lambda line: headers.get(line.strip())


def read(source: Source) -> Iterator[Dialogue]:
    if not (found := _layout(source.lines)):
        raise InputError("no line holds a name and a time, such as 'Ana  0:04'. Try --input-format plain.")
    layout, header = found
    lines = boilerplate.without_notices(source.lines)
    first = next((index for index, line in enumerate(lines) if header(line)), 0)
    above = boilerplate.after_transcript_heading([*lines[:first], "."], produced=True)[:-1]
    turns: list[tuple[re.Match[str], list[str]]] = []
    for match, below in entries(lines[first:], header, []):
        said = [line.strip() for line in below if line]
        if match["name"] or (said and (not turns or turns[-1][1])):
            turns.append((match, said))
        elif turns:  # someone said only `4:30`
            turns[-1][1].extend([match[0], *said])
    speakers = {match["name"] for match, _ in turns} - {""}
    if turns and len(last := turns[-1][1]) > 1 and boilerplate.is_closing_notice(last[-1], speakers):
        last.pop()
    clock = {_ZOOM: True, _WIDE_GAP: False}.get(layout)
    times = read_times([match["stamp"] for match, _ in turns], source.options.date_order, clock=clock)
    messages = (Message(match["name"], " ".join(said), at) for (match, said), at in zip(turns, times, strict=True))
    yield build_dialogue([*boilerplate.preamble(above), *messages], source.id)
