"""A full summary gets quotations for what it lacks, as long as it stays well short of the conversation."""

from collections.abc import Iterator

from gistline.evidence.outcomes import Checked, quoted_key
from gistline.evidence.quotation import quotation
from gistline.plan.omissions import omission_chances
from gistline.plan.planner import Plan
from gistline.plan.salience import is_question, key_chances
from gistline.summary import ACTION

_LACKING, _LACKING_AMONG_MANY = 0.2, 0.5  # the least chance that an utterance adds something
_NEEDED = 0.6
_SURE_KEY = 0.55


def completed(plan: Plan, checked: list[Checked]) -> list[Checked]:
    """A summary that is all quotation has been chosen by the planner already."""
    if plan.length != "full" or plan.question or all(sentence.quoted for sentence in checked):
        return checked
    checked = list(checked)
    while plan.is_general and _size(checked) > plan.room and (spare := _most_spare(plan, checked)):
        checked.remove(spare)
    for index in _lacking(plan, checked):
        if key := _key(plan, index, checked):
            addition = Checked(key, *quotation(plan.transcript, index), quoted=True)
            if _size([*checked, addition]) <= plan.room:
                earlier = [place for place, told in enumerate(checked) if min(told.evidence) <= index]
                checked.insert(max(earlier, default=-1) + 1, addition)
    return checked


def _lacking(plan: Plan, checked: list[Checked]) -> Iterator[int]:
    """The likeliest first. Each is weighed again at its turn, because `checked` grows meanwhile."""
    least = _LACKING if plan.is_short else _LACKING_AMONG_MANY
    read = sorted({i for window in plan.windows for i in window.utterances if not is_question(plan.transcript[i].text)})
    chances = omission_chances(plan, [told.text for told in checked], read)
    for chance, index in sorted(zip(chances, read, strict=True), reverse=True):
        if chance >= least and omission_chances(plan, [told.text for told in checked], [index])[0] >= least:
            yield index


def _key(plan: Plan, index: int, checked: list[Checked]) -> str | None:
    chances = key_chances(plan.transcript, [index], plan.template)[0]
    key = plan.template.keys[int(chances.argmax())]
    is_listed = any(key == told.key == ACTION and index in told.evidence for told in checked)
    is_wanted = chances.max() >= _SURE_KEY or (plan.is_general and plan.is_short)
    return quoted_key(plan, key, index) if is_wanted and not is_listed else None


def _most_spare(plan: Plan, checked: list[Checked]) -> Checked | None:
    """The quotation that adds least. A task stays, and so does one that is needed."""
    worth = [
        (omission_chances(plan, [other.text for other in checked if other is not told], told.evidence[:1])[0], place)
        for place, told in enumerate(checked)
        if told.quoted and told.key != ACTION
    ]
    return checked[min(worth)[1]] if worth and min(worth)[0] < _NEEDED else None


def _size(checked: list[Checked]) -> int:
    return len(" ".join(told.text for told in checked))
