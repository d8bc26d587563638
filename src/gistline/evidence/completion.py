"""A full summary gets quotations for what it lacks, as long as it stays well short of the conversation."""

from collections.abc import Sequence

from gistline.evidence.ground import MAX_EVIDENCE
from gistline.evidence.outcomes import Checked, quoted_key
from gistline.evidence.quotation import quotation, quoted
from gistline.plan.omissions import Omissions
from gistline.plan.planner import Plan
from gistline.plan.salience import is_question, key_chances
from gistline.summary import ACTION

_LACKING, _LACKING_AMONG_MANY = 0.2, 0.5  # the least chance that an utterance adds something
_LACKING_BESIDE = 0.05  # the same, beside a quotation that it can join
_NEEDED = 0.6
_SURE_KEY = 0.55


def completed(omissions: Omissions, checked: list[Checked]) -> list[Checked]:
    """A summary that is all quotation has been chosen by the planner already."""
    plan = omissions.plan
    if plan.length != "full" or plan.question or all(sentence.quoted for sentence in checked):
        return checked
    checked = list(checked)
    while plan.is_general and _size(checked) > plan.room and (spare := _most_spare(omissions, checked)):
        checked.remove(spare)
    least = _LACKING if plan.is_short else _LACKING_AMONG_MANY
    read = sorted({i for window in plan.windows for i in window.utterances if not is_question(plan.transcript[i].text)})
    for chance, index in sorted(zip(omissions.chances(_texts(checked), read), read, strict=True), reverse=True):
        if chance >= (_LACKING_BESIDE if plan.is_short else least):
            chance = omissions.chances(_texts(checked), [index])[0]  # again, because `checked` grows
            longer = _with_longer_quotation(plan, checked, index) if chance >= _LACKING_BESIDE else None
            longer = longer or (_with_quotation(plan, checked, index) if chance >= least else None)
            if longer and _size(longer) <= plan.room:
                checked = longer
    return checked


def _with_longer_quotation(plan: Plan, checked: list[Checked], index: int) -> list[Checked] | None:
    """The next sentence of a turn often holds what the quoted one leads up to."""
    transcript = plan.transcript
    for place, told in enumerate(checked if plan.is_short else ()):
        adjoins = index in (min(told.evidence) - 1, max(told.evidence) + 1) and len(told.evidence) < MAX_EVIDENCE
        if told.quoted and adjoins and any(transcript[i].turn == transcript[index].turn for i in told.evidence):
            sources = [*told.evidence, index]
            longer = Checked(told.key, quoted(transcript, sources), sources, quoted=True)
            return [*checked[:place], longer, *checked[place + 1 :]]
    return None


def _with_quotation(plan: Plan, checked: list[Checked], index: int) -> list[Checked] | None:
    if not (key := _key(plan, index, checked)):
        return None
    place = 1 + max((place for place, told in enumerate(checked) if min(told.evidence) <= index), default=-1)
    return [*checked[:place], Checked(key, *quotation(plan.transcript, index), quoted=True), *checked[place:]]


def _key(plan: Plan, index: int, checked: list[Checked]) -> str | None:
    chances = key_chances(plan.transcript, [index], plan.template)[0]
    key = plan.template.keys[int(chances.argmax())]
    is_listed = any(key == told.key == ACTION and index in told.evidence for told in checked)
    is_wanted = chances.max() >= _SURE_KEY or (plan.is_general and plan.is_short)
    return quoted_key(plan, key, index) if is_wanted and not is_listed else None


def _most_spare(omissions: Omissions, checked: list[Checked]) -> Checked | None:
    """The quotation that adds least. A task stays, and so does one that is needed."""
    worth = [
        (omissions.chances([other.text for other in checked if other is not told], told.evidence[:1])[0], place)
        for place, told in enumerate(checked)
        if told.quoted and told.key != ACTION
    ]
    return checked[min(worth)[1]] if worth and min(worth)[0] < _NEEDED else None


def _texts(checked: Sequence[Checked]) -> list[str]:
    return [told.text for told in checked]


def _size(checked: Sequence[Checked]) -> int:
    return len(" ".join(_texts(checked)))
