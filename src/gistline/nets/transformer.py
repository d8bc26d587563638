"""Transformer stacks (Vaswani et al., 2017) over packed sequences, with layer norm before each block."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gistline.nets.base import Settings
from gistline.nets.batching import Ragged


class Memory(NamedTuple):
    """What one attention block looks at, projected once."""

    keys: Tensor  # (rows, heads, length, head width)
    values: Tensor
    mask: Tensor | None = None  # (rows, 1, 1, length)


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] * 1000 ** -torch.linspace(0, 1, width // 2)
    return torch.cat([angles.sin(), angles.cos()], -1)


class Embedding(nn.Module):
    """Symbols with sinusoidal positions, which fit any length. The same table scores the output."""

    def __init__(self, symbols: int, settings: Settings) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(symbols, settings.width) * settings.width**-0.5)
        self.bias = nn.Parameter(torch.zeros(symbols))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, symbols: Tensor, positions: Tensor) -> Tensor:
        """Both (items,) -> (items, width)"""
        width = self.table.shape[1]
        places = sinusoids(int(positions.max()) + 1, width).to(positions.device).index_select(0, positions)
        embedded: Tensor = self.dropout(places.add(self.table.index_select(0, symbols), alpha=width**0.5))
        return embedded

    def logits(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.table, self.bias)


class MultiHeadAttention(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        if settings.width % settings.heads:
            raise ValueError("the heads must divide the width")
        self.heads = settings.heads
        self.query, self.key, self.value, self.out = (nn.Linear(settings.width, settings.width) for _ in range(4))

    def remember(self, states: Tensor, rows: Ragged) -> Memory:
        return Memory(
            self._split(self.key(states), rows), self._split(self.value(states), rows), rows.mask[:, None, None]
        )

    def forward(self, states: Tensor, rows: Ragged, memory: Memory, causal: bool = False) -> Tensor:
        """Each row's items (items, width) attend to that row of the memory."""
        keys, values, mask = memory
        # Padding comes last, so a causal mask hides it too.
        mixed = functional.scaled_dot_product_attention(
            self._split(self.query(states), rows), keys, values, None if causal else mask, is_causal=causal
        )
        joined: Tensor = self.out(rows.pack(mixed.transpose(1, 2)).flatten(1))
        return joined

    def _split(self, states: Tensor, rows: Ragged) -> Tensor:
        return rows.pad(states).view(*rows.mask.shape, self.heads, -1).transpose(1, 2)


class EncoderLayer(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        self.norm, self.attention = nn.LayerNorm(width), MultiHeadAttention(settings)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.ReLU(inplace=True), nn.Linear(4 * width, width)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, states: Tensor, rows: Ragged) -> Tensor:
        normed = self.norm(states)
        states = states + self.dropout(self.attention(normed, rows, self.attention.remember(normed, rows)))
        return torch.add(states, self.dropout(self.feed_forward(states)))


class Encoder(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.layers = nn.ModuleList(EncoderLayer(settings) for _ in range(settings.layers))
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, states: Tensor, rows: Ragged) -> Tensor:
        """(items, width), each seeing its own row."""
        for layer in self.layers:
            states = layer(states, rows)
        normed: Tensor = self.norm(states)
        return normed


class DecoderLayer(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.own = EncoderLayer(settings)  # its blocks, with attention to the source between them
        self.norm, self.attention = nn.LayerNorm(settings.width), MultiHeadAttention(settings)

    def forward(
        self, states: Tensor, sequences: Ragged, dialogues: Ragged, source: Memory, past: Memory | None
    ) -> tuple[Tensor, Memory]:
        own = self.own
        normed = own.norm(states)
        seen = own.attention.remember(normed, sequences)
        if past is not None:
            seen = Memory(torch.cat([past.keys, seen.keys], 2), torch.cat([past.values, seen.values], 2))
        states = states + own.dropout(own.attention(normed, sequences, seen, causal=past is None))
        states = states + own.dropout(self.attention(self.norm(states), dialogues, source))
        return states + own.dropout(own.feed_forward(states)), seen


class Decoder(nn.Module):
    """All sequences of a dialogue share its source's keys and values, so neither points nor beams copy them."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.layers = nn.ModuleList(DecoderLayer(settings) for _ in range(settings.layers))
        self.norm = nn.LayerNorm(settings.width)

    def remember(self, states: Tensor, dialogues: Ragged) -> list[Memory]:
        return [layer.attention.remember(states, dialogues) for layer in self.layers if isinstance(layer, DecoderLayer)]

    def forward(
        self,
        states: Tensor,
        sequences: Ragged,
        dialogues: Ragged,
        source: Sequence[Memory],
        past: Sequence[Memory] = (),
    ) -> tuple[Tensor, list[Memory]]:
        """(items, width): whole sequences, or one more item of each after its `past`. Also gives the new past."""
        seen = []
        for number, layer in enumerate(self.layers):
            states, memory = layer(states, sequences, dialogues, source[number], past[number] if past else None)
            seen.append(memory)
        return self.norm(states), seen


class Steps:
    """Running a decoder one position at a time, on cached keys and values."""

    def __init__(self, decoder: Decoder, source: Sequence[Memory], dialogues: Tensor) -> None:
        self.decoder, self.source = decoder, source
        self.dialogues = dialogues  # of each row, in ascending order
        self.past: list[Memory] = []

    @property
    def positions(self) -> Tensor:
        return torch.full_like(self.dialogues, self.past[0].keys.shape[2] if self.past else 0)

    def advance(self, inputs: Tensor) -> tuple[Tensor, Ragged]:
        """(rows, width) -> their states, and how the rows divide into dialogues."""
        by_dialogue = Ragged(self.dialogues.bincount(minlength=len(self.source[0].keys)))
        singly = Ragged(torch.ones_like(self.dialogues))
        states, self.past = self.decoder(inputs, singly, by_dialogue, self.source, self.past)
        return states, by_dialogue

    def keep(self, rows: Tensor) -> None:
        self.dialogues = self.dialogues[rows]
        self.past = [Memory(keys.index_select(0, rows), values.index_select(0, rows)) for keys, values, _ in self.past]
