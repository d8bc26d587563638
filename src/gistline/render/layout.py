"""What the formats for people have in common."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from gistline.dialogue import Dialogue
from gistline.summary import ANSWER, Evidence, Point, Summary
from gistline.templates import TOPIC

# Escape sequences and direction overrides in a conversation must not act on a terminal.
# Half an emoji and the two non-characters would make a document invalid.
_UNSAFE = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
_CONTROL = re.compile(rf"[{_UNSAFE}]+")
_CONTROL_OR_SPACE = re.compile(rf"[\s{_UNSAFE}]+")


class Report(NamedTuple):
    summary: Summary
    dialogue: Dialogue | None = None  # as `Summarizer.shown` gives it; a saved summary has only its evidence
    question: str | None = None  # that the summary answers


def sections(summary: Summary) -> Iterator[tuple[str, list[tuple[str | None, list[Point]]]]]:
    """Each heading with its points, those on topics grouped under the topic's title."""
    brief = summary.made_with.get("length") == "brief"

    def heading(point: Point) -> str:
        if brief and not point.key.startswith(f"{ANSWER}_"):  # the web page adds answers, each under its question
            return "Summary"
        return summary.headings.get(point.key) or point.key.replace("_", " ").capitalize()

    def title(point: Point) -> str | None:
        titled = not brief and point.key == TOPIC and point.topic is not None and len(summary.topics) > 1
        return summary.topics[point.topic or 0].title if titled else None

    for name, points in groupby(summary.points, heading):
        yield name, [(topic, list(group)) for topic, group in groupby(points, title)]


def paragraphs(texts: Iterable[str]) -> Iterator[str]:
    return (f"\n{text}" if number else text for number, text in enumerate(texts))


def caption(summary: Summary) -> str:
    total, private = summary.turns.total, summary.turns.private
    return f"{summary.kind}, {total} turn{'s' * (total != 1)}" + (f", {private} private" if private else "")


def citation(point: Point) -> str:
    """Such as "owner Ana, due Tuesday; turns 15, 17 at 5:12"."""
    return f"{task(point)}; {source(point)}" if task(point) else source(point)


def task(point: Point) -> str:
    return ", ".join(f"{name} {value}" for name, value in (("owner", point.owner), ("due", point.due)) if value)


def source(point: Point) -> str:
    turns = list(dict.fromkeys(str(said.turn) for said in point.evidence))
    where = f"turn{'s' * (len(turns) > 1)} {', '.join(turns)}" if turns else "no evidence"
    if point.evidence and (start := point.evidence[0].start) is not None:
        where += f" at {clock(start)}"
    return where


def spoken(said: Evidence) -> str:
    return f"{said.turn} {said.speaker}: {said.text}" if said.speaker else f"{said.turn} {said.text}"


def one_line(text: str) -> str:
    return _CONTROL_OR_SPACE.sub(" ", text).strip()


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
