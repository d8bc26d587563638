"""Logs in which a header line opens each entry: chats, and transcripts with the name above the speech."""

import re
from collections.abc import Callable, Iterable, Iterator

Header = Callable[[str], re.Match[str] | None]


def entries(lines: Iterable[str], header: Header, before: list[str]) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each header with the lines below it. The lines above the first one are added to `before`."""
    current = None
    below = before
    for line in lines:
        if match := header(line):
            if current:
                yield current, below
            current, below = match, []
        else:
            below.append(line)
    if current:
        yield current, below
