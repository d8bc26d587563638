"""The small trained classifiers that plan and check. Each maps named features to probabilities."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from gistline.runtime.checkpoint import SHIPPED_WEIGHTS

Features = Mapping[str, float]
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Head:
    """A logistic regression, or with more layers a ReLU network."""

    rows: Mapping[str, int]  # feature name -> row of the first layer; other features are ignored
    classes: Sequence[str]
    layers: Sequence[tuple[Floats, Floats]]  # (weights, bias)

    def probabilities(self, items: Iterable[Features]) -> Floats:
        """(items, classes)"""
        (weights, bias), *later = self.layers
        sums = []
        for features in items:
            known = [name for name in features if name in self.rows]
            values = np.array([features[name] for name in known], np.float32)
            sums.append(values @ weights[[self.rows[name] for name in known]])
        scores = np.reshape(sums, (-1, len(bias))) + bias
        for weights, bias in later:
            scores = np.maximum(scores, 0) @ weights + bias
        if scores.shape[1] == 1:  # two classes have one logit
            scores = np.hstack([np.zeros_like(scores), scores])
        return softmax(scores)

    def chances(self, items: Iterable[Features]) -> Floats:
        """For a yes-or-no head, the probability of yes."""
        return self.probabilities(items)[:, 1]

    @classmethod
    def load(cls, path: Path) -> "Head":
        with safe_open(path, "numpy") as saved:
            features, classes = json.loads(saved.metadata()["names"])
            layers = [
                (saved.get_tensor(f"weights{n}").astype(np.float32), saved.get_tensor(f"bias{n}").astype(np.float32))
                for n in range(len(saved.keys()) // 2)
            ]
        return cls({feature: row for row, feature in enumerate(features)}, classes, layers)

    def save(self, path: Path) -> None:
        tensors = {
            f"{part}{number}": np.ascontiguousarray(values, np.float16)
            for number, layer in enumerate(self.layers)
            for part, values in zip(("weights", "bias"), layer, strict=True)
        }
        save_file(tensors, path, {"names": json.dumps([list(self.rows), list(self.classes)])})


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-4) / max(1 - chance, 1e-4))


@cache
def head(name: str) -> Head:
    return Head.load(SHIPPED_WEIGHTS / f"{name}.safetensors")


def phrases(words: Sequence[str], prefix: str = "") -> dict[str, float]:
    """Words and word pairs as features, scaled so that a long text does not outweigh a short one."""
    found = [*words, *map(" ".join, pairwise(["^", *words]))]
    return dict.fromkeys([f"{prefix}:{phrase}" for phrase in found], 2 / (len(words) + 3) ** 0.5)
