"""The paper's premise, for the default planner: a turn matters more when people look at its speaker."""

from collections.abc import Sequence

import numpy as np

from gistline.heads import Floats
from gistline.transcript import Transcript

# What all the listeners' gaze adds to the log odds of an utterance. benchmarks/focus_planner.py fits it:
# on AMI, gaze tells the planner next to nothing that the words do not, so it only breaks near ties.
GAZE_WEIGHT = 0.01


def watched(chances: Floats, transcript: Transcript, weight: float = GAZE_WEIGHT) -> Floats:
    """Each utterance's chance of mattering, given how much its speaker was watched."""
    if not (attention := transcript.dialogue.attention):
        return chances
    odds = np.exp(weight * excess(attention)[[utterance.turn for utterance in transcript.utterances]])
    return np.asarray(chances * odds / (1 - chances + chances * odds))


def excess(attention: Sequence[float | None]) -> Floats:
    """By turn, attention above the meeting's mean, so that a turn with no video neither gains nor loses."""
    known = [share for share in attention if share is not None]
    mean = sum(known) / max(len(known), 1)
    return np.array([0.0 if share is None else share - mean for share in attention])
