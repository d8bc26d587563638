"""How much each utterance matters, and which key point it speaks to."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from gistline.heads import Features, Floats, head, phrases
from gistline.plan.foreign import foreign_features
from gistline.templates import KINDS, KeyPoint, Template, built_in
from gistline.text.calendar import FULL_NAMES
from gistline.text.words import content_stems
from gistline.transcript import Transcript

_AT_ONCE = 1000  # utterances


def salience_and_revising(transcript: Transcript) -> tuple[Floats, Floats]:
    """Each utterance's chance that a summary draws on it, and that it corrects an earlier one."""
    everything = range(len(transcript))
    chances = np.zeros((2, len(transcript)))
    for start in everything[::_AT_ONCE]:
        some = slice(start, start + _AT_ONCE)
        features = list(utterance_features(transcript, everything[some]))  # most of the cost, so both share them
        if transcript.language == "en":
            chances[:, some] = [head(name).chances(features) for name in ("salience", "revision")]
        else:  # this head has learnt to pass over what is overturned
            chances[0, some] = head("foreign_salience").chances(features)
    return chances[0], chances[1]


def key_chances(transcript: Transcript, indexes: list[int], template: Template) -> Floats:
    """(utterances, the template's key points). A user's own key is matched by its words and cues."""
    keys = head("key" if transcript.language == "en" else "foreign_key")
    chances = keys.probabilities(utterance_features(transcript, indexes))
    columns = [
        chances[:, keys.classes.index(point.key)]
        if is_built_in(point) and point.key in keys.classes
        else np.array([_match(point, transcript, index) for index in indexes])
        for point in template.points
    ]
    return np.stack(columns, axis=1)


def is_built_in(point: KeyPoint) -> bool:
    """Whether the models were taught this key, in this sense."""
    return not point.cues and any(
        point.key == known.key and point.description in ("", known.description)
        for kind in KINDS
        for known in built_in(kind).points
    )


def utterance_features(transcript: Transcript, indexes: Iterable[int]) -> Iterator[Features]:
    for index in indexes:
        utterance = transcript[index]
        last, following = transcript[max(index - 1, 0)], transcript[min(index + 1, len(transcript) - 1)]
        repeated = [word for word in utterance.stems if len(transcript.places[word]) > 1]
        yield (
            phrases(utterance.words)
            | phrases(last.words[-12:] if index else (), "last")
            | phrases(following.words[:3], "next")
            | {
                "size": math.log(utterance.size),
                "content": math.log1p(len(utterance.stems)),
                "repeated": math.log1p(transcript.weight(repeated)),
                "introduces": math.log1p(sum(transcript.places[word][0] == index for word in repeated)),
                "last content": math.log1p(len(last.stems)),
                "next content": math.log1p(len(following.stems)),
                "digits": float(any(word[0].isdigit() for word in utterance.words)),
                "day": float(any(len(word) > 4 and word in FULL_NAMES for word in utterance.words)),
                "question": float(is_question(utterance.text)),
                "answer": float(is_question(last.text) and last.speaker != utterance.speaker),
                f"fifth {5 * index // len(transcript)}": 1.0,
                "length": math.log(len(transcript)) - 4,
                **({} if transcript.language == "en" else foreign_features(transcript, index)),
            }
        )


def is_question(text: str) -> bool:
    return text.endswith(("?", "？"))


def _match(point: KeyPoint, transcript: Transcript, index: int) -> float:
    utterance = transcript[index]
    if any(cue.casefold() in utterance.text.casefold() for cue in point.cues):
        return 1.0
    wanted = content_stems(f"{point.key.replace('_', ' ')} {point.heading} {point.description}")
    return min(0.9, transcript.weight(wanted & utterance.stems))
