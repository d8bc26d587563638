"""Integrality: what the planner is sure of must be in a full summary, whether or not the writer put it there."""

from collections.abc import Iterator, Sequence

from gistline.plan.planner import Plan
from gistline.plan.salience import is_question, key_chances
from gistline.templates import OVERVIEW
from gistline.text.words import content_stems

_WEIGHT = 0.6
_KEY = 0.55
_TOLD = 0.5  # the share of its words that the summary must have to have covered it


def omissions(plan: Plan, told: Sequence[str]) -> Iterator[tuple[str, int]]:
    """(key, utterance) for each clear key point that none of the sentences in `told` covers."""
    transcript = plan.transcript
    covered = set().union(*map(content_stems, told))
    weighty = [index for index, weight in enumerate(plan.weights) if weight >= _WEIGHT and index not in plan.revised]
    for index, chances in zip(weighty, key_chances(transcript, weighty, plan.template), strict=True):
        said, key = transcript[index], plan.template.keys[int(chances.argmax())]
        is_clear = chances.max() >= _KEY and key != OVERVIEW and not is_question(said.text)
        if is_clear and len(said.stems & covered) < _TOLD * len(said.stems):
            covered |= said.stems
            yield key, index
