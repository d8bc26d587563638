"""The LSTM baselines: Seq2seq, Seq2seq with attention, and the Pointer-Generator of See et al. (2017).

All train with Adam, where See et al. use Adagrad, so that one trainer serves every net.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from gistline.nets.attention import AdditiveAttention, masked_softmax
from gistline.nets.base import Net, Recipe, Settings, Stage, Written
from gistline.nets.batching import Ragged, Source, Target
from gistline.nets.pointer import Copy, Prediction
from gistline.nets.presets import PAPER, SMALL
from gistline.nets.samples import Sample
from gistline.nets.vocabulary import Vocabulary

COVERAGE = "coverage"  # the short last stage
_COVERAGE_WEIGHT = 1.0  # λ


class BiLSTM(nn.Module):
    """Two one-way LSTMs on padded rows: on a CPU, several times faster than one on a PackedSequence."""

    def __init__(self, inputs: int, width: int, layers: int = 1) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(inputs, width, layers, batch_first=True) for _ in range(2))

    def forward(self, inputs: Tensor, rows: Ragged) -> tuple[Tensor, Tensor]:
        """(items, inputs) -> every state (items, 2 width), and both directions' last (rows, 2 width)."""
        ahead = rows.pack(self.ahead(rows.pad(inputs))[0])
        back = rows.pack(self.back(rows.pad(rows.reverse(inputs)))[0])
        last = rows.lengths.cumsum(0) - 1
        return torch.cat([ahead, rows.reverse(back)], -1), torch.cat([ahead[last], back[last]], -1)


class Encoded(NamedTuple):
    source: Source
    states: Tensor  # h (batch, source, 2 width)
    start: tuple[Tensor, Tensor]  # the decoder's first hidden and cell states, each (layers, batch, width)


class Seq2seq(Net):
    def __init__(self, settings: Settings, vocabulary: Vocabulary, attends: bool = False, copies: bool = False) -> None:
        super().__init__(settings, vocabulary)
        width = settings.width
        context = 2 * width if attends else 0
        self.attends, self.copies = attends, copies
        self.embedding = nn.Sequential(nn.Embedding(len(vocabulary), width), nn.Dropout(settings.dropout))
        self.encoder = BiLSTM(width, width, settings.layers)
        self.bridge = nn.Linear(2 * width, 2 * width * settings.layers)
        self.decoder = nn.LSTM(width, width, settings.layers, batch_first=True)
        self.output = nn.Sequential(  # eq. 4
            nn.Linear(width + context, width), nn.Dropout(settings.dropout), nn.Linear(width, len(vocabulary))
        )
        if attends:
            self.attention = AdditiveAttention(context, width, width // 2)
        if copies:
            self.p_gen = nn.Linear(context + 2 * width, 1)  # eq. 8
            self.w_coverage = nn.Parameter(torch.zeros(width // 2))  # stays zero, so off, until its stage

    def encode(self, samples: Sequence[Sample]) -> Encoded:
        source = self.source(samples)
        states, last = self.encoder(self.embedding(source.inputs), source.by_dialogue)
        hidden, cell = self.bridge(last).tanh().unflatten(1, (2, self.settings.layers, -1)).permute(1, 2, 0, 3)
        return Encoded(source, source.by_dialogue.pad(states), (hidden.contiguous(), cell.contiguous()))

    def attend(self, keys: Tensor, state: Tensor, mask: Tensor, coverage: Tensor) -> Tensor:
        """Eq. 11: one step's attention (rows, source), which knows where the earlier steps looked."""
        keys = torch.addcmul(keys, coverage[..., None], self.w_coverage) if self.copies else keys
        return masked_softmax(self.attention(keys, state), mask)

    def predict(self, inputs: Tensor, states: Tensor, contexts: Tensor, copy: tuple[Tensor, Tensor, int]) -> Prediction:
        """From x, s and h*, each (rows, ...), and the attention, words and extended size to copy by."""
        logits = self.output(torch.cat([states, contexts], -1))
        if not self.copies:
            return Prediction(logits)
        return Prediction(logits, Copy(self.p_gen(torch.cat([contexts, states, inputs], -1)).sigmoid(), *copy))

    def loss(self, samples: Sequence[Sample], stage: str) -> Tensor:
        source, memory, start = self.encode(samples)
        target = Target([[sample.summary] for sample in samples], self.device)
        steps = target.by_dialogue
        inputs = self.embedding(source.known(target.inputs, steps.row))
        states = self.decoder(steps.pad(inputs), start)[0]  # (batch, steps, width)
        outputs = target.outputs if self.copies else source.known(target.outputs, steps.row)
        if not self.attends:
            return -Prediction(self.output(steps.pack(states))).log_probability(outputs).mean()
        attention = self._attention(memory, states, source.by_dialogue.mask, stage == COVERAGE)
        copy = steps.pack(attention), steps.spread(source.copyable), source.extended_size
        prediction = self.predict(inputs, steps.pack(states), steps.pack(attention @ memory), copy)
        losses = -prediction.log_probability(outputs)
        if stage == COVERAGE:
            losses = losses + _COVERAGE_WEIGHT * steps.pack(coverage_loss(attention))
        return losses.mean()

    def _attention(self, memory: Tensor, states: Tensor, mask: Tensor, covered: bool) -> Tensor:
        """(batch, steps, source). Only coverage makes a step wait for the one before."""
        keys = self.attention.keys(memory)
        if not covered:
            # A few steps at a time, so that (batch, steps, source, width) stays in the processor's cache.
            scores = [self.attention(keys[:, None], some) for some in states.split(4, 1)]
            return masked_softmax(torch.cat(scores, 1), mask[:, None])
        coverage, attention = keys.new_zeros(mask.shape), []
        for state in states.unbind(1):
            attention.append(self.attend(keys, state, mask, coverage))
            coverage = coverage + attention[-1]
        return torch.stack(attention, 1)

    def write_batch(self, samples: Sequence[Sample]) -> list[Written]:
        return self.write_whole(samples, _Decoding(self, self.encode(samples)))


def coverage_loss(attention: Tensor) -> Tensor:
    """Eq. 12: Σ_j min(a_j, c_j). (batch, steps, source) -> (batch, steps)"""
    return torch.minimum(attention, attention.cumsum(1) - attention).sum(-1)


class _Decoding:
    def __init__(self, net: Seq2seq, encoded: Encoded) -> None:
        self.net = net
        self.source, self.memory, self.state = encoded
        self.keys = net.attention.keys(self.memory) if net.attends else None
        self.dialogues = torch.arange(len(self.memory), device=net.device)  # of each row
        self.coverage = self.memory.new_zeros(self.memory.shape[:2])

    def step(self, words: Tensor) -> Tensor:
        net, source, dialogues = self.net, self.source, self.dialogues
        inputs = net.embedding(source.known(words, dialogues))
        states, self.state = net.decoder(inputs[:, None], self.state)
        if self.keys is None:
            return Prediction(net.output(states[:, 0])).log_probabilities()
        attention = net.attend(self.keys[dialogues], states[:, 0], source.by_dialogue.mask[dialogues], self.coverage)
        self.coverage = self.coverage + attention
        rows = Ragged(dialogues.bincount(minlength=len(self.memory)))
        contexts = rows.pack(rows.pad(attention) @ self.memory)
        copy = attention, source.copyable[dialogues], source.extended_size
        return net.predict(inputs, states[:, 0], contexts, copy).log_probabilities()

    def keep(self, rows: Tensor) -> None:
        self.dialogues, self.coverage = self.dialogues[rows], self.coverage[rows]
        self.state = self.state[0][:, rows], self.state[1][:, rows]


_PRESETS = {"small": replace(SMALL, learning_rate=1e-2), "paper": replace(PAPER, layers=2, learning_rate=1e-3)}
SEQ2SEQ = Recipe("Seq2seq", Seq2seq, _PRESETS)
SEQ2SEQ_ATTENTION = Recipe("Seq2seq+Att", partial(Seq2seq, attends=True), _PRESETS)
POINTER_GENERATOR = Recipe(
    "Pointer-Generator",
    partial(Seq2seq, attends=True, copies=True),
    _PRESETS,
    (Stage(share=0.85), Stage(COVERAGE, share=0.15, rate=0.2)),
)
