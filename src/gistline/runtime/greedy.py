"""Greedy search, with a guess at the next few tokens where one text is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from gistline.heads import Floats, softmax

if TYPE_CHECKING:
    from gistline.runtime.network import Decoding

START, END, _UNKNOWN = 0, 1, 2
_MAX_OUTPUT = 400  # tokens; only a loop gets this far
_LOOP = 24  # tokens; the writer never has a reason to say so many twice
_PERSISTENCE = 2.0  # against the end of the text: greedy search stops early, and leaves points out
_GUESS = 3  # tokens


@dataclass
class Text:
    source: Sequence[int]
    tokens: list[int] = field(default_factory=lambda: [START])
    doubts: list[float] = field(default_factory=list)  # negative log probabilities

    @property
    def is_finished(self) -> bool:
        tokens, last = self.tokens, self.tokens[-_LOOP:]
        loops = any(tokens[at] == last[0] and tokens[at : at + _LOOP] == last for at in range(len(tokens) - _LOOP))
        return tokens[-1] == END or len(tokens) > _MAX_OUTPUT or loops

    def guess(self) -> list[int]:
        """A summary copies much: what follows the longest match of its end in the source."""
        for size in (3, 2, 1):
            end = self.tokens[-size:]
            for at in range(size, len(self.source)):
                if self.source[at - 1] == end[-1] and self.source[at - size : at] == end:
                    return list(self.source[at : at + _GUESS])
        return []

    def extend(self, logits: Floats, guess: list[int]) -> None:
        """Take the next token, and one more for each that was guessed rightly."""
        logits[:, [START, _UNKNOWN]] = -np.inf
        logits[:, END] -= _PERSISTENCE
        for place, chances in enumerate(softmax(logits)):
            self.tokens.append(token := int(chances.argmax()))
            self.doubts.append(float(-np.log(chances[token])))
            if guess[place : place + 1] != [token] or self.is_finished:
                break


def write(texts: Sequence[Text], decoding: "Decoding", vocabulary: int) -> None:
    """A step for one text waits on memory, so it checks a guess almost for nothing. A batch has no time to spare."""
    writing = list(texts)
    while writing:
        guess = writing[0].guess() if len(writing) == 1 else []
        logits = decoding.step([[text.tokens[-1], *guess] for text in writing])[..., :vocabulary]
        for text, own in zip(writing, logits, strict=True):
            text.extend(own, guess)
        decoding.keep(len(writing[0].tokens) - 1)
        for row in reversed(range(len(writing))):
            if writing[row].is_finished:
                decoding.drop(row)
                writing[row] = writing[-1]
                writing.pop()
