"""Telling a meeting from a chat, a support call and a consultation."""

import math
from collections import Counter

from gistline.heads import Features, head
from gistline.text.words import stem, words
from gistline.transcript import Transcript


def detect_kind(transcript: Transcript) -> str:
    kinds = head("kind")
    return kinds.classes[int(kinds.probabilities([kind_features(transcript)]).argmax())]


def kind_features(transcript: Transcript) -> Features:
    counts = Counter(stem(word) for utterance in transcript.utterances for word in utterance.words)
    weights = {f":{word}": 1 + math.log(count) for word, count in counts.items()}
    norm = math.hypot(*weights.values()) / 5 or 1
    labels = [*transcript.cast.labels, *transcript.dialogue.roles.values()]
    return (
        {name: weight / norm for name, weight in weights.items()}
        | {f"speaker:{word}": 1.0 for label in labels for word in words(label)}
        | {f"speakers {min(len(transcript.cast.labels), 3)}": 0.5}
        | {"long": float(transcript.size > 2500)}
    )
