"""Giving speakers other names in a summary that is already written. What was said stays as it was said."""

import re
from collections.abc import Mapping
from dataclasses import replace

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.summary import Point, Summary
from gistline.text.calendar import MONTHS
from gistline.text.names import ROLES, Cast
from gistline.text.words import STOP_WORDS

_QUOTATION = re.compile(r"(“.*?”)(?= [^“”]*: “| “|$)", re.DOTALL)  # as evidence/quotation.py joins them
_ARTICLE = re.compile(r"\b[Tt]he $")
_BEFORE_A_MONTH = re.compile(r"(?:\d(?:st|nd|rd|th)?(?: of)?|\b(?:in|by|until|since|on)) $", re.IGNORECASE)


def renamed(summary: Summary, dialogue: Dialogue, names: Mapping[str, str]) -> Summary:
    cast = Cast(dialogue)
    if unknown := names.keys() - cast.labels:
        raise InputError(f"Nobody is labelled {min(unknown)!r}. Use the labels of the dialogue's turns.")

    def label(old: str | None) -> str | None:
        return names.get(old, old) if old else old

    def rename(point: Point) -> Point:
        text = _in_quotation(point.text, names) if point.quoted else _in_prose(point.text, cast, names)
        evidence = tuple(replace(said, speaker=label(said.speaker)) for said in point.evidence)
        return replace(point, text=text, owner=label(point.owner), evidence=evidence)

    topics = tuple(replace(topic, title=_in_prose(topic.title, cast, names)) for topic in summary.topics)
    return replace(summary, points=tuple(map(rename, summary.points)), topics=topics)


def _in_quotation(text: str, names: Mapping[str, str]) -> str:
    parts = _QUOTATION.split(text)
    for place in range(0, len(parts), 2):
        if (label := parts[place].strip().removesuffix(":")) in names:
            parts[place] = parts[place].replace(label, names[label], 1)
    return "".join(parts)


def _in_prose(text: str, cast: Cast, names: Mapping[str, str]) -> str:
    parts, end = [], 0
    for match, label in cast.mentions(text):
        before, after = text[end : match.start()], text[match.end() :]
        if label and label in names and _means_the_speaker(match[0], label, cast.names[label], before, after):
            parts += [_ARTICLE.sub("", before) if _is_role(match[0]) else before, names[label]]
            end = match.end()
    return "".join(parts) + text[end:]


def _is_role(mention: str) -> bool:
    return not ROLES.isdisjoint(mention.lower().split())


def _means_the_speaker(mention: str, label: str, name: str, before: str, after: str) -> bool:
    """Yes for "Maja" and "the agent". No for "Maja Berg", "a travel agent", "in May" and the verb "mark"."""
    word = mention.lower()
    if word in MONTHS and (_BEFORE_A_MONTH.search(before) or re.match(r" \d", after)):
        return False
    if word in STOP_WORDS and len(word) == 1 and not before:  # "A" may be the article
        return bool(re.match(r"[:,'’]| (?:and|will|is|was|has|said|\w+(?:ed|s))\b", after))
    if mention in (label, name):
        return True
    if _is_role(mention):
        return not before or bool(_ARTICLE.search(before))
    return not mention.islower() and not re.match(r" [A-Z][a-z]", after)
