"""The Transformer decoder that writes words: alone in the baselines, and guided by the Leader in Liu et al. (2019)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gistline.nets.attention import masked_softmax
from gistline.nets.base import Settings
from gistline.nets.batching import Ragged, Source, Target
from gistline.nets.pointer import Copy, Prediction
from gistline.nets.transformer import Decoder, Embedding, Memory, Steps


class Reading(NamedTuple):
    """A batch of dialogues, as the writer consults it."""

    source: Source
    tokens: Tensor  # m (batch, source, width)
    memories: list[Memory]


class PointerHead(nn.Module):
    """One more attention head over all the dialogue's tokens, and the gate that mixes it in.

    Our addition: the head may favour the token that follows the word just written. That copies a phrase, or a
    Chinese name, in order, which a small net otherwise learns late.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.follow, self.p_gen = nn.Linear(width, width), nn.Linear(width, 1), nn.Linear(2 * width, 1)

    def forward(self, states: Tensor, last_words: Tensor, dialogues: Ragged, reading: Reading) -> Copy:
        source, tokens, _ = reading
        words = dialogues.spread(source.copyable)  # (rows, source)
        scores = dialogues.pack(dialogues.pad(self.query(states) * states.shape[1] ** -0.5) @ tokens.mT)
        follows = functional.pad(words[:, :-1] == last_words[:, None], (1, 0))
        attention = masked_softmax(scores + self.follow(states) * follows, dialogues.spread(source.by_dialogue.mask))
        context = dialogues.pack(dialogues.pad(attention) @ tokens)
        return Copy(self.p_gen(torch.cat([states, context], -1)).sigmoid(), attention, words, source.extended_size)


class Writer(nn.Module):
    def __init__(self, words: int, settings: Settings, copies: bool = False) -> None:
        super().__init__()
        self.embedding = Embedding(words, settings)  # the encoder's too
        self.decoder = Decoder(settings)
        self.pointer = PointerHead(settings.width) if copies else None

    def read(self, source: Source, tokens: Tensor) -> Reading:
        return Reading(source, source.by_dialogue.pad(tokens), self.decoder.remember(tokens, source.by_dialogue))

    def forward(self, reading: Reading, target: Target, guides: Tensor | None = None) -> Tensor:
        """log π^f of each target word. A sequence's guide (sequences, width) is added to all its inputs."""
        source, sequences, dialogues = reading.source, target.by_sequence, target.by_dialogue
        inputs = self.embedding(source.known(target.inputs, dialogues.row), sequences.position)
        if guides is not None:
            inputs = inputs + sequences.spread(guides)
        states, _ = self.decoder(inputs, sequences, dialogues, reading.memories)
        outputs = target.outputs if self.pointer else source.known(target.outputs, dialogues.row)
        return self.predict(states, target.inputs, dialogues, reading).log_probability(outputs)

    def predict(self, states: Tensor, last_words: Tensor, dialogues: Ragged, reading: Reading) -> Prediction:
        copy = self.pointer(states, last_words, dialogues, reading) if self.pointer else None
        return Prediction(self.embedding.logits(states), copy)


class Writing:
    """The writer's state in a search. `dialogues` and `guides` have a row for each sequence to be written."""

    def __init__(self, writer: Writer, reading: Reading, dialogues: Tensor, guides: Tensor | None = None) -> None:
        self.writer, self.reading, self.guides = writer, reading, guides
        self.steps = Steps(writer.decoder, reading.memories, dialogues)

    def step(self, words: Tensor) -> Tensor:
        inputs = self.writer.embedding(self.reading.source.known(words, self.steps.dialogues), self.steps.positions)
        states, dialogues = self.steps.advance(inputs if self.guides is None else inputs + self.guides)
        return self.writer.predict(states, words, dialogues, self.reading).log_probabilities()

    def keep(self, rows: Tensor) -> None:
        self.steps.keep(rows)
        self.guides = None if self.guides is None else self.guides[rows]
