"""Self-critical training (Rennie et al., 2017) with ROUGE-L as the reward."""

from collections.abc import Hashable, Sequence

from torch import Tensor

from gistline.nets.batching import Ragged
from gistline.nets.vocabulary import STOP


def rouge_l(written: Sequence[Hashable], reference: Sequence[Hashable]) -> float:
    """F1 of the longest common subsequence, from 0 to 1."""
    longest = [0] * (len(reference) + 1)
    for word in written:
        diagonal = 0
        for place, other in enumerate(reference, 1):
            above = longest[place]
            longest[place] = diagonal + 1 if word == other else max(above, longest[place - 1])
            diagonal = above
    return 2 * longest[-1] / (len(written) + len(reference) or 1)


def rewards(written: Sequence[list[int]], references: Sequence[list[int]]) -> list[float]:
    """R of each sequence. The stop symbol earns nothing."""
    pairs = zip(written, references, strict=True)
    return [rouge_l(*([word for word in words if word != STOP] for words in pair)) for pair in pairs]


def mean_by_dialogue(terms: Tensor, dialogues: Ragged) -> Tensor:
    """The paper's 1/n and 1/Σn_i, then the mean over the batch."""
    return (dialogues.sum(terms) / dialogues.lengths).mean()
