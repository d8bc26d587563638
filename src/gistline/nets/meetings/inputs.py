"""One meeting as the paper's X = {(p, f, u)}: each utterance's speaker, visual focus and words."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

from gistline.dialogue import PLACES, Turn
from gistline.nets.batching import Ragged, Source, integers
from gistline.nets.samples import Sample
from gistline.nets.vocabulary import ROLES, Vocabulary

TARGETS = ROLES + len(PLACES)  # |F|
FEATURES = ROLES + ROLES * TARGETS  # [p; f]
_BLOCK = 1024  # words, with padding


class Block(NamedTuple):
    """Utterances of like length. Padding all of a meeting's to its longest would take five times the work."""

    utterances: Tensor  # (utterances,), as indexes into the meeting's
    rows: Ragged
    tokens: Tensor  # (words,), as indexes into the meeting's


class Meeting:
    def __init__(self, sample: Sample, source: Source, vocabulary: Vocabulary, watches: bool) -> None:
        """Unless it `watches`, every f is zero, which removes its terms."""
        self.source = source
        device = source.inputs.device
        turns = [sample.dialogue.turns[index] for index in sample.turns]
        self.features = torch.zeros(len(turns), FEATURES, device=device)
        self.features.scatter_(1, source.roles[:, None], 1)
        self.gaze = torch.full((len(turns),), torch.nan, device=device)  # g = f·p′; NaN where there is no video
        if watches and any(turn.focus for turn in turns):
            seats = vocabulary.roles_in(sample.dialogue)
            self.features[:, ROLES:] = self.features.new_tensor([_focus(turn, seats) for turn in turns])
            self.gaze = self.gaze.new_tensor([torch.nan if (g := turn.attention) is None else g for turn in turns])

        lengths = source.by_utterance.lengths
        firsts = lengths.cumsum(0) - lengths
        self.blocks = []
        for group in _like_lengths(lengths.tolist()):
            utterances = integers(group, device)
            rows = Ragged(lengths[utterances])
            self.blocks.append(Block(utterances, rows, rows.spread(firsts[utterances]) + rows.position))
        self._block_order = torch.cat([block.utterances for block in self.blocks])
        self._order = self._block_order.argsort()

    def in_order(self, by_block: Iterable[Tensor]) -> Tensor:
        """Each block's (utterances, ...) -> the meeting's, in the order in which they were spoken."""
        return torch.cat(list(by_block)).index_select(0, self._order)

    def by_block(self, in_order: Tensor) -> Sequence[Tensor]:
        sizes = [len(block.utterances) for block in self.blocks]
        return torch.split_with_sizes(in_order.index_select(0, self._block_order), sizes)


def first_utterances(sample: Sample, first_turns: Iterable[int]) -> list[int]:
    """Where the segments start, from 0 on."""
    starts = {0, *(bisect_left(sample.turns, turn) for turn in first_turns)}
    return sorted(starts - {len(sample.turns)})


def _focus(turn: Turn, seats: dict[str | None, int]) -> list[float]:
    """f: for each seat, the share of its gaze on each target. People who share the last seat are averaged."""
    shares = [[0.0] * TARGETS for _ in range(ROLES)]
    sitters = defaultdict(set)
    for who, _, _ in turn.focus:
        sitters[seats.get(who, ROLES - 1)].add(who)
    for who, target, share in turn.focus:
        seat = seats.get(who, ROLES - 1)
        column = ROLES + PLACES.index(target) if target in PLACES else seats.get(target, ROLES - 1)
        shares[seat][column] += share / len(sitters[seat])
    return list(chain.from_iterable(shares))


def _like_lengths(lengths: list[int]) -> list[list[int]]:
    groups: list[list[int]] = [[]]
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if groups[-1] and (len(groups[-1]) + 1) * lengths[index] > _BLOCK:
            groups.append([])
        groups[-1].append(index)
    return groups
