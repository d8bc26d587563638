"""What the formats for people have in common."""

import re
from collections.abc import Iterator
from itertools import groupby

from gistline.summary import Evidence, Point, Summary
from gistline.templates import TOPIC

# Escape sequences and direction overrides in a conversation must not act on a terminal.
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def sections(summary: Summary) -> Iterator[tuple[str, list[tuple[str | None, list[Point]]]]]:
    """Each heading with its points, those on topics grouped under the topic's title."""

    def heading(point: Point) -> str:
        return summary.headings.get(point.key) or point.key.replace("_", " ").capitalize()

    def title(point: Point) -> str | None:
        titled = point.key == TOPIC and point.topic is not None and len(summary.topics) > 1
        return summary.topics[point.topic or 0].title if titled else None

    if summary.points and summary.made_with.get("length") == "brief":
        yield "Summary", [(None, list(summary.points))]
        return
    for name, points in groupby(summary.points, heading):
        yield name, [(topic, list(group)) for topic, group in groupby(points, title)]


def caption(summary: Summary) -> str:
    total, private = summary.turns.total, summary.turns.private
    return f"{summary.kind}, {total} turn{'s' * (total != 1)}" + (f", {private} private" if private else "")


def citation(point: Point) -> str:
    """Such as "owner Ana, due Tuesday; turns 15, 17 at 5:12"."""
    task = ", ".join(f"{name} {value}" for name, value in (("owner", point.owner), ("due", point.due)) if value)
    turns = list(dict.fromkeys(str(said.turn) for said in point.evidence))
    where = f"turn{'s' * (len(turns) > 1)} {', '.join(turns)}" if turns else "no evidence"
    if point.evidence and (start := point.evidence[0].start) is not None:
        where += f" at {_clock(start)}"
    return f"{task}; {where}" if task else where


def spoken(said: Evidence) -> str:
    return f"{said.turn} {said.speaker}: {said.text}" if said.speaker else f"{said.turn} {said.text}"


def one_line(text: str) -> str:
    return _CONTROL.sub(" ", text).strip()


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
