"""The Transformer baselines: one decoder writes the whole summary, with no key points and no pointer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from gistline.nets.base import Net, Recipe, Settings, Written
from gistline.nets.batching import Target
from gistline.nets.dialogue_encoder import DialogueEncoder
from gistline.nets.presets import PAPER, SMALL
from gistline.nets.samples import Sample
from gistline.nets.transformer import Encoder
from gistline.nets.vocabulary import Vocabulary
from gistline.nets.writer import Reading, Writer, Writing


class Transformer(Net):
    """Reads the utterances end to end or, if `hierarchical`, with Leader-Writer's encoder."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary, hierarchical: bool = False) -> None:
        super().__init__(settings, vocabulary)
        self.encoder = DialogueEncoder(settings) if hierarchical else Encoder(settings)
        self.writer = Writer(len(vocabulary), settings)

    def read(self, samples: Sequence[Sample]) -> Reading:
        source, words = self.source(samples), self.writer.embedding
        if isinstance(self.encoder, DialogueEncoder):
            _, tokens = self.encoder(source, words)
        else:
            tokens = self.encoder(words(source.inputs, source.by_dialogue.position), source.by_dialogue)
        return self.writer.read(source, tokens)

    def loss(self, samples: Sequence[Sample], stage: str) -> Tensor:
        target = Target([[sample.summary] for sample in samples], self.device)
        return -torch.mean(self.writer(self.read(samples), target))

    def write_batch(self, samples: Sequence[Sample]) -> list[Written]:
        writing = Writing(self.writer, self.read(samples), torch.arange(len(samples), device=self.device))
        return self.write_whole(samples, writing)


FLAT = Recipe("Transformer", Transformer, {"small": SMALL, "paper": replace(PAPER, layers=4)})
HIERARCHICAL = Recipe(
    "Hierarchical Transformer", partial(Transformer, hierarchical=True), {"small": SMALL, "paper": PAPER}
)
