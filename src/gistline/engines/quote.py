"""The extractive engine: the speakers' own words, in any language, with no model to download."""

from collections.abc import Sequence

import numpy as np

from gistline.engines.base import Draft, DraftPoint
from gistline.evidence.quotation import quotation
from gistline.plan import foreign
from gistline.plan.planner import Plan
from gistline.plan.questions import share_said, subject
from gistline.plan.salience import is_question, key_chances
from gistline.summary import ACTION, ANSWER
from gistline.templates import OVERVIEW

_SURE_ACTION = 0.5  # an invented task costs more than a missed one
_TRIVIAL = 0.2  # of the weightiest utterance's weight
_ANSWERED = 0.4  # the share of a question's subject that must have been said


class QuoteEngine:
    name = "quote"

    def can_write(self, language: str) -> bool:
        return True

    def draft(self, plans: Sequence[Plan]) -> list[Draft]:
        return [Draft(_points(plan)) for plan in plans]


def _points(plan: Plan) -> list[DraftPoint]:
    chosen = _choose(plan)
    points = []
    for index, key in zip(chosen, _keys(plan, chosen), strict=True):
        if key:
            text, sources = quotation(plan.transcript, index)
            points.append(DraftPoint(key, text, sources, quoted=True))
    return points


def _choose(plan: Plan) -> list[int]:
    """The weightiest utterances that do not repeat each other, each with any later correction of it."""
    transcript = plan.transcript
    sizes = np.array([utterance.size for utterance in transcript.utterances])
    scores = plan.weights * np.minimum(sizes, 8) / 8
    if plan.question:
        if share_said(transcript, plan.question, range(len(transcript))) < _ANSWERED:
            return []
        asked = subject(transcript, plan.question)
        scores = scores * [bool(asked & utterance.stems) for utterance in transcript.utterances]
    budget = {"line": 1, "brief": min(90, 2.5 * transcript.size**0.5), "full": 5 * transcript.size**0.5}[plan.length]
    budget = min(budget, 60 if plan.question else 1500)
    room, least = plan.room, 0 if plan.question else _TRIVIAL * scores.max()
    chosen: set[int] = set()
    covered: set[str] = set()
    for index in np.argsort(-scores, kind="stable").tolist():
        stems = transcript[index].stems
        if budget <= 0 or (plan.question and scores[index] <= 0) or (chosen and scores[index] < least):
            break
        if chosen.intersection(transcript.whole_sentence(index)):
            continue
        if chosen and len(stems - covered) <= 0.4 * len(stems):
            continue
        group = [index]
        if plan.question and is_question(transcript[index].text) and index + 1 < len(transcript):
            group.append(index + 1)
        if later := plan.revised.get(index):
            group = [max(later, key=lambda i: scores[i])] if plan.length == "line" else group + later
        length = sum(len(quotation(transcript, member)[0]) + 1 for member in set(group) - chosen)
        if chosen and length > room:
            continue
        room -= length
        chosen.update(group)
        covered |= stems
        budget -= sum(sizes[transcript.whole_sentence(member)].sum() for member in group)
    return sorted(chosen)


def _keys(plan: Plan, chosen: list[int]) -> list[str | None]:
    keys = plan.template.keys
    if plan.question:
        return [ANSWER] * len(chosen)
    if plan.length == "line" or plan.language not in ("en", *foreign.TAUGHT):
        return [OVERVIEW] * len(chosen)
    chances = key_chances(plan.transcript, chosen, plan.template)
    if ACTION in keys:
        column = chances[:, keys.index(ACTION)]
        column[column < (_SURE_ACTION if plan.language == "en" else foreign.SURE_ACTION)] = 0
    return [keys[int(row.argmax())] if row.any() else None for row in chances]
