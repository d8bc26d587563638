"""Which of the writer's additions join a reviewed draft, and where."""

from collections.abc import Sequence

from gistline.engines.additions import additions
from gistline.engines.base import Draft, DraftPoint
from gistline.evidence.review import Case, review
from gistline.plan.omissions import Omissions
from gistline.plan.planner import Plan
from gistline.runtime.model import Model

Reviewed = list[Case | DraftPoint]
_NEWS = 0.5  # the least sum of the chances that its new words are wanted


def with_additions(
    plans: Sequence[Plan], drafts: Sequence[Draft], reviewed: Sequence[Reviewed], model: Model
) -> list[Reviewed]:
    omissions = [Omissions(plan, draft.marks) for plan, draft in zip(plans, drafts, strict=True)]
    further = review(plans, additions(model, list(zip(omissions, map(_told, reviewed), strict=True))), model)
    return list(map(_joined, omissions, reviewed, further))


def _joined(omissions: Omissions, cases: Reviewed, further: Reviewed) -> Reviewed:
    cases = list(cases)
    for case in further:
        if isinstance(case, Case) and case.stays:
            told, finding = _told(cases), case.finding
            lacking = {stem: c for index in finding.evidence for stem, c in omissions.lacking(told, index).items()}
            fits = len(" ".join([*told, finding.claim.text])) <= omissions.plan.room
            if fits and sum(lacking.get(stem, 0) for stem in finding.claim.stems) >= _NEWS:
                earlier = (at for at, other in enumerate(cases) if _start(other) <= min(finding.evidence))
                cases.insert(1 + max(earlier, default=-1), case)
    return cases


def _told(cases: Reviewed) -> list[str]:
    return [case.finding.claim.text for case in cases if isinstance(case, Case) and case.stays]


def _start(case: Case | DraftPoint) -> float:
    return min(case.finding.evidence if isinstance(case, Case) else case.sources, default=float("inf"))
