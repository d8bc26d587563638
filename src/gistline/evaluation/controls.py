"""Summaries that take no understanding. A system has to beat them."""

from collections.abc import Sequence
from statistics import fmean

from sklearn.feature_extraction.text import TfidfVectorizer

from gistline.evaluation.example import Example


def lead(examples: Sequence[Example]) -> list[str]:
    """Each dialogue's first words, as many as the mean reference has."""
    length = round(fmean(len(example.references[0].split()) for example in examples))
    return [" ".join(_spoken(example).split()[:length]) for example in examples]


def nearest_training_summary(examples: Sequence[Example], training: Sequence[Example]) -> list[str]:
    """The reference of the training dialogue that is most alike by TF-IDF."""
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    known = vectorizer.fit_transform(map(_spoken, training))
    likeness = vectorizer.transform(map(_spoken, examples)) @ known.T
    return [training[row.argmax()].references[0] for row in likeness]


def _spoken(example: Example) -> str:
    return " ".join(f"{turn.speaker or ''}: {turn.text}" for turn in example.dialogue.turns)
