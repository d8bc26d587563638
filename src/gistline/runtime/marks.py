"""What the large writer's encoder says of each token that it reads, beside what the decoder goes on to write."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

MARKER = "marker"  # the adapter's layer that gives the marks
# Its outputs, as log odds: the token's word belongs in a summary, and a later turn overturns the token's turn.
WANTED, OVERTURNED = MARKS = range(2)
_WORD = re.compile(r"\w+(?:'\w+)?")


@dataclass(frozen=True)
class Mark:
    overturned: float  # the chance that a later turn corrects, cancels or refuses the utterance
    wanted: Mapping[str, float]  # for each of its stems, the chance that a summary needs it


Marks = Mapping[int, Mark]  # by utterance


class Spelling:
    """Tokens as text, with where each of them ends in it."""

    def __init__(self, vocabulary: Any, tokens: Iterable[int]) -> None:
        pieces = vocabulary.id_to_piece(list(tokens))
        self.text = "".join(pieces).replace("▁", " ")
        self.ends = list(accumulate(map(len, pieces)))

    def words_of(self, passages: Iterable[str]) -> Iterator[list[tuple[str, slice]]]:
        """For each passage, in the order of the text, its words with their tokens."""
        start = 0
        for passage in passages:
            found = []
            if (at := self.text.find(passage := " ".join(passage.split()), start)) >= 0:
                start = at + len(passage)
                for word in _WORD.finditer(self.text, at, start):
                    first, last = (bisect_right(self.ends, place) for place in (word.start(), word.end() - 1))
                    found.append((word[0], slice(first, last + 1)))
            yield found
