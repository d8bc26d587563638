"""What stands in the summary after the review: the sentences that stay, and quotations for what is lacking."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gistline.engines.base import DraftPoint
from gistline.evidence.check import Finding
from gistline.evidence.quotation import quotation, reads_well
from gistline.evidence.review import Case
from gistline.plan.omissions import omissions
from gistline.plan.planner import Plan
from gistline.plan.salience import key_chances
from gistline.summary import ACTION
from gistline.templates import DECISION

_QUOTED_ACTION = 0.35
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
    told = {case.finding.evidence[0] for case in cases if isinstance(case, Case) and case.stays}
    for case in cases:
        if isinstance(case, DraftPoint):
            yield Checked(case.key, case.text, list(case.sources), quoted=True)
        elif case.stays:
            yield Checked(case.point.key, case.finding.claim.text, case.finding.evidence, gist=case.point.gist)
        elif (index := _quotable(plan, case, told)) is not None and _has_room_for(plan, case.point.key, index):
            for quoted in (index, *_later_facts(case.finding, index)):
                text, sources = quotation(plan.transcript, quoted)
                told.update(sources)
                yield Checked(case.point.key, text, sources, quoted=True)


def _quotable(plan: Plan, case: Case, told: set[int]) -> int | None:
    """The best utterance behind a rejected sentence, unless it is trivial, told already or no task at all."""
    cited = case.finding.evidence
    if case.point.gist or not cited:
        return None
    standing = [later for index in cited for later in plan.revised.get(index, [index])]
    worth = plan.weights[standing] * [1.5 if index == cited[0] else 1 for index in standing]
    if case.point.key == ACTION and plan.language == "en":
        chances = key_chances(plan.transcript, standing, plan.template)[:, plan.template.keys.index(ACTION)]
        worth = np.where(chances >= _QUOTED_ACTION, chances, 0.0)
    index = standing[int(worth.argmax())]
    is_news = index not in told or case.point.key == ACTION
    return index if is_news and (plan.question or plan.language != "en" or worth.max() >= _QUOTED_WEIGHT) else None


def _later_facts(finding: Finding, index: int) -> list[int]:
    """Where the writer took a value from later on, a quotation without it may give a superseded one."""
    transcript, claim = finding.transcript, finding.claim
    lacking = [fact for fact in claim.missing(transcript, [index]) if fact.kind != "name"]
    later = [other for other in finding.evidence if other > index]
    return [other for other in later if set(lacking) - set(claim.missing(transcript, [other]))][:1]


def _has_room_for(plan: Plan, key: str, index: int) -> bool:
    """Among the many notes on a long conversation, a quotation must read well; in a very long one, be a task."""
    if plan.is_short or plan.question:
        return True
    if key == DECISION:
        return False  # one sentence of a long discussion does not show that anything was settled
    return reads_well(plan.transcript, index) and (plan.is_read_in_full or key == ACTION)


def _completed(plan: Plan, checked: list[Checked]) -> list[Checked]:
    """A summary that is all quotation has been chosen by the planner already."""
    if plan.length == "full" and not plan.question and not all(sentence.quoted for sentence in checked):
        for key, index in omissions(plan, [sentence.text for sentence in checked]):
            if not _has_room_for(plan, key, index):
                continue
            earlier = [place for place, sentence in enumerate(checked) if min(sentence.evidence) <= index]
            checked.insert(max(earlier, default=-1) + 1, Checked(key, *quotation(plan.transcript, index), quoted=True))
    return checked
