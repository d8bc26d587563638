"""Hierarchical attention over words j, utterances k and segments q, for decoder states i."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gistline.nets.attention import half_tanh
from gistline.nets.batching import Ragged
from gistline.nets.meetings.inputs import FEATURES, Meeting


class Memory(NamedTuple):
    """What all decoder steps share. The lists have an entry for each block."""

    meeting: Meeting
    segments: Ragged  # utterances in segments
    keys: list[Tensor]  # W_w w + W_p p + W_f f (width, 1, padded words)
    padding: list[Tensor]  # -inf there, and 0 on words (utterances, words)
    values: list[Tensor]  # [W_u w; W_s w] (utterances, words, 2 width)


class HierarchicalAttention(nn.Module):
    """By default α is the product of three softmaxes, and gaze adds softplus(λ) g to an utterance's score.

    `literal` is the formula as published: one softmax of the product of raw scores, with g as a factor. There, two
    negative scores make a high weight, and more gaze lowers a negative score.
    """

    def __init__(self, word_width: int, state_width: int, width: int, literal: bool = False) -> None:
        super().__init__()
        self.literal = literal
        self.words = nn.Linear(word_width, 3 * width, bias=False)  # W_w, W_u and W_s
        self.features = nn.Linear(FEATURES, width, bias=False)  # W_p and W_f
        self.states = nn.Linear(state_width, 3 * width)  # W_d1, W_d2 and W_d3
        self.v = nn.Parameter(torch.randn(3, width) / width**0.5)
        self.gaze = nn.Parameter(torch.zeros(()))  # λ
        nn.init.zeros_(self.features.weight)  # so that a net that has never seen focus ignores it

    def remember(self, meeting: Meeting, words: Sequence[Tensor], starts: list[int]) -> Memory:
        """`words` are each block's w (utterances, words, word width), and `starts` the segments' first utterances.

        u and c are weighted sums of w, so W_u and W_s are applied to each word once, and not at every step.
        """
        bounds = torch.tensor([*starts, len(meeting.features)], device=self.v.device)
        memory = Memory(meeting, Ragged(bounds.diff()), [], [], [])
        features = self.features(meeting.features)
        for block, w in zip(meeting.blocks, words, strict=True):
            keys, values = self.words(w).tensor_split([self.v.shape[-1]], -1)
            memory.keys.append((keys + features[block.utterances, None]).flatten(0, 1).T.contiguous()[:, None])
            memory.padding.append(torch.where(block.rows.mask, 0.0, -torch.inf))
            memory.values.append(values.contiguous())
        return memory

    def forward(self, memory: Memory, states: Tensor) -> Tensor:
        """d (steps, state width) -> α (steps, every block's padded words), which sums to one at each step."""
        meeting, segments, keys, padding, values = memory
        d1, d2, d3 = self.states(states).chunk(3, -1)  # each (steps, width)
        v1, v2, v3 = self.v

        # Nearly all the work. The width comes first, so that the processor runs along the many words.
        e = [
            (2 * v1[None] @ half_tanh(block, d1.T[..., None]).flatten(1) - v1.sum()).view(-1, *mask.shape)
            for block, mask in zip(keys, padding, strict=True)
        ]  # each (steps, utterances, words)
        in_utterance = [(scores + mask).softmax(-1) for scores, mask in zip(e, padding, strict=True)]
        u = meeting.in_order(weights.transpose(0, 1) @ w for weights, w in zip(in_utterance, values, strict=True))
        for_utterance, for_segment = u.chunk(2, -1)  # W_u u and W_s u, each (utterances, steps, width)

        e1 = half_tanh(for_utterance, d2) @ (2 * v2) - v2.sum()  # e′ (utterances, steps)
        if self.literal:
            e1 = e1 * meeting.gaze.nan_to_num(1)[:, None]
        else:
            e1 = e1 + functional.softplus(self.gaze) * meeting.gaze.nan_to_num(0)[:, None]
        in_segment = segments.pack(segments.pad(e1, -torch.inf).softmax(1))
        c = segments.sum(in_segment[..., None] * for_segment)  # W_s c (segments, steps, width)

        e2 = (c + d3).tanh() @ v3  # e″ (segments, steps)
        if self.literal:
            products = _times(e, e1 * segments.spread(e2), meeting)
            return (products + torch.cat([mask.flatten() for mask in padding])).softmax(-1)
        return _times(in_utterance, in_segment * segments.spread(e2.softmax(0)), meeting)


def _times(by_word: list[Tensor], by_utterance: Tensor, meeting: Meeting) -> Tensor:
    """(steps, every block's padded words): each word's value times its utterance's."""
    pairs = zip(by_word, meeting.by_block(by_utterance), strict=True)
    return torch.cat([(words * utterances.T[..., None]).flatten(1) for words, utterances in pairs], -1)
