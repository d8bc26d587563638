"""Telling `Name: text` from a sentence that happens to hold a colon."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

Split = tuple[str, str] | None  # what may be a speaker's label, and the rest of the line

# The colon of a time, a web address or a smiley ends no label. Brackets in a name may hold anything.
_LABELLED = re.compile(
    r"\s*+(?P<label>(?:[^:：\n(]|\([^()\n]{0,40}\)){1,80}+)"
    r"(?:：|:(?=\s|$)|(?:(?<![\d\s]):|(?<!\s):(?!\d))(?![/\\()]|-?[DPp()](?:\s|$)))\s*"
)
_BRACKETED = re.compile(r"\s*+(?:\[(?P<square>[^\[\]\n]{1,40})\]|<(?P<angle>[^<>\n]{1,40})>)(?:\s*[:：])?\s*")
_LIST_MARKER = re.compile(r"\s*+(?:[-*•>]|\d{1,5}[.)])\s+")
_DASHED = re.compile(r"([^\t:]{1,40}?)(?:\t+| [-–—] )(?=\S)")
_QUALIFIER = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_SENTENCE_MARKS = re.compile(r'[?!;=。，！？]|^(?:[-*•>"“]|\d+[.)]\s)|^\d{3,6}$')
_NAME_PARTICLES = re.compile(r"de[lnr]?|d[aiu]|d[ao]s|l[ae]|v[ao]n|te[nr]|bin|ibn|[ae]l|y|of|and|from|i[A-Z].*")
_SENTENCE_WORDS = re.compile(
    r"\b(?:the|an?|to|is|are|was|be|one|two|three|this|that|these|here|i|we|you|it|my|our|your|for|in|on|at|so"
    r"|but|like|please|said|says|things?|questions?|notes?|news|ideas?|steps?|list|number|next|last)\b",
    re.IGNORECASE,
)
_FIELD = re.compile(
    r"notes?|nb|p\.? ?p?\.?s\.?|fyi|btw|edit|update|reminder|warning|important|todo|example|e\.g\.|re|cc"
    r"|(?:step|option|item|part|plan|day|phase)(?: \w{1,3})?|first|second|third|also|proposal|problem|reason"
    r"|error|link|address|e-?mail|phone|tel|price|total|status|result|deadline|decision|action items?|summary"
    r"|date|time|duration|location|subject|title|topic|agenda|meeting|attendees|participants|present|speakers"
    r"|recorded|exported|generated|source|language|transcript|https?|mailto",
    re.IGNORECASE,
)
_SOUND = re.compile(
    r"music|applause|laugh\w*|inaudible|unintelligible|crosstalk|silence|pause|noise|blank_audio|pii|[\d\W]*"
    r"|cough\w*|sigh\w*",
    re.IGNORECASE,
)
_MOST_WORDS = 8


def split_label(line: str) -> Split:
    if ":" not in line and "：" not in line:
        return None
    if not (match := _LABELLED.match(line)) or not (label := match["label"].strip()):
        return None
    if bracketed := _BRACKETED.fullmatch(label):
        label = (bracketed["square"] or bracketed["angle"]).strip()
    return label, line[match.end() :]


def _split_bracketed_label(line: str) -> Split:
    """`[doctor] text` and `<nick> text`."""
    if not (match := _BRACKETED.match(line)):
        return None
    label = (match["square"] or match["angle"]).strip()
    return None if _SOUND.fullmatch(label) else (label, line[match.end() :])


def _split_listed_label(line: str) -> Split:
    return split_label(line[marker.end() :]) if (marker := _LIST_MARKER.match(line)) else None


def _split_dashed_label(line: str) -> Split:
    match = _DASHED.match(line)
    return (match[1], line[match.end() :]) if match and looks_like_name(match[1]) else None


def _unusual_splits(lines: Sequence[str], filled: int) -> list[Split] | None:
    """Other ways to write labels. Lists inside a turn look the same, so most lines have to follow them."""
    usual = any((split := split_label(line)) and looks_like_name(split[0]) for line in lines)
    splitters = (_split_bracketed_label, _split_listed_label, _split_dashed_label)
    for splitter in splitters[:1] if usual else splitters:
        splits = list(map(splitter, lines))
        labels = [split[0] for split in splits if split]
        recurs = len(set(labels)) < len(labels)
        if len(labels) * 2 > filled and (recurs or splitter is not _split_dashed_label):
            return splits
    return None


def is_field(label: str) -> bool:
    """Whether this is a word that people put before a colon in notes, such as `Time` or `Step 2`."""
    return bool(_FIELD.fullmatch(label))


@lru_cache(maxsize=4096)
def looks_like_name(label: str) -> bool:
    bare = _QUALIFIER.sub("", label) or label
    words = bare.split()
    if not words or len(words) > _MOST_WORDS or _SENTENCE_MARKS.search(bare) or is_field(bare):
        return False
    if any(word[0].islower() and not _NAME_PARTICLES.fullmatch(word) for word in words):
        return len(words) == 1 or (len(words) == 2 and (len(words[1]) == 1 or words[1].isdigit()))
    unspaced_sentence = len(words) == 1 and len(bare) > 12 and bare[0] > "\u2e7f"
    return not unspaced_sentence


def open_with_names(blocks: Sequence[Sequence[str]], expected: bool = False) -> bool:
    """Whether these blocks of lines have their speaker alone on the first. Names recur, unlike headings."""
    firsts = [block[0] for block in blocks if len(block) > 1]
    names = sum(looks_like_name(first) and ":" not in first and first[-1] not in ".," for first in firsts)
    return names * 5 >= len(blocks) * 4 and (expected or len(set(firsts)) * 3 <= len(firsts) * 2)


def split_speakers(lines: Sequence[str]) -> list[Split]:
    """For each line, its speaker and text; None where it names nobody. The whole text is the evidence."""
    filled = sum(map(bool, lines))
    splits = _unusual_splits(lines, filled) or list(map(split_label, lines))
    counts = Counter(split[0] for split in splits if split)
    total = counts.total()
    speakers = {label for label, count in counts.items() if _is_speaker(label, count, total, filled)}
    opening = next((split for split, line in zip(splits, lines, strict=True) if line), None)
    named = sum(counts[label] for label in speakers)
    stray = named == len(speakers) and (named * 4 < filled or (named == 1 and filled > 2))
    if stray and not (opening and opening[0] in speakers):
        speakers.clear()  # prose with a colon or two
    return [split if split and split[0] in speakers else None for split in splits]


def _is_speaker(label: str, count: int, labelled: int, lines: int) -> bool:
    if looks_like_name(label):
        return True
    if is_field(label):  # Price may be a surname, and Subject is half of an interview
        return count > 1 and count * 4 >= labelled and not label.lower().startswith("note")
    bare = _QUALIFIER.sub("", label)
    words = len(bare.split())
    if count > 1:
        return words <= _MOST_WORDS and (labelled == lines or not _SENTENCE_MARKS.search(bare))
    usual = labelled * 10 >= lines * 7
    return usual and words <= 4 and not _SENTENCE_MARKS.search(bare) and not _SENTENCE_WORDS.search(bare)
