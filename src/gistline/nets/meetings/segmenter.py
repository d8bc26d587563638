"""The segmentation decoder, after SegBot: it reads a segment's first utterance and points at its last."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gistline.nets.attention import AdditiveAttention


class Segmenter(nn.Module):
    """P(end = k) = softmax over k ≥ b of v·tanh(W_h h_k + W_z z + W_p p_k + W_f f_k).

    The segment's length is a further term of ours. Without it, nothing prefers the next boundary to a later one.
    """

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.reader = nn.GRU(inputs, width)
        self.pointer = AdditiveAttention(inputs, width, width)
        self.length = nn.Linear(1, width, bias=False)

    def loss(self, utterances: Tensor, starts: list[int]) -> Tensor:
        """From [h; p; f] (utterances, inputs) and the true segments' first utterances."""
        firsts = torch.tensor(starts, device=utterances.device)
        lasts = firsts.new_tensor([*starts[1:], len(utterances)]) - 1
        z, _ = self.reader(utterances[firsts])
        return functional.cross_entropy(self._scores(self.pointer.keys(utterances), z, firsts), lasts)

    def find(self, utterances: Tensor) -> list[int]:
        """The segments' first utterances, greedily. Each starts where the last one ended."""
        keys, state, starts = self.pointer.keys(utterances), None, [0]
        while starts[-1] < len(utterances):
            first = torch.tensor(starts[-1:], device=utterances.device)
            z, state = self.reader(utterances[first], state)
            starts.append(int(self._scores(keys, z, first).argmax()) + 1)
        return starts[:-1]

    def _scores(self, keys: Tensor, z: Tensor, firsts: Tensor) -> Tensor:
        """(segments, utterances)"""
        offsets = torch.arange(len(keys), device=keys.device) - firsts[:, None]
        lengths = offsets.clamp(min=0).log1p()[..., None] - 3  # a usual segment's is near zero
        scores: Tensor = self.pointer(keys + self.length(lengths), z)
        return scores.masked_fill(offsets < 0, -torch.inf)
