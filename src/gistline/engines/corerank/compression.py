"""Step 5: of a community's cheapest paths, the one that is most fluent, informative and varied."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean

from gistline.engines.corerank.speech import Sentence, Word
from gistline.engines.corerank.vectors import Space
from gistline.engines.corerank.word_graph import WordGraph, WordPath

_PATHS = 200
_LEAST_WORDS = 8  # the paper's z, which is also the number of word clusters
_MIX = (0.2, 0.3, 0.5)  # of unigrams, bigrams and trigrams
_TINY = 1e-9


class Compressor:
    def __init__(self, spoken: Sequence[Sentence], space: Space) -> None:
        self._space = space
        grams = [gram[start:] for sentence in spoken for gram in _trigrams(sentence.words) for start in range(3)]
        self._counts = Counter(grams)
        self._contexts = Counter(gram[:-1] for gram in grams)

    def compress(self, community: Sequence[Sentence], importance: Mapping[str, float]) -> Sentence:
        graph = WordGraph(community, self._space)
        clusters = self._space.word_clusters(importance, _LEAST_WORDS)

        def score(path: WordPath) -> float:
            """W(P) / (|P| F C D)"""
            words = graph.words(path)
            stems = [word.stem for word in words if word.stem]
            coverage = fmean([importance[stem] for stem in stems] or [0])
            diversity = len({clusters.get(stem) for stem in stems}) / len(words)
            return path.cost / max(len(words) * self._fluency(words) * coverage * diversity, _TINY)

        proper = (path for path in graph.paths(_LEAST_WORDS) if any(word.is_verb for word in graph.words(path)))
        paths = list(islice(proper, _PATHS)) or list(islice(graph.paths(0), _PATHS))
        if not paths:
            return community[0]
        best = min(paths, key=score)
        return Sentence(graph.words(best), graph.sources(best))

    def _fluency(self, words: Sequence[Word]) -> float:
        """The mean probability of its words, under the meeting's interpolated trigrams."""
        return fmean(
            sum(
                share * self._counts[gram[-order:]] / (self._contexts[gram[-order:-1]] or 1)
                for order, share in enumerate(_MIX, 1)
            )
            for gram in _trigrams(words)
        )


def _trigrams(words: Sequence[Word]) -> Iterator[tuple[str, ...]]:
    forms = ["", "", *(word.form for word in words), ""]
    return zip(forms, forms[1:], forms[2:], strict=False)
