"""Step 4: a community's utterances as one graph of words (Filippova, 2010), and the cheapest paths through it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from gistline.engines.corerank.speech import Sentence, Word
from gistline.engines.corerank.vectors import Space

_START, _END = 0, 1
_MOST_STEPS = 20_000  # of one search
_MOST_TWINS = 50  # nodes of one word that are compared; it keeps the cost linear in a huge community


class WordPath(NamedTuple):
    cost: float
    nodes: Sequence[int]  # without the start and the end


@dataclass
class _Node:
    word: Word
    places: dict[int, int] = field(default_factory=dict)  # utterance -> the word's place in it
    contexts: set[tuple[int, str]] = field(default_factory=set)  # (-1 or 1, the word on that side)


class WordGraph:
    def __init__(self, community: Sequence[Sentence], space: Space) -> None:
        self._nodes = [_Node(Word("", "", None, False)) for _ in (_START, _END)]
        self._by_form: dict[str, list[int]] = defaultdict(list)
        self._costs: dict[int, dict[int, float]] = defaultdict(dict)
        for first, second in dict.fromkeys(edge for said in community for edge in pairwise(self._merge(said))):
            self._costs[first][second] = _cost(self._nodes[first], self._nodes[second], space)

    def _merge(self, said: Sentence) -> list[int]:
        """A word joins the equal node with the most alike context. A stop word needs a content word in common."""
        utterance, path = said.sources[0], [_START]
        for place, word in enumerate(said.words):
            beside = [(side, said.words[place + side]) for side in (-1, 1) if 0 <= place + side < len(said.words)]
            context = {(side, other.form) for side, other in beside if word.stem or other.stem}
            choices = [
                (len(context & node.contexts), len(node.places), index)
                for index in self._by_form[word.form][-_MOST_TWINS:]
                if utterance not in (node := self._nodes[index]).places and (word.stem or context & node.contexts)
            ]
            if not choices:
                self._by_form[word.form].append(len(self._nodes))
                self._nodes.append(_Node(word))
            path.append(max(choices)[-1] if choices else len(self._nodes) - 1)
            self._nodes[path[-1]].places[utterance] = place
            self._nodes[path[-1]].contexts |= context
        self._nodes[_START].places[utterance], self._nodes[_END].places[utterance] = -1, len(said.words)
        return [*path, _END]

    def paths(self, least_words: int) -> Iterator[WordPath]:
        """The paths without loops, the cheapest first. The search is A*."""
        ahead = self._cheapest_endings(least_words)
        waiting: list[tuple[float, float, tuple[int, ...]]] = [(0, 0, (_START,))]
        for _ in range(_MOST_STEPS):
            if not waiting:
                return
            _, cost, path = heapq.heappop(waiting)
            if path[-1] == _END:
                yield WordPath(cost, path[1:-1])
            for node, step in self._costs[path[-1]].items():
                lacking = max(0, least_words - len(path) + (node == _END))
                if node not in path and node in ahead[lacking]:
                    heapq.heappush(waiting, (cost + step + ahead[lacking][node], cost + step, (*path, node)))

    def _cheapest_endings(self, most_lacking: int) -> list[dict[int, float]]:
        """For each count of words still lacking, the least cost from each node to the end, loops allowed."""
        into = defaultdict(list)
        for node, steps in self._costs.items():
            for following, step in steps.items():
                into[following].append((step, node))
        ahead: list[dict[int, float]] = [{}]
        waiting = [(0.0, _END)]
        while waiting:
            cost, node = heapq.heappop(waiting)
            if node not in ahead[0]:
                ahead[0][node] = cost
                for step, earlier in into[node]:
                    heapq.heappush(waiting, (cost + step, earlier))
        for _ in range(most_lacking):
            longer: dict[int, float] = {}
            for node, cost in ahead[-1].items():
                for step, earlier in into[node] if node != _END else ():
                    longer[earlier] = min(cost + step, longer.get(earlier, math.inf))
            ahead.append(longer)
        return ahead

    def words(self, path: WordPath) -> list[Word]:
        return [self._nodes[index].word for index in path.nodes]

    def sources(self, path: WordPath) -> tuple[int, ...]:
        """The fewest utterances that hold the path's words, the one with most of them first."""
        lacking = [self._nodes[index].places for index in path.nodes]
        sources = []
        while lacking:
            holders = [utterance for places in lacking for utterance in places]
            sources.append(max(dict.fromkeys(holders), key=holders.count))
            lacking = [places for places in lacking if sources[-1] not in places]
        return tuple(sources)


def _cost(first: _Node, second: _Node, space: Space) -> float:
    """w(a, b) = (freq(a) + freq(b)) / sum(1 / offset) * d(a, b)^2"""
    offsets = [second.places[said] - first.places[said] for said in first.places.keys() & second.places.keys()]
    nearness = sum(1 / offset for offset in offsets if offset > 0)
    return (len(first.places) + len(second.places)) / nearness * space.distance(first.word.stem, second.word.stem) ** 2
