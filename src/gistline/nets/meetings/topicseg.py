"""TopicSeg: one encoder, a decoder that segments the meeting, and one that writes while attending to the segments."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from rouge_score.rouge_scorer import RougeScorer
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from gistline.nets.base import Net, Recipe, Written
from gistline.nets.batching import Target
from gistline.nets.meetings.gist import Gist
from gistline.nets.meetings.hierarchy import HierarchicalAttention, Memory
from gistline.nets.meetings.inputs import FEATURES, Meeting, first_utterances
from gistline.nets.meetings.presets import PRESETS, WRITE_FIRST, MeetingSettings
from gistline.nets.meetings.segmenter import Segmenter
from gistline.nets.pointer import Copy, Prediction
from gistline.nets.recurrent import BiLSTM
from gistline.nets.samples import Sample
from gistline.nets.vocabulary import Vocabulary
from gistline.topics.segment import segment
from gistline.transcript import Transcript

_AT_ONCE = 64_000_000  # floats of (words, attention width, steps); beyond it, the backward pass computes them again


class Encoded(NamedTuple):
    utterances: Tensor  # h, and [p; f] embedded (utterances, 2 encoder + embedding)
    starts: list[int]  # each segment's first utterance
    memory: Memory
    words: Tensor  # w (padded words, 2 encoder), in the order of the attention
    copyable: Tensor  # their ids (padded words,)
    gist_in: Tensor  # (embedding,), which the decoder reads at every step
    gist_out: Tensor  # (embedding,), which is added to its output


class TopicSeg(Net):
    copies = True
    settings: MeetingSettings

    def __init__(
        self, settings: MeetingSettings, vocabulary: Vocabulary, watches: bool = False, literal: bool = False
    ) -> None:
        super().__init__(settings, vocabulary)
        self.watches = watches
        embedding, encoded, width = settings.embedding, 2 * settings.encoder, settings.width
        self.embedding = nn.Embedding(len(vocabulary), embedding)
        self.dropout = nn.Dropout(settings.dropout)
        self.word_encoder = BiLSTM(embedding, settings.encoder)
        self.features = nn.Linear(FEATURES, embedding, bias=False)
        # An LSTM and not a GRU, for which PyTorch has no fused kernel on a CPU.
        self.utterance_encoder = BiLSTM(encoded + embedding, settings.encoder)
        self.segmenter = Segmenter(encoded + embedding, settings.encoder)
        self.gist = Gist(len(vocabulary), 2 * embedding, settings.dropout)
        self.decoder = nn.LSTM(2 * embedding, width)
        self.attention = HierarchicalAttention(encoded, width, settings.attention, literal)
        self.output = nn.Linear(width + encoded, embedding)
        self.output_bias = nn.Parameter(torch.zeros(len(vocabulary)))
        self.p_gen = nn.Linear(encoded + width + 2 * embedding, 1)
        nn.init.normal_(self.embedding.weight, std=embedding**-0.5)  # it is the output layer too
        nn.init.zeros_(self.features.weight)  # so that a net that has never seen focus ignores it
        nn.init.constant_(self.p_gen.bias, WRITE_FIRST)
        self._stand_in_topics: WeakKeyDictionary[Sample, list[int]] = WeakKeyDictionary()

    def embed(self, words: Tensor) -> Tensor:
        embedded: Tensor = self.embedding(words) * self.settings.embedding**0.5
        return embedded

    def encode(self, sample: Sample, starts: list[int] | None = None) -> Encoded:
        """Without `starts`, it finds the segments itself."""
        source = self.source([sample])
        meeting = Meeting(sample, source, self.vocabulary, self.watches)
        blocks = meeting.blocks
        embedded = self.embed(source.inputs[torch.cat([block.tokens for block in blocks])])
        words = [
            block.rows.pad(self.word_encoder(inputs, block.rows)[0])
            for block, inputs in zip(blocks, embedded.split([len(block.tokens) for block in blocks]), strict=True)
        ]
        means = meeting.in_order(w.sum(1) for w in words) / source.by_utterance.lengths[:, None]
        features = self.features(meeting.features)
        h, _ = self.utterance_encoder(torch.cat([self.dropout(means), features], -1), source.utterances)
        utterances = torch.cat([self.dropout(h), features], -1)
        starts = starts or self.segmenter.find(utterances)
        return Encoded(
            utterances,
            starts,
            self.attention.remember(meeting, words, starts),
            torch.cat([w.flatten(0, 1) for w in words]),
            torch.cat([block.rows.pad(source.copyable[0, block.tokens]).flatten() for block in blocks]),
            *self.gist(source.inputs).chunk(2),
        )

    def decoder_inputs(self, encoded: Encoded, words: Tensor) -> Tensor:
        embedded = self.embed(encoded.memory.meeting.source.known(words, torch.zeros_like(words)))
        inputs: Tensor = self.dropout(torch.cat([embedded, encoded.gist_in.expand_as(embedded)], -1))
        return inputs

    def predict(self, encoded: Encoded, inputs: Tensor, states: Tensor) -> Prediction:
        """As in PGN, with α as the copy distribution. From x and d, each (rows, ...)."""
        attention = self.attention(encoded.memory, states)
        contexts = attention @ encoded.words
        hidden = self.output(self.dropout(torch.cat([states, contexts], -1))) + encoded.gist_out
        p_gen = self.p_gen(torch.cat([contexts, states, inputs], -1)).sigmoid()
        copy = Copy(
            p_gen, attention, encoded.copyable.expand_as(attention), encoded.memory.meeting.source.extended_size
        )
        return Prediction(functional.linear(hidden, self.embedding.weight, self.output_bias), copy)

    def loss(self, samples: Sequence[Sample], stage: str) -> Tensor:
        """-log P(Y, S | X). Words far outnumber boundaries, so each term is averaged on its own."""
        return torch.stack([torch.add(*self._losses(sample)) for sample in samples]).mean()

    def _losses(self, sample: Sample) -> tuple[Tensor, Tensor]:
        encoded = self.encode(sample, first_utterances(sample, sample.topics or self._stand_ins(sample)))
        target = Target([[sample.summary]], self.device)
        inputs = self.decoder_inputs(encoded, target.inputs)
        states, _ = self.decoder(inputs[:, None])

        def likelihood(inputs: Tensor, states: Tensor, outputs: Tensor) -> Tensor:
            return self.predict(encoded, inputs, states).log_probability(outputs)

        steps = max(1, _AT_ONCE // (len(encoded.words) * self.settings.attention))
        pieces = zip(inputs.split(steps), states[:, 0].split(steps), target.outputs.split(steps), strict=True)
        run = partial(checkpoint, likelihood, use_reentrant=False) if len(inputs) > steps else likelihood
        writing = -torch.cat([run(*piece) for piece in pieces]).mean()
        return writing, self.segmenter.loss(encoded.utterances, encoded.starts)

    def _stand_ins(self, sample: Sample) -> list[int]:
        """A meeting with no labelled topics is taught those of gistline's own segmenter."""
        if sample not in self._stand_in_topics:
            transcript = Transcript(sample.dialogue)
            self._stand_in_topics[sample] = [transcript[topic.start].turn for topic in segment(transcript)[1:]]
        return self._stand_in_topics[sample]

    def validation_loss(self, samples: Sequence[Sample], stage: str) -> float:
        """Of the summary alone: the few boundaries would add more noise than signal."""
        if not self.settings.stop_on_rouge:
            return fmean(float(self._losses(sample)[0]) for sample in samples)
        scorer = RougeScorer(["rouge2"], use_stemmer=True)
        references = (sample.text(sample.summary, self.vocabulary) for sample in samples)
        outputs = (written.text for written in self.write(samples))
        return -fmean(score["rouge2"].fmeasure for score in map(scorer.score, references, outputs))

    def write_batch(self, samples: Sequence[Sample]) -> list[Written]:
        """One meeting is work enough for a batch."""
        return list(map(self._write, samples))

    def _write(self, sample: Sample) -> Written:
        encoded = self.encode(sample)
        (found,) = self.find_words(_Decoding(self, encoded), 1)
        topics = sorted({sample.turns[start] for start in encoded.starts})[1:]
        return Written([self.passage(sample, found)], [0, *topics])


class _Decoding:
    def __init__(self, net: TopicSeg, encoded: Encoded) -> None:
        self.net, self.encoded = net, encoded
        start = encoded.words.new_zeros(1, 1, net.settings.width)
        self.state = start, start

    def step(self, words: Tensor) -> Tensor:
        inputs = self.net.decoder_inputs(self.encoded, words)
        states, self.state = self.net.decoder(inputs[None], self.state)
        return self.net.predict(self.encoded, inputs, states[0]).log_probabilities()

    def keep(self, rows: Tensor) -> None:
        self.state = self.state[0][:, rows], self.state[1][:, rows]


_LONGEST = 60_000  # tokens: five hours of talk
TOPICSEG = Recipe("TopicSeg", TopicSeg, PRESETS, kind="meeting", longest=_LONGEST)
VFOA = replace(TOPICSEG, title="TopicSeg+VFOA", build=partial(TopicSeg, watches=True))
LITERAL = replace(TOPICSEG, title="TopicSeg+VFOA, literal", build=partial(TopicSeg, watches=True, literal=True))
