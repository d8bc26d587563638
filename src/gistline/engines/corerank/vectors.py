"""Step 2: latent semantic analysis of the utterances, and k-means."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from gistline.heads import Floats

_DIMENSIONS = 30
_VOCABULARY = 1500  # the commonest stems; it keeps the cost linear in the meeting's length
_ROUNDS = 20


class Space:
    """Unit vectors for the utterances, and for the stems in them."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        counts = [Counter(document) for document in documents]
        spread = dict(Counter(stem for count in counts for stem in count).most_common(_VOCABULARY))
        self._rows = {stem: row for row, stem in enumerate(spread)}
        gram = np.zeros((len(spread), len(spread)))  # of the TF-IDF matrix, which itself is never built
        sparse = []
        for count in counts:
            known = [stem for stem in count if stem in spread]
            rows = [self._rows[stem] for stem in known]
            values = _unit(np.array([count[stem] * (1 + math.log(len(counts) / spread[stem])) for stem in known]))
            gram[np.ix_(rows, rows)] += np.outer(values, values)
            sparse.append((rows, values))
        axes = np.linalg.eigh(gram)[1][:, -_DIMENSIONS:]  # (stems, dimensions)
        self.documents = _unit(np.array([values @ axes[rows] for rows, values in sparse]))
        self._words = _unit(axes)

    def distance(self, stem: str | None, other: str | None) -> float:
        if stem == other or stem not in self._rows or other not in self._rows:
            return 1.0
        return float(np.linalg.norm(self._words[self._rows[stem]] - self._words[self._rows[other]]))

    def word_clusters(self, stems: Iterable[str], count: int) -> dict[str, int]:
        known = [stem for stem in stems if stem in self._rows]
        return dict(zip(known, clusters(self._words[[self._rows[stem] for stem in known]], count), strict=True))


def clusters(points: Floats, count: int) -> list[int]:
    """Each point's cluster, by k-means from a seeded k-means++ start."""
    if len(points) <= count:
        return list(range(len(points)))
    rng = np.random.default_rng(0)
    seeds: list[Floats] = []
    gaps = np.full(len(points), 4.0)  # squared distance to the nearest seed
    while len(seeds) < count and gaps.sum() > 1e-9:
        seeds.append(points[rng.choice(len(points), p=gaps / gaps.sum())])
        gaps = np.minimum(gaps, ((points - seeds[-1]) ** 2).sum(axis=1))
    centres = np.array(seeds)
    for _ in range(_ROUNDS):
        labels = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        members = labels == np.unique(labels)[:, None]  # (clusters, points)
        centres = members @ points / members.sum(axis=1, keepdims=True)
    return list(map(int, labels))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
