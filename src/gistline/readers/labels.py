"""Telling `Name: text` from a sentence that happens to hold a colon."""

import re
from collections import Counter
from collections.abc import Iterable

# Not the colon of a time, a web address or a smiley. Brackets in a name may hold anything.
_LABELLED = re.compile(
    r"\s*+(?P<label>(?:[^:：\n(]|\([^()\n]{0,40}\)){1,80}+)"
    r"(?:：|:(?=\s|$)|(?<!\d):(?![/\\()]|-?[DPp()](?:\s|$))(?<!\s:)|:(?![\d/]))\s*"
)
_BRACKETED = re.compile(r"\s*+(?:\[(?P<square>[^\[\]\n]{1,40})\]|<(?P<angle>[^<>\n]{1,40})>)(?:\s*[:：])?\s*")
_QUALIFIER = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_SENTENCE_MARKS = re.compile(r'[?!;=。，！？]|^(?:[-*•>"“]|\d+[.)]\s)')
_NAME_PARTICLES = re.compile(
    r"de[lnr]?|d[aiu]|d[ao]s|l[ae]|v[ao]n|te[nr]|bin|ibn|[ae]l|y|of|and|from|i[A-Z].*"
)
_NOT_A_NAME = re.compile(
    r"(?:notes?|nb|p\.? ?p?\.?s\.?|fyi|btw|edit|update|reminder|warning|important|todo|example|e\.g\.|re|cc"
    r"|(?:step|option|item|part|plan|day|phase)(?: \w{1,3})?|first|second|third|also|proposal|problem|reason"
    r"|error|link|address|e-?mail|phone|tel|price|total|status|result|deadline|decision|action items?|summary"
    r"|date|time|duration|location|subject|title|topic|agenda|meeting|attendees|participants|present"
    r"|https?|mailto)",
    re.IGNORECASE,
)
_SOUND = re.compile(
    r"music|applause|laugh\w*|inaudible|unintelligible|crosstalk|silence|pause|noise|blank_audio|pii|[\d\W]*"
    r"|cough\w*|sigh\w*",
    re.IGNORECASE,
)


def split_label(line: str) -> tuple[str, str] | None:
    """What may be a speaker's label, and the rest of the line."""
    if ":" not in line and "：" not in line:
        return None
    if not (match := _LABELLED.match(line)) or not (label := match["label"].strip()):
        return None
    if bracketed := _BRACKETED.fullmatch(label):
        label = (bracketed["square"] or bracketed["angle"]).strip()
    return label, line[match.end() :]


def split_bracketed_label(line: str) -> tuple[str, str] | None:
    """The same for `[doctor] text` and `<nick> text`."""
    if not (match := _BRACKETED.match(line)):
        return None
    label = (match["square"] or match["angle"]).strip()
    return None if _SOUND.fullmatch(label) else (label, line[match.end() :])


def is_field(label: str) -> bool:
    """Whether this is a word that people put before a colon in notes, such as `Time` or `Step 2`."""
    return bool(_NOT_A_NAME.fullmatch(label))


def looks_like_name(label: str) -> bool:
    bare = _QUALIFIER.sub("", label) or label
    words = bare.split()
    if not words or len(words) > 8 or _SENTENCE_MARKS.search(bare) or is_field(bare):
        return False
    lower_case = [word for word in words if word[0].islower() and not _NAME_PARTICLES.fullmatch(word)]
    if lower_case:
        return len(words) == 1 or (len(words) == 2 and len(words[1]) == 1) or words[-1].isdigit()
    return max(map(len, words)) <= 40 and not (len(words) == 1 and len(bare) > 12 and bare[0] > "\u2e7f")


def speaker_labels(candidates: Iterable[str], lines: int) -> set[str]:
    """Those of a text's candidate labels that are speakers, judged by their looks and by the whole text."""
    counts = Counter(candidates)
    every_line = counts.total() == lines  # then a label needs less to be believed
    return {
        label
        for label, count in counts.items()
        if looks_like_name(label)
        or (
            not is_field(label)
            and len(words := _QUALIFIER.sub("", label).split()) <= 8
            and (count > 1 or (every_line and len(words) <= 4))
            and (every_line or not _SENTENCE_MARKS.search(label))
        )
    }
