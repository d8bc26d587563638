"""Topic boundaries, from the words that open a turn and the vocabulary on either side of it."""

import math
from bisect import bisect_left, insort
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np

from gistline.heads import Features, Floats, head, phrases
from gistline.transcript import Transcript

_REACHES = (40, 120, 400)  # words on each side of a gap
_MIN_TOPIC = 50  # words
_THRESHOLD = 0.2
_BLUR = (0.25, 0.5, 1, 0.5, 0.25)  # a change of topic takes a few turns, which share its probability


def segment(transcript: Transcript) -> list[range]:
    """Ranges of utterances that cover the transcript exactly."""
    offsets = word_offsets(transcript)
    starts = gaps(transcript)
    if transcript.size < 2 * _MIN_TOPIC or not starts:
        return [range(len(transcript))]
    # Topics grow with the conversation, so that a list of them stays readable.
    shortest = max(_MIN_TOPIC, 0.55 * transcript.size**0.75)
    chances = head("boundary").chances(gap_features(transcript, starts))
    if len(starts) > 50:
        chances = np.convolve(chances, _BLUR, "same")
    cuts = [0, len(transcript)]
    for place in np.argsort(-chances, kind="stable"):
        if chances[place] < _THRESHOLD:
            break
        gap = starts[place]
        after = bisect_left(cuts, gap)
        if min(offsets[gap] - offsets[cuts[after - 1]], offsets[cuts[after]] - offsets[gap]) >= shortest:
            insort(cuts, gap)
    return [range(*edges) for edges in pairwise(cuts)]


def word_offsets(transcript: Transcript) -> list[int]:
    return [0, *accumulate(utterance.size for utterance in transcript.utterances)]


def gaps(transcript: Transcript) -> list[int]:
    """The utterances at which a topic may start: the first of each turn."""
    return [index for index in range(1, len(transcript)) if transcript[index].turn != transcript[index - 1].turn]


def gap_features(transcript: Transcript, starts: list[int]) -> Iterator[Features]:
    offsets = word_offsets(transcript)
    cohesion = {reach: _cohesion(transcript, offsets, reach) for reach in _REACHES}
    spoken = [word for utterance in transcript.utterances for word in utterance.words]
    places = [0, *accumulate(len(utterance.words) for utterance in transcript.utterances)]
    for gap in starts:
        at, speaker = places[gap], transcript[gap].speaker
        features = phrases(spoken[at : at + 4], "opens") | phrases(spoken[at : at + 25], "next")
        features |= phrases(spoken[max(0, at - 15) : at], "last")
        features |= {f"cohesion {reach}": float(values[gap]) for reach, values in cohesion.items()}
        for name, near in (("next", range(gap, gap + 8)), ("last", range(gap - 8, gap))):
            around = [transcript[index] for index in near if 0 <= index < len(transcript)]
            size = sum(utterance.size for utterance in around)
            features[f"{name} size"] = math.log(size) - 4
            features[f"{name} share"] = sum(u.size for u in around if u.speaker == speaker) / size
        features["short"] = float(transcript.size < 1000)
        features["pause"] = _pause(transcript, gap)
        yield features


def _cohesion(transcript: Transcript, offsets: list[int], reach: int) -> Floats:
    """For each gap, how much repeated vocabulary spans it, in standard deviations."""
    changes = np.zeros(len(transcript) + 1)
    for word, places in transcript.places.items():
        weight = transcript.rarity(word)
        for earlier, later in pairwise(places):
            if offsets[later] - offsets[earlier + 1] < reach:
                changes[earlier + 1] += weight
                changes[later + 1] -= weight
    spanning = np.sqrt(np.maximum(np.cumsum(changes), 0))
    return np.asarray((spanning - spanning.mean()) / (spanning.std() + 1e-6))


def _pause(transcript: Transcript, gap: int) -> float:
    turns = transcript.dialogue.turns
    last, start = turns[transcript[gap - 1].turn], turns[transcript[gap].turn].start
    if last.start is None or start is None:
        return 0.0
    speaking = len(last.text) / 15  # seconds, at a usual pace
    return math.log1p(min(max(start - last.start - speaking, 0), 60)) / 2
