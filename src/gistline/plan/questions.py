"""What a user's question asks about, and where a conversation speaks of it."""

from collections.abc import Iterable

import numpy as np

from gistline.heads import Floats
from gistline.text.words import content_stems, stem, words
from gistline.transcript import Transcript

# A question with one of these asks what was said of something, and not for one fact.
_OPENING_WORDS = """
    summarize summarise summary discuss think thought say said opinion view talk present suggest introduce explain
    describe recommend
"""
_OPENING = frozenset(map(stem, words(_OPENING_WORDS)))
_FRAME = _OPENING | content_stems("group team meeting mention propose decide decision agree disagree regarding related")
_REACHES = ((16, 0.7), (60, 3.0))  # so many utterances around, and the mentions among them that count half
_OWN_WORDS = 4  # how much more it counts that the person asked about is speaking


def subject(transcript: Transcript, question: str) -> frozenset[str]:
    """Its stems, without names and the words of asking, unless nothing else is left."""
    stems = content_stems(transcript.cast.without_names(question))
    return stems - _FRAME or stems


def is_open(question: str) -> bool:
    return not _OPENING.isdisjoint(map(stem, words(question)))


def relevance(transcript: Transcript, question: str) -> Floats:
    """How near each utterance is to talk of the subject. All its words once count more than one of them often."""
    nearness = np.zeros((len(_REACHES), len(transcript)))
    stems = subject(transcript, question)
    for word in sorted(stems & transcript.places.keys()):
        said = np.bincount(transcript.places[word], minlength=len(transcript))
        for row, (reach, half) in zip(nearness, _REACHES, strict=True):
            span = 4 * reach
            mentions = np.convolve(said, np.exp(-np.abs(np.arange(-span, span + 1)) / reach))[span:-span]
            row += transcript.rarity(word) ** 1.5 * mentions / (mentions + half)
    asked = transcript.cast.mentioned(question)
    if asked and stems <= _FRAME:  # "What did Ana say?"
        nearness[:] = 1
    by_them = np.array([utterance.speaker in asked for utterance in transcript.utterances])
    return np.asarray(nearness.prod(axis=0) ** 1.5 * np.where(by_them, _OWN_WORDS, 1))


def share_said(transcript: Transcript, question: str, indexes: Iterable[int]) -> float:
    """How much of the subject these utterances hold."""
    asked = subject(transcript, question) - _FRAME
    said = frozenset().union(*(transcript[index].stems for index in indexes))
    return transcript.weight(asked & said) / transcript.weight(asked) if asked else 1.0
