"""What stands in the summary after the review: the sentences that stay, and quotations for what is lacking."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gistline.engines.base import DraftPoint
from gistline.evidence.check import Finding
from gistline.evidence.quotation import quotation, reads_well
from gistline.evidence.review import Case
from gistline.plan.actions import spoken_owner
from gistline.plan.omissions import omissions
from gistline.plan.planner import Plan
from gistline.plan.salience import is_question, key_chances
from gistline.summary import ACTION
from gistline.templates import DECISION

# A quotation under these headings claims more than that it was said, so the planner must be this sure of the key.
_QUOTED_KEYS = {ACTION: 0.6, DECISION: 0.3}
_QUOTED_WEIGHT = 0.25


@dataclass(frozen=True)
class Checked:
    key: str
    text: str
    evidence: list[int]  # the most telling utterance first
    quoted: bool = False
    gist: bool = False


def outcomes(plan: Plan, cases: list[Case | DraftPoint], complete: bool = True) -> list[Checked]:
    """With `complete`, clear key points that no sentence covers are quoted too."""
    checked = list(_settled(plan, cases))
    return _completed(plan, checked) if complete else checked


def _settled(plan: Plan, cases: list[Case | DraftPoint]) -> Iterator[Checked]:
    kept = [case for case in cases if isinstance(case, Case) and case.stays]
    told = {case.finding.evidence[0] for case in kept}
    tasks = {index for case in kept if case.point.key == ACTION for index in case.finding.evidence}
    for case in cases:
        if isinstance(case, DraftPoint):
            yield Checked(case.key, case.text, list(case.sources), quoted=True)
        elif case.stays:
            yield Checked(case.point.key, case.finding.claim.text, case.finding.evidence, gist=case.point.gist)
        elif (index := _quotable(plan, case, tasks if case.point.key == ACTION else told)) is not None:
            for quoted in (index, *_later_facts(case.finding, index)):
                text, sources = quotation(plan.transcript, quoted)
                told.update(sources)
                tasks.update(sources if case.point.key == ACTION else ())
                yield Checked(case.point.key, text, sources, quoted=True)


def _quotable(plan: Plan, case: Case, told: set[int]) -> int | None:
    """The best utterance behind a rejected sentence, unless it is trivial, told already or no task at all."""
    cited, key = case.finding.evidence, case.point.key
    if case.point.gist or not cited:
        return None
    standing = [later for index in cited for later in plan.revised.get(index, [index])]
    worth = plan.weights[standing] * [1.5 if index == cited[0] else 1 for index in standing]
    is_weighed = plan.language == "en" and not plan.question  # the planner knows no other language
    if is_weighed:
        worth *= [not is_question(plan.transcript[index].text) for index in standing]
    if is_weighed and key in _QUOTED_KEYS:
        chances = key_chances(plan.transcript, standing, plan.template)[:, plan.template.keys.index(key)]
        worth = np.where(chances >= _QUOTED_KEYS[key], worth, 0.0)
    index = standing[int(worth.argmax())]
    is_worthy = not is_weighed or worth.max() >= _QUOTED_WEIGHT
    return index if is_worthy and index not in told and _may_quote(plan, key, index) else None


def _later_facts(finding: Finding, index: int) -> list[int]:
    """Where the writer took a value from later on, a quotation without it may give a superseded one."""
    transcript, claim = finding.transcript, finding.claim
    lacking = [fact for fact in claim.missing(transcript, [index]) if fact.kind != "name"]
    later = [other for other in finding.evidence if other > index]
    return [other for other in later if set(lacking) - set(claim.missing(transcript, [other]))][:1]


def _may_quote(plan: Plan, key: str, index: int) -> bool:
    """A quoted task names its owner. Among many notes a quotation must read well, and among very many be a task."""
    if key == ACTION and plan.language == "en" and not spoken_owner(plan.transcript[index], plan.transcript.cast):
        return False
    if plan.is_short or plan.question:
        return True
    if key == DECISION:
        return False  # one sentence of a long discussion does not show that anything was settled
    return reads_well(plan.transcript, index) and (plan.is_read_in_full or key == ACTION)


def _completed(plan: Plan, checked: list[Checked]) -> list[Checked]:
    """A summary that is all quotation has been chosen by the planner already."""
    if plan.length == "full" and not plan.question and not all(sentence.quoted for sentence in checked):
        cited = {(sentence.key, index) for sentence in checked for index in sentence.evidence}
        for key, index in omissions(plan, [sentence.text for sentence in checked]):
            if (key, index) in cited or not _may_quote(plan, key, index):
                continue
            earlier = [place for place, sentence in enumerate(checked) if min(sentence.evidence) <= index]
            checked.insert(max(earlier, default=-1) + 1, Checked(key, *quotation(plan.transcript, index), quoted=True))
    return checked
