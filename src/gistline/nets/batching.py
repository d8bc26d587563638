"""Samples as tensors. Sequences lie end to end, and are padded only for the steps that need rows."""

import random
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from gistline.nets.samples import Sample
from gistline.nets.vocabulary import PAD, START, shape

_BATCH_TOKENS = 16_000  # with padding; bounds the memory that long dialogues take


def integers(values: Iterable[int], device: torch.device) -> Tensor:
    return torch.from_numpy(np.fromiter(values, np.int64)).to(device)


class Ragged:
    """How packed items (items, ...) divide into rows of different lengths."""

    def __init__(self, lengths: Tensor) -> None:
        self.lengths = lengths  # (rows,)
        self.mask = torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]  # (rows, longest)
        self.row, self.position = self.mask.nonzero(as_tuple=True)  # each (items,)
        self._places = self.row * self.mask.shape[1] + self.position

    def pad(self, packed: Tensor, fill: float = 0) -> Tensor:
        """(items, ...) -> (rows, longest, ...)"""
        padded = packed.new_full((self.mask.numel(), *packed.shape[1:]), fill)
        return padded.index_copy_(0, self._places, packed).view(*self.mask.shape, *packed.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        """(rows, longest, ...) -> (items, ...)"""
        return padded.flatten(0, 1).index_select(0, self._places)

    def spread(self, by_row: Tensor) -> Tensor:
        """(rows, ...) -> (items, ...): each item gets its row's value."""
        return by_row.index_select(0, self.row)

    def sum(self, packed: Tensor) -> Tensor:
        """(items, ...) -> (rows, ...)"""
        return packed.new_zeros((len(self.lengths), *packed.shape[1:])).index_add_(0, self.row, packed)

    def reverse(self, packed: Tensor) -> Tensor:
        """Each row's items, last first."""
        items = torch.arange(len(packed), device=packed.device)
        return packed.index_select(0, items + self.lengths[self.row] - 1 - 2 * self.position)


class Source:
    """A batch of dialogues."""

    def __init__(self, samples: Sequence[Sample], known: int, device: torch.device) -> None:
        utterances = [utterance for sample in samples for utterance in sample.utterances]
        self.by_utterance = Ragged(integers(map(len, utterances), device))  # tokens in utterances
        self.by_dialogue = Ragged(integers((sample.size for sample in samples), device))  # tokens in dialogues
        self.utterances = Ragged(integers((len(sample.roles) for sample in samples), device))  # in dialogues
        self.roles = integers(chain.from_iterable(sample.roles for sample in samples), device)  # (utterances,)
        shapes = [[PAD, *map(shape, sample.unknown_words)] for sample in samples]
        self._shapes = Ragged(integers(map(len, shapes), device)).pad(integers(chain.from_iterable(shapes), device))
        self._known = known
        self.extended_size = known + self._shapes.shape[1] - 1  # the vocabulary and the words that only copying gives
        words = integers(chain.from_iterable(utterances), device)
        self.inputs = self.known(words, self.by_dialogue.row)  # (tokens,), for the embedding
        self.copyable = self.by_dialogue.pad(words)  # (batch, source), for the pointer

    def known(self, words: Tensor, dialogues: Tensor) -> Tensor:
        """With each unknown word's temporary id replaced by its shape."""
        shapes = self._shapes[dialogues, (words - self._known + 1).clamp(min=0)]
        return torch.where(words < self._known, words, shapes)


class Target:
    """The sequences that a decoder is to write, any number for each dialogue."""

    def __init__(self, sequences: Sequence[Sequence[list[int]]], device: torch.device) -> None:
        flat = list(chain.from_iterable(sequences))
        self.by_sequence = Ragged(integers(map(len, flat), device))
        self.by_dialogue = Ragged(integers((sum(map(len, group)) for group in sequences), device))
        self.inputs = integers(chain.from_iterable([START, *sequence[:-1]] for sequence in flat), device)
        self.outputs = integers(chain.from_iterable(flat), device)


def batches(samples: Sequence[Sample], size: int, shuffle: random.Random | None = None) -> list[list[int]]:
    """Indexes of samples of like lengths. Shuffling varies both the batches and their order."""
    sizes = [sample.size for sample in samples]
    blurred = [length * shuffle.uniform(0.85, 1.15) for length in sizes] if shuffle else sizes
    groups: list[list[int]] = []
    longest = 0
    for index in sorted(range(len(samples)), key=lambda index: blurred[index]):
        longest = max(longest, sizes[index])
        if not groups or len(groups[-1]) == size or longest * (len(groups[-1]) + 1) > _BATCH_TOKENS:
            groups.append([])
            longest = sizes[index]
        groups[-1].append(index)
    if shuffle:
        shuffle.shuffle(groups)
    return groups
