"""Additive attention (Bahdanau et al., 2015), and pooling by it."""

import torch
from torch import Tensor, nn

from gistline.nets.batching import Ragged


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Over the last dimension, with no weight where `mask` is false."""
    return scores.masked_fill(~mask, -torch.inf).softmax(-1)


def half_tanh(keys: Tensor, queries: Tensor) -> Tensor:
    """(tanh(x) + 1) / 2 = σ(2x), for x = keys + queries. On some processors PyTorch's σ is ten times faster."""
    return torch.add(2 * queries.contiguous(), keys, alpha=2).sigmoid_()


class AdditiveAttention(nn.Module):
    """v·tanh(W_h h + W_s s + b). Project the states once with `keys`; add any further term to them."""

    def __init__(self, state_width: int, query_width: int, width: int) -> None:
        super().__init__()
        self.keys = nn.Linear(state_width, width, bias=False)
        self.queries = nn.Linear(query_width, width)
        self.v = nn.Linear(width, 1, bias=False)

    def forward(self, keys: Tensor, queries: Tensor) -> Tensor:
        """keys (..., source, width) and queries (..., query width) broadcast to raw scores (..., source)."""
        v = self.v.weight[0]
        return half_tanh(keys, self.queries(queries).unsqueeze(-2)) @ (2 * v) - v.sum()


class AttentionPooling(nn.Module):
    """Liu et al. (2019): softmax(score(X)) X, where score(x) = v·tanh(W x + b)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))

    def forward(self, states: Tensor, rows: Ragged) -> Tensor:
        """(items, width) -> (rows, width)"""
        weights = rows.pack(rows.pad(self.score(states), -torch.inf).softmax(1))  # (items, 1)
        return rows.sum(weights * states)
