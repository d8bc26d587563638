"""Integrality: how likely an utterance is to hold something that matters, and that the summary lacks."""

import math
from collections.abc import Iterator, Sequence

from gistline.evidence.facts import facts, said
from gistline.heads import Features, Floats, head, log_odds
from gistline.plan.planner import Plan
from gistline.plan.salience import is_question, key_chances
from gistline.text.words import content_stems

_SOON = 8  # utterances


def omission_chances(plan: Plan, told: Sequence[str], indexes: list[int]) -> Floats:
    return head("omission").chances(omission_features(plan, told, indexes))


def omission_features(plan: Plan, told: Sequence[str], indexes: list[int]) -> Iterator[Features]:
    transcript, summary = plan.transcript, " ".join(told)
    covered, stated = content_stems(summary), said(summary)

    def share_covered(index: int) -> float:
        stems = transcript[index].stems if 0 <= index < len(transcript) else frozenset()
        return len(stems & covered) / (len(stems) + 1)

    for index, keys in zip(indexes, key_chances(transcript, indexes, plan.template), strict=True):
        utterance = transcript[index]
        stems = content_stems(transcript.cast.without_names(utterance.text))
        exact = facts(utterance.text, transcript.cast)
        yield {
            "salience": log_odds(plan.weights[index]) / 2,
            "key": float(keys.max()),
            "size": math.log(utterance.size) / 2,
            "question": float(is_question(utterance.text)),
            "new": math.log1p(transcript.weight(stems - covered)),
            "share new": len(stems - covered) / (len(stems) + 0.5),
            **{"old fact" if stated.has(fact) else f"new {fact.kind}": 1.0 for fact in exact},
            "last covered": share_covered(index - 1),
            "next covered": share_covered(index + 1),
            "revised": float(index in plan.revised),
            "revises": log_odds(plan.revising[index]) / 3,
            "revision soon": float(plan.revising[index + 1 : index + 1 + _SOON].max(initial=0)),
        }
