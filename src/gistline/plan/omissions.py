"""Integrality: how likely an utterance is to hold something that matters, and that the summary lacks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from gistline.evidence.facts import facts, said
from gistline.heads import Features, Floats, head, log_odds
from gistline.plan.planner import Plan
from gistline.plan.salience import is_question, key_chances
from gistline.runtime.marks import Marks
from gistline.text.words import content_stems

_HALF = 3.0  # so much that is wanted and not told makes an even chance
_SOON = 8  # utterances


@dataclass(frozen=True)
class Omissions:
    plan: Plan
    marks: Marks = field(default_factory=dict)

    def chances(self, told: Sequence[str], indexes: list[int]) -> Floats:
        """By the writer's marks where it gave any, because they know a word in its context."""
        if not all(index in self.marks for index in indexes):
            return head("omission").chances(omission_features(self.plan, told, indexes))
        covered = self._covered(told)
        lacking = np.array(
            [
                (1 - mark.overturned) ** 2
                * sum(chance**2 for stem, chance in mark.wanted.items() if stem not in covered)
                for mark in map(self.marks.__getitem__, indexes)
            ]
        )
        return np.asarray(lacking / (lacking + _HALF))

    def lacking(self, told: Sequence[str], index: int) -> dict[str, float]:
        """The marked stems of an utterance that are not told, with the chance that each is wanted."""
        covered, wanted = self._covered(told), self.marks[index].wanted if index in self.marks else {}
        return {stem: chance for stem, chance in wanted.items() if stem not in covered}

    def _covered(self, told: Sequence[str]) -> frozenset[str]:
        return content_stems(" ".join([*told, *self.plan.transcript.cast.names.values()]))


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
