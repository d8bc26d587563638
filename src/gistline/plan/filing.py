"""Which key point a written sentence belongs under."""

import re

from gistline.heads import Features, head, phrases
from gistline.plan.actions import written_owner
from gistline.plan.salience import is_built_in
from gistline.summary import ACTION
from gistline.templates import Template
from gistline.text.names import Cast
from gistline.text.words import words

_OVERRULE = 8  # how many times likelier another key must be than the writer's own
_OWNERLESS = 0.02  # "The boots will ship tomorrow" is seldom anyone's task
# What someone will not do, or no longer has to, is no task. Only the first verb counts: "will call if it won't start".
_NO_TASK = re.compile(
    r"(?:(?!\bwill\b).)*\b(?:will (?:not|no longer|never)|won['’]t|cannot|can['’]t)\b(?!.*\bwill\b(?! not))"
)


def refiled(key: str, sentence: str, template: Template, cast: Cast) -> str:
    """The writer tends to stay under the key that it began with, and files an allergy under history."""
    chances = key_odds(sentence, template)
    if ACTION in chances and len(chances) > 1 and _NO_TASK.match(sentence):
        chances[ACTION] = 0.0
    elif ACTION in chances and not written_owner(sentence, cast):
        chances[ACTION] *= _OWNERLESS
    best = max(chances, key=chances.__getitem__, default=key)
    return best if key in chances and chances[best] > _OVERRULE * chances[key] else key


def key_odds(sentence: str, template: Template) -> dict[str, float]:
    """For each of the template's built-in keys."""
    keys = head("filing")
    chances = dict(zip(keys.classes, keys.probabilities([sentence_features(sentence, template.name)])[0], strict=True))
    return {point.key: float(chances.get(point.key, 0)) for point in template.points if is_built_in(point)}


def sentence_features(sentence: str, kind: str) -> Features:
    return phrases(words(sentence)) | {f"kind {kind}": 1.0}
