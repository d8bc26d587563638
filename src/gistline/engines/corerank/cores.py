"""Step 3: a word's importance, from how deep its neighbours lie in the graph of co-occurrence."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

Graph = Mapping[str, Mapping[str, int]]
_UTTERANCE_WINDOW = 6


def core_rank(texts: Iterable[Sequence[str]], window: int) -> dict[str, int]:
    """CoreRank(v): the sum of the core numbers of v's neighbours. No window spans two texts."""
    graph: dict[str, Counter[str]] = defaultdict(Counter)
    for stems in texts:
        for place, stem in enumerate(stems):
            near = stems[max(0, place - window + 1) : place + window]
            graph[stem].update(other for other in near if other != stem)
    cores = core_numbers(graph)
    return {stem: sum(cores[other] for other in neighbours) for stem, neighbours in graph.items()}


def core_numbers(graph: Graph) -> dict[str, int]:
    """Peel off the node of least weighted degree. Its core number is the greatest such degree so far."""
    degrees = {node: sum(edges.values()) for node, edges in graph.items()}
    waiting = sorted((degree, node) for node, degree in degrees.items())
    cores: dict[str, int] = {}
    level = 0
    while waiting:
        degree, node = heapq.heappop(waiting)
        if node not in cores:
            cores[node] = level = max(level, degree)
            for other, weight in graph[node].items():
                if other not in cores:
                    degrees[other] -= weight
                    heapq.heappush(waiting, (degrees[other], other))
    return cores


def tw_idf(communities: Sequence[Sequence[Sequence[str]]]) -> list[dict[str, float]]:
    """For each community's stems, CoreRank times 1 + log(N / df), with communities as documents."""
    ranks = [core_rank(community, _UTTERANCE_WINDOW) for community in communities]
    spread = Counter(stem for rank in ranks for stem in rank)
    return [{stem: rank[stem] * (1 + math.log(len(ranks) / spread[stem])) for stem in rank} for rank in ranks]
