"""What the planner goes by outside English, where it has no stemmer and no list of empty words."""

import math

from gistline.heads import Features
from gistline.transcript import Transcript

TAUGHT = ("de", "es", "fr", "it", "ja", "pt", "ru", "zh")  # in others, only an utterance's place and size say much
SURE_ACTION = 0.8  # the least chance at which a turn counts as its speaker's undertaking
_IDEOGRAPHS = "\u2e80"  # from here on, one character can be a word


def foreign_features(transcript: Transcript, index: int) -> Features:
    """Parts of words stand in for stems, and the next two turns show whether an utterance was taken up."""
    utterance, turns = transcript[index], transcript.dialogue.turns
    parts = [
        marked[start : start + size]
        for marked in (f"<{word}>" for word in utterance.words)
        for size in ((1,) if marked[1] >= _IDEOGRAPHS else (3, 5))
        for start in range(len(marked) - size + 1)
    ]
    following = transcript.utterances[index + 1 : index + 5]
    replies = [word for later in following if 0 < later.turn - utterance.turn <= 2 for word in later.words]
    return (
        dict.fromkeys((f"part:{part}" for part in parts), (len(utterance.words) + 3) ** -0.5)
        | dict.fromkeys((f"reply:{word}" for word in replies), (len(replies) + 3) ** -0.5)
        | {
            f"from start {min(utterance.turn, 3)}": 1.0,
            f"from end {min(len(turns) - utterance.turn, 6)}": 1.0,
            "share of turn": len(utterance.text) / len(turns[utterance.turn].text),
            "relative size": math.log(utterance.size * len(transcript) / transcript.size),
        }
    )
