"""Cutting text into sentences, as offsets into it."""

import re
from collections.abc import Iterator

Span = tuple[int, int]
MAX_SPAN = 280  # characters; evidence has to be readable at a glance

_END = re.compile(r"(?<![.!?…])[.!?…]+[\"'”’)\]]*(?=\s|$)|[。！？؟।]+[”」』）]*|\n")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:(?i:mrs?|ms|drs?|dra|sra?|prof|hon|st|mt|vs|approx|ref|dept|e\.g|i\.e|y\.o)|[A-Z]\.[A-Z])$"
)
# These end a sentence only before a capital: "at 5 p.m. on Monday", "No. 4".
_SOFT_ABBREVIATION = re.compile(r"(?i)(?:\b[ap]\.m|\betc|\b(?:jan|feb|aug|sept?|oct|nov|dec|inc|ltd)|\.[id])$")
_LIST_NUMBER = re.compile(r"(?:^|\n) ?\d{1,2}$")
# German writes an ordinal with a full stop: "am 8. Januar".
_GERMAN_ORDINAL = re.compile(r"(?<!\bI )\b(?:[Aa]m|[Vv]om|[Zz]um|[Dd]e[mnr]) \d{1,2}$")
_BREAKS = (
    re.compile(r"[;:,](?=\s)|[，；、]"),
    re.compile(r"(?=\s(?:and|but|so|because|then|okay|also)\s)"),
    re.compile(r"(?=\s)"),
)


def sentence_spans(text: str) -> Iterator[Span]:
    start = 0
    for end in _END.finditer(text):
        if end[0] != "." or _is_full_stop(text, end.start()):
            yield from _trimmed(text, start, end.end())
            start = end.end()
    yield from _trimmed(text, start, len(text))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def short_spans(text: str) -> Iterator[Span]:
    """Sentences, with overlong ones (unpunctuated speech, mostly) broken at the best pause."""
    for start, end in sentence_spans(text):
        while end - start > MAX_SPAN:
            cut = _pause(text, start + MAX_SPAN // 3, start + MAX_SPAN * 3 // 4)
            yield from _trimmed(text, start, cut)
            start = cut
        yield from _trimmed(text, start, end)


def _is_full_stop(text: str, at: int) -> bool:
    before = text[max(0, at - 8) : at]
    if _ABBREVIATION.search(before) or _LIST_NUMBER.search(before) or _GERMAN_ORDINAL.search(before):
        return False
    following = text[at + 2 : at + 3]
    if before.endswith("No"):
        return not following.isdigit()
    return following.isupper() or not _SOFT_ABBREVIATION.search(before)


def _pause(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if found := list(pattern.finditer(text, earliest, latest)):
            return found[-1].end()
    return latest


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if stripped := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(stripped)
