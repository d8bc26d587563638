"""Mixing writing with copying: P(y) = p_gen P_vocab(y) + (1 - p_gen) Σ_{j: w_j = y} a_j. See et al. (2017), eq. 9."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

_FLOOR = 1e-12  # keeps the logarithm finite


class Copy(NamedTuple):
    p_gen: Tensor  # (rows, 1)
    attention: Tensor  # (rows, source)
    words: Tensor  # (rows, source), with temporary ids for unknown words
    extended_size: int


class Prediction(NamedTuple):
    """The next word's distribution for each row. With no `copy` it is the softmax of the logits."""

    logits: Tensor  # (rows, vocabulary)
    copy: Copy | None = None

    def log_probabilities(self) -> Tensor:
        """(rows, extended vocabulary), for search."""
        if self.copy is None:
            return self.logits.log_softmax(-1)
        p_gen, attention, words, size = self.copy
        generated = functional.pad(p_gen * self.logits.softmax(-1), (0, size - self.logits.shape[1]))
        return generated.scatter_add_(1, words, (1 - p_gen) * attention).clamp_(min=_FLOOR).log_()

    def log_probability(self, targets: Tensor) -> Tensor:
        """(rows,), for a loss, without building the whole mixture."""
        known = targets < self.logits.shape[1]
        generated = -functional.cross_entropy(self.logits, targets * known, reduction="none")
        if self.copy is None:
            return generated
        p_gen, attention, words, _ = self.copy
        copied = (attention * (words == targets[:, None])).sum(-1)
        return torch.lerp(copied, generated.exp() * known, p_gen[:, 0]).clamp(min=_FLOOR).log()
