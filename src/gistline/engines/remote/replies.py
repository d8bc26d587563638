"""Taking a model's reply apart, in whatever Markdown it is dressed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gistline.engines.prompts import NOTHING, TITLE
from gistline.templates import KeyPoint
from gistline.text.sentences import sentence_spans
from gistline.text.words import words

_LIST_MARK = re.compile(r"^(?:(?:[-*•>]|#{1,6}|\d{1,2}[.)]) +)+")
_EMPHASIS = re.compile(r"\*\*|`|(?<!\w)__|__(?!\w)")
_LABEL = re.compile(r"[*\[(\"]?([^:：.,]{1,50}?)[*\])\"]?(?: \([^()]*\))? ?(?:[:：](?![\d/]{2})\*? ?|$)")
_CITATION = re.compile(r" ?(?:[\[【](?i:lines? )?|(?i:\(lines? ))(\d[\d ,，、;–-]*)[\]】)]")
_SPAN = re.compile(r"(\d{1,3})(?: ?[–-] ?(\d{1,3}))?")
_ORDINAL = re.compile(r"\d\. +\S")  # as in "am 5. Mai"
_NOT_PROSE = re.compile(r"^(?:[{}\[\]<|]|\"\w+\": )|[:：]$|^\W*$")
_NOTHING = re.compile(
    rf"(?i)^\W*(?:{NOTHING}|n/a|nothing|unknown|not applicable)\W*$"
    r"|^(?:no|none|not|nothing|there (?:is|are|was|were) no)\b.{0,60}\b(?:mentioned|specified|stated)\W*$"
    r"|\b(?:conversation|dialogue|transcript)\b.{0,20}(?:does not|doesn['’]t|has no(?:thing)?)\b"
    r"|\bnot? (?:mention|information|specifi|stated)\w*\b.{0,80}\bin th\w+ (?:\w+ )?(?:conversation|dialogue)"
)
# Labels that say nothing of where a sentence belongs.
_PLAIN_LABELS = ("summary", "answer", "note", "sentence", "label", "news")


@dataclass(frozen=True)
class Sentence:
    key: str | None
    text: str
    cited: tuple[int, ...] = ()  # line numbers, from 1


@dataclass
class Notes:
    titles: list[str] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    says_nothing: bool = False  # somewhere it says that there is nothing to report


def parse(text: str, points: Sequence[KeyPoint], english: bool = True) -> Notes:
    keys: dict[str, str | None] = dict.fromkeys(map(_name, _PLAIN_LABELS))
    keys |= {_name(point.heading): point.key for point in reversed(points)}
    keys |= {TITLE: TITLE} | {_name(point.key): point.key for point in points}
    is_title = TITLE not in (point.key for point in points)
    notes = Notes()
    for key, line in _labelled_lines(text, keys):
        if key == TITLE and is_title:
            notes.titles.append(_CITATION.sub("", line).strip(' ."“”。'))
            continue
        for sentence, cited in _cited_sentences(line, english):
            if _NOTHING.search(sentence):
                notes.says_nothing = True
            else:
                notes.sentences.append(Sentence(key, sentence, cited))
    return notes


def _labelled_lines(text: str, keys: dict[str, str | None]) -> Iterator[tuple[str | None, str]]:
    """A label alone on its line heads the lines below it."""
    heading = None
    for written in text.splitlines():
        if written.lstrip().startswith("```"):
            continue
        line = _LIST_MARK.sub("", " ".join(_EMPHASIS.sub("", written).split()))
        key, has_label = heading, False
        while (label := _LABEL.match(line)) and (name := _name(label[1])) in keys:
            if has_label and key == TITLE:  # "Budget" may be a title as well as a label
                break
            key, line, has_label = keys[name] or (key if has_label else None), line[label.end() :], True
        if has_label:
            heading = None if line else key
        elif line.endswith(":") or written.startswith("#"):  # a heading that was not asked for
            heading, line = None, ""
        if not _NOT_PROSE.search(_CITATION.sub("", line).strip()):
            yield key, line
            heading = None if heading == TITLE else heading


def _cited_sentences(line: str, english: bool) -> Iterator[tuple[str, tuple[int, ...]]]:
    """A sentence has the citations in it or just after it; with none, those of the whole line."""
    pieces = _CITATION.split(line)
    text, places = pieces[0], []
    for citation, following in zip(pieces[1::2], pieces[2::2], strict=True):
        places += [(len(text), number) for number in _numbers(citation)]
        text += following
    start = None
    for begin, end in sentence_spans(text):
        start = begin if start is None else start
        if english or not _ORDINAL.match(text, end - 2):
            own = [number for place, number in places if start < place <= end]
            yield text[start:end], tuple(own or (number for _, number in places))
            start = None


def _numbers(citation: str) -> list[int]:
    return [number for first, last in _SPAN.findall(citation) for number in range(int(first), int(last or first) + 1)]


def _name(label: str) -> str:
    """The same for "action", "Actions" and "Action items"."""
    return " ".join(words(label)).removesuffix("s").removesuffix(" item")
