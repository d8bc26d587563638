"""An epoch of the writer's lessons, as batches of tokens with their marks."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor

from gistline.runtime.marks import MARKS, OVERTURNED, WANTED, Spelling
from gistline.text.words import content_stems
from gistline.training.lessons import Marking, Pair

_BATCH_TOKENS = 1100


class Epoch(NamedTuple):
    pairs: Sequence[Pair]
    # On these the base model is already good, so the adapter mostly learns to agree with it.
    replayed: Sequence[Pair] = ()
    markings: Mapping[str, Marking] = {}  # by prompt


class Encoded(NamedTuple):
    source: list[int]
    target: list[int]
    marks: Tensor  # (source tokens, marks): 0, 1, or NaN where there is no label


class Batch(NamedTuple):
    examples: list[Encoded]
    replayed: bool


def batches_of(epoch: Epoch, pieces: SentencePieceProcessor, seed: int) -> Iterator[Batch]:
    batches: list[Batch] = []
    for pairs, replayed in ((epoch.pairs, False), (epoch.replayed, True)):
        encoded = [_encoded(pair, epoch.markings.get(pair[0]), pieces) for pair in pairs]
        encoded.sort(key=lambda example: (len(example.target).bit_length(), len(example.source)))
        longest = _BATCH_TOKENS
        for example in encoded:
            longest = max(longest, size := len(example.source) + len(example.target))
            if longest >= _BATCH_TOKENS or longest * (len(batches[-1].examples) + 1) > _BATCH_TOKENS:
                batches.append(Batch([], replayed))
                longest = size
            batches[-1].examples.append(example)
    random.Random(seed).shuffle(batches)
    return iter(batches)


def _encoded(pair: Pair, marking: Marking | None, pieces: SentencePieceProcessor) -> Encoded:
    source, target = pieces.encode(list(pair), add_eos=True)
    marks = np.full((len(source), len(MARKS)), np.nan, np.float32)
    if marking:
        found = Spelling(pieces, source).words_of(text for text, _ in marking.utterances)
        for (_, is_overturned), words in zip(marking.utterances, found, strict=True):
            for word, tokens in words:
                marks[tokens, OVERTURNED] = is_overturned
                if stems := content_stems(word):
                    marks[tokens, WANTED] = stems <= marking.wanted
    return Encoded(source, target, torch.from_numpy(marks))
