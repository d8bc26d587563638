"""What the decoder knows of the whole meeting. The paper does not say how its decoder starts, so this is ours."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Gist(nn.Module):
    """A linear map of how the meeting's word counts differ from the mean training meeting's.

    A hundred meetings are few to learn attention from. This is a shorter way from what was said to what is written.
    """

    usual: Tensor
    seen: Tensor

    def __init__(self, words: int, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.weight = nn.Parameter(torch.zeros(words, width))
        self.register_buffer("usual", torch.zeros(words))
        self.register_buffer("seen", torch.zeros(()))

    def forward(self, words: Tensor) -> Tensor:
        """(words,) -> (width,)"""
        counts = functional.normalize(words.bincount(minlength=len(self.usual)).float().log1p(), dim=0)
        if self.training:
            self.usual.lerp_(counts, 1 / self.seen.add_(1))
        unusual: Tensor = self.dropout(functional.normalize(counts - self.usual, dim=0))
        return unusual @ self.weight
