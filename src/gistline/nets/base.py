"""What every net is, and what the trainer needs to know of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from gistline.nets.batching import Source, batches
from gistline.nets.samples import Sample
from gistline.nets.search import Decoding, Hypothesis, Search, search
from gistline.nets.vocabulary import SYMBOLS, UNKNOWN, Vocabulary

LIKELIHOOD = "likelihood"  # the stage that every net starts with
_READING_BATCH = 64


@dataclass(frozen=True)
class Settings:
    """Sizes and rates, saved with the weights. A net that has more of them subclasses this."""

    width: int
    vocabulary: int  # at most
    layers: int = 1  # in each stack
    heads: int = 4
    dropout: float = 0.0
    word_dropout: float = 0.0  # the share of a dialogue's words that training reads as unknown
    batch: int = 16
    learning_rate: float = 1e-3
    warm_up: int = 40  # steps
    gradient_norm: float = 2.0
    search: Search = field(default_factory=Search)


class Stage(NamedTuple):
    """A part of training. Each starts from the best weights of the one before."""

    name: str = LIKELIHOOD
    share: float = 1.0  # of the budget
    rate: float = 1.0  # times the learning rate


class Passage(NamedTuple):
    key: str | None  # None if the net plans no key points
    text: str
    doubts: Sequence[float] = ()  # for each token


@dataclass(frozen=True)
class Written:
    passages: Sequence[Passage]
    topics: Sequence[int] = ()  # the first turn of each, if the net finds topics

    @property
    def text(self) -> str:
        return " ".join(passage.text for passage in self.passages)


class Net(nn.Module, ABC):
    copies = False  # whether it has a pointer

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings, self.vocabulary = settings, vocabulary

    @abstractmethod
    def loss(self, samples: Sequence[Sample], stage: str) -> Tensor:
        """For one batch."""

    @abstractmethod
    def write_batch(self, samples: Sequence[Sample]) -> list[Written]: ...

    def validation_loss(self, samples: Sequence[Sample], stage: str) -> float:
        """What early stopping minimizes, over all held-out samples."""
        groups = ([samples[index] for index in group] for group in batches(samples, self.settings.batch))
        return sum(float(self.loss(group, stage)) * len(group) for group in groups) / len(samples)

    def allow_for(self, samples: Sequence[Sample]) -> None:
        """Let the search run as long as the longest reference, so that no summary like it is cut short."""
        longest = max(self.settings.search.longest, *(len(part) for sample in samples for part in sample.parts))
        self.settings = replace(self.settings, search=replace(self.settings.search, longest=longest))

    @torch.no_grad()
    def write(self, samples: Sequence[Sample]) -> list[Written]:
        """For any number of samples, in order."""
        self.eval()
        written: dict[int, Written] = {}
        for group in batches(samples, _READING_BATCH):
            written.update(zip(group, self.write_batch([samples[index] for index in group]), strict=True))
        return [written[index] for index in range(len(samples))]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def size(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters())

    def source(self, samples: Sequence[Sample]) -> Source:
        source = Source(samples, len(self.vocabulary), self.device)
        if self.training and self.settings.word_dropout:
            dropped = torch.rand(source.inputs.shape, device=self.device) < self.settings.word_dropout
            source.inputs = source.inputs.masked_fill(dropped & (source.inputs >= len(SYMBOLS)), UNKNOWN)
        return source

    def find_words(
        self, decoding: Decoding, count: int, how: Search | None = None, sample: bool = False
    ) -> list[Hypothesis]:
        """A net that cannot copy may write an identifier's shape, which leaves a gap, and so keep its thread."""
        banned = range(UNKNOWN, len(SYMBOLS)) if self.copies else [UNKNOWN]
        return search(decoding, count, how or self.settings.search, banned, self.device, sample)

    def write_whole(self, samples: Sequence[Sample], decoding: Decoding) -> list[Written]:
        """For a net that plans nothing: one passage for each sample."""
        found = self.find_words(decoding, len(samples))
        return [Written([self.passage(sample, words)]) for sample, words in zip(samples, found, strict=True)]

    def passage(self, sample: Sample, found: Hypothesis, key: str | None = None) -> Passage:
        doubts = [doubt for word, doubt in zip(found.words, found.doubts, strict=True) if word >= len(SYMBOLS)]
        return Passage(key, sample.text(found.words, self.vocabulary), doubts)


@dataclass(frozen=True)
class Recipe:
    title: str  # as in its paper's table
    build: Callable[[Any, Vocabulary], Net]  # from settings of its presets' class
    presets: Mapping[str, Settings]  # "small" and "paper"
    stages: tuple[Stage, ...] = (Stage(),)
    kind: str = "support"  # only this kind's summaries are labelled with key points
    plans: bool = False  # whether it predicts key points itself
    longest: int = 20_000  # tokens in a dialogue
