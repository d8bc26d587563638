"""Telling a meeting from a chat, a support call and a consultation."""

import math
import re
from collections import Counter

from gistline.heads import Features, head
from gistline.text.words import stem, words
from gistline.transcript import Transcript

_SIGNS = {"handle": re.compile("@|http"), "emoticon": re.compile(r"[:;]-?[)(DP]|[\U0001F300-\U0001FAFF]|<file")}
# Most short training dialogues are chats, and a consultation taken for a chat loses more than the reverse.
_PRIOR = {"chat": 0.4}


def detect_kind(transcript: Transcript) -> str:
    kinds = head("kind")
    chances = dict(zip(kinds.classes, kinds.probabilities([kind_features(transcript)])[0], strict=True))
    return max(chances, key=lambda kind: chances[kind] * _PRIOR.get(kind, 1))


def kind_features(transcript: Transcript) -> Features:
    counts = Counter(stem(word) for utterance in transcript.utterances for word in utterance.words)
    weights = {f":{word}": 1 + math.log(count) for word, count in counts.items()}
    norm = math.hypot(*weights.values()) / 5 or 1
    labels = [*transcript.cast.labels, *transcript.dialogue.roles.values()]
    opening = transcript.dialogue.turns[:60]
    return (
        {name: weight / norm for name, weight in weights.items()}
        | {f"opening:{word}": 0.4 for utterance in transcript.utterances[:3] for word in utterance.words[:15]}
        | {f"speaker:{word}": 1.0 for label in labels for word in words(label)}
        | {f"speakers {min(len(transcript.cast.labels), 3)}": 0.5}
        | {"long": float(transcript.size > 2500)}
        | {name: float(any(sign.search(turn.text) for turn in opening)) for name, sign in _SIGNS.items()}
    )
