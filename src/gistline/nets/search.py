"""Beam search, greedy search and sampling, for many sequences at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from gistline.nets.vocabulary import PAD, START, STOP

# A hypothesis this many nats behind its beam's best is given up (Freitag and Al-Onaizan, 2017).
_MARGIN = 4.0


@dataclass(frozen=True)
class Search:
    beam: int = 4  # 1 is greedy
    shortest: int = 1  # tokens before the stop symbol
    longest: int = 60
    block_trigrams: bool = False

    def __post_init__(self) -> None:
        if min(self.beam, self.longest) < 1:
            raise ValueError("the beam and the longest length must be at least 1")


class Decoding(Protocol):
    """A decoder's cached state. It starts with one row for each sequence; a sequence's rows stay adjacent."""

    def step(self, words: Tensor) -> Tensor:
        """Each row's last word (rows,) -> log probabilities of its next (rows, words)."""

    def keep(self, rows: Tensor) -> None:
        """Go on with these rows, which may repeat."""


class Hypothesis(NamedTuple):
    words: list[int]  # ending in STOP, unless it reached the longest length
    doubts: list[float]  # each one's negative log probability


@torch.no_grad()
def search(
    decoding: Decoding, count: int, how: Search, banned: Sequence[int], device: torch.device, sample: bool = False
) -> list[Hypothesis]:
    """For each of `count` sequences, the first to end while it leads its beam in mean log probability.

    `banned` words are never written. With `sample`, words are drawn at random and the beam must be 1.
    """
    beam = how.beam
    words = torch.full((count, beam, 1), START, device=device)
    gains = torch.zeros((count, beam, 1), device=device)  # each word's log probability
    live = (torch.arange(beam, device=device) == 0).expand(count, beam)
    ended = torch.zeros_like(live)
    sequence = torch.arange(count, device=device)[:, None]
    for length in range(how.longest):
        history = words[live]  # (rows, length + 1)
        scores = decoding.step(history[:, -1])
        scores[:, [PAD, START, *banned]] = -torch.inf
        if length < how.shortest:
            scores[:, STOP] = -torch.inf
        if how.block_trigrams and length > 2:
            repeats = (history[:, :-2] == history[:, -2:-1]) & (history[:, 1:-1] == history[:, -1:])
            scores.scatter_(1, torch.where(repeats, history[:, 2:], PAD), -torch.inf)
        width = min(beam, scores.shape[1])
        chosen = scores.softmax(-1).multinomial(1) if sample else scores.topk(width).indices

        # A live hypothesis has `width` continuations; one that has ended has one, which is free.
        next_words = words.new_full((count, beam, width), PAD)
        next_gains = gains.new_full((count, beam, width), -torch.inf)
        next_words[live], next_gains[live] = chosen, scores.gather(1, chosen)
        next_gains[..., 0].masked_fill_(ended, 0)
        lengths = (words != PAD).sum(-1, keepdim=True) - ended[..., None].long()
        means, best = ((gains.sum(-1, keepdim=True) + next_gains) / lengths).flatten(1).topk(beam)
        parent, child = best // width, best % width  # each (count, beam)
        words = torch.cat([words[sequence, parent], next_words[sequence, parent, child, None]], -1)
        gains = torch.cat([gains[sequence, parent], next_gains[sequence, parent, child, None]], -1)

        rows = (live.flatten().cumsum(0) - 1).view(count, beam)[sequence, parent]
        possible = means > -torch.inf
        ended = possible & (ended[sequence, parent] | (words[..., -1] == STOP))
        live = possible & ~ended & ~ended[:, :1] & ((means[:, :1] - means) * (length + 1) < _MARGIN)
        if not live.any():
            break
        decoding.keep(rows[live])
    best_words, best_doubts = words[:, 0, 1:].tolist(), (-gains[:, 0, 1:]).tolist()
    sizes = (words[:, 0, 1:] != PAD).sum(-1).tolist()
    return [Hypothesis(w[:size], d[:size]) for w, d, size in zip(best_words, best_doubts, sizes, strict=True)]
