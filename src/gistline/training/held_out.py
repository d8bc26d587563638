"""Sparing some of a user's examples, and scoring on them."""

import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

from gistline.evaluation.overlap import overlap_scores

Item = TypeVar("Item")

_FEWEST_TO_SPLIT, _MOST_HELD_OUT = 20, 100


def hold_out(examples: Sequence[Item], seed: int, least: int = 0) -> tuple[Sequence[Item], Sequence[Item]]:
    """(training, held out), shuffled. A tenth is held out, but of a handful only `least`."""
    shuffled = random.Random(seed).sample(list(examples), len(examples))
    count = min(_MOST_HELD_OUT, len(examples) // 10) if len(examples) >= _FEWEST_TO_SPLIT else least
    return shuffled[count:], shuffled[:count]


def rouge(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    scores = overlap_scores(outputs, references)
    return {name: round(scores[name].value, 1) for name in ("ROUGE-1", "ROUGE-2", "ROUGE-L")}


def in_a_line(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value}" for name, value in scores.items())
