"""The overview of a long conversation. No window has seen all of it, so it is built from the topics' titles."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import groupby

from gistline.engines.base import DraftPoint
from gistline.plan.planner import Plan
from gistline.templates import OVERVIEW
from gistline.text.names import is_role
from gistline.text.words import content_stems

_TOPICS = {"line": 3, "brief": 6, "full": 10}  # the weightiest so many
_IN_A_SENTENCE = 3
_FLOOR_HELD = 0.6  # the share of a topic's words from which one speaker presents it


def overview(plan: Plan, titles: Mapping[int, str]) -> list[DraftPoint]:
    """Who presented what, and what everyone discussed, in order."""
    subjects = _subjects(plan, titles)
    points: list[DraftPoint] = []
    for presenter, run in groupby(subjects, lambda topic: None if plan.length == "line" else _presenter(plan, topic)):
        topics = list(run)
        for start in range(0, len(topics), _IN_A_SENTENCE):
            some = topics[start : start + _IN_A_SENTENCE]
            opening = f"{presenter} presented" if presenter else f"The group {'then ' * bool(points)}discussed"
            sources = [index for topic in some for index in plan.topics[topic]]
            text = f"{opening} {_listed([subjects[topic] for topic in some])}."
            points.append(DraftPoint(OVERVIEW, text, sources, gist=True))
    return points


def _subjects(plan: Plan, titles: Mapping[int, str]) -> dict[int, str]:
    """Titles as parts of a sentence, without those that only repeat a weightier one."""
    chosen: dict[int, str] = {}
    named: set[str] = set()
    said = " | ".join(utterance.text for utterance in plan.transcript.utterances)
    for topic in sorted(titles, key=lambda topic: -plan.weights[plan.topics[topic]].sum()):
        stems = content_stems(titles[topic])
        if stems - named and len(chosen) < _TOPICS[plan.length]:
            chosen[topic] = _within_sentence(titles[topic], said)
            named |= stems
    return dict(sorted(chosen.items()))


def _presenter(plan: Plan, topic: int) -> str | None:
    transcript = plan.transcript
    spoken: Counter[str | None] = Counter()
    for index in plan.topics[topic]:
        spoken[transcript[index].speaker] += transcript[index].size
    ((speaker, size),) = spoken.most_common(1)
    if not speaker or size < _FLOOR_HELD * spoken.total():
        return None
    name = transcript.cast.names[speaker]
    return f"The {name.lower()}" if is_role(name) else name


def _listed(subjects: list[str]) -> str:
    *first, last = subjects
    if not first:
        return last
    is_nested = any(" and " in subject or "," in subject for subject in subjects)
    return f"{'; '.join(first)}; and {last}" if is_nested else f"{', '.join(first)} and {last}"


def _within_sentence(title: str, said: str) -> str:
    """In lower case, unless it starts with a name."""
    first = title.partition(" ")[0]
    is_name = len(re.findall(rf"\w {re.escape(first)}\b", said)) > said.count(first.lower())
    return title[:1].lower() + title[1:] if not is_name and title[1:2].islower() else title
