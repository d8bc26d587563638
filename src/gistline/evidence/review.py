"""What becomes of each drafted sentence: it is kept, cut back to what was said, quoted or dropped."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gistline.engines.base import Draft, DraftPoint
from gistline.evidence.check import Finding, examine, log_odds, model_opinions
from gistline.evidence.quotation import quotation, reads_well
from gistline.heads import Features, head
from gistline.plan.omissions import omissions
from gistline.plan.planner import Plan
from gistline.plan.salience import key_chances
from gistline.runtime.model import Model
from gistline.summary import ACTION
from gistline.templates import DECISION
from gistline.text.words import words
from gistline.topics.titles import capitalized

# The least chance of being right at which a sentence stays.
_KEEP = 0.45
_KEEP_CONDENSED = 0.22  # a sentence of a short chat's brief sums up many turns, so no quotation stands in for it
_UNSURE = 0.12  # only this near the limit is the model's opinion worth its time
_QUOTED_ACTION = 0.35
_QUOTED_WEIGHT = 0.25
_LOOP = re.compile(
    r"\b(\w+(?: \w+){0,7}) (?:(?:and |or )?\1 ){2}"  # anything three times
    r"|\b(\w+(?: \w+){1,9}) (?:and |or )?\2 "  # a phrase twice
    r"|\b(\w{6,}) and (?:a |the )?\3 "  # a list that names a thing twice
)
# Only a clause that adds something: cutting at "but" or "if" would change the meaning.
_LAST_CLAUSE = re.compile(r"(.{25,})(?:, and |; |, which |, so | because )(?!.*\b(?:if|unless|but)\b)")


@dataclass(frozen=True)
class Checked:
    key: str
    text: str
    evidence: list[int]  # the most telling utterance first
    quoted: bool = False
    gist: bool = False


@dataclass
class _Case:
    point: DraftPoint
    finding: Finding
    limit: float
    chance: float = 0.0  # of being right


def review(plans: Sequence[Plan], drafts: Sequence[Draft], model: Model) -> list[list[Checked]]:
    cases = [
        [point if point.quoted else _open_case(point, plan) for point in draft.points]
        for plan, draft in zip(plans, drafts, strict=True)
    ]
    unsure = [
        case
        for group in cases
        for case in group
        if isinstance(case, _Case) and case.chance and abs(case.chance - case.limit) < _UNSURE
    ]
    for case, opinion in zip(unsure, model_opinions(model, [case.finding for case in unsure]), strict=True):
        features = {**draft_features(case.point, case.finding), "opinion": opinion}
        case.chance = float(head("judged_draft").chances([features])[0])
    return [_completed(plan, list(_outcomes(plan, group))) for plan, group in zip(plans, cases, strict=True)]


def draft_features(point: DraftPoint, finding: Finding) -> Features:
    doubts = point.doubts or [0.0]
    return {
        "support": log_odds(finding.score),
        "mean doubt": 4 * sum(doubts) / len(doubts),
        "greatest doubt": max(doubts),
        "words": 2 * math.log(len(point.text.split()) / 12),
        "decision": float(point.key == DECISION),
        "discussed": float("discussed" in point.text),
    }


def _open_case(point: DraftPoint, plan: Plan) -> _Case:
    finding = examine(capitalized(point.text), plan.transcript, point.sources)
    if (finding.missing or _loops(point.text)) and (clause := _LAST_CLAUSE.match(finding.claim.text)):
        shorter = examine(f"{clause[1]}.", plan.transcript, point.sources)
        finding = shorter if shorter.is_exact else finding
    case = _Case(point, finding, _KEEP_CONDENSED if plan.is_short and plan.length == "brief" else _KEEP)
    if finding.is_exact and not _loops(finding.claim.text):
        case.chance = 1.0 if point.gist else float(head("draft").chances([draft_features(point, finding)])[0])
    return case


def _outcomes(plan: Plan, cases: list[_Case | DraftPoint]) -> Iterator[Checked]:
    told = {case.finding.evidence[0] for case in cases if isinstance(case, _Case) and case.chance >= case.limit}
    for case in cases:
        if isinstance(case, DraftPoint):
            yield Checked(case.key, case.text, list(case.sources), quoted=True)
        elif case.chance >= case.limit:
            yield Checked(case.point.key, case.finding.claim.text, case.finding.evidence, gist=case.point.gist)
        elif (index := _quotable(plan, case, told)) is not None and _has_room_for(plan, case.point.key, index):
            for quoted in (index, *_later_facts(case.finding, index)):
                text, sources = quotation(plan.transcript, quoted)
                told.update(sources)
                yield Checked(case.point.key, text, sources, quoted=True)


def _quotable(plan: Plan, case: _Case, told: set[int]) -> int | None:
    """The best utterance behind a rejected sentence, unless it is trivial, told already or no task at all."""
    cited = case.finding.evidence
    if case.point.gist or not cited:
        return None
    standing = [later for index in cited for later in plan.revised.get(index, [index])]
    worth = plan.weights[standing] * [1.5 if index == cited[0] else 1 for index in standing]
    if case.point.key == ACTION:
        chances = key_chances(plan.transcript, standing, plan.template)[:, plan.template.keys.index(ACTION)]
        worth = np.where(chances >= _QUOTED_ACTION, chances, 0.0)
    index = standing[int(worth.argmax())]
    is_news = index not in told or case.point.key == ACTION
    return index if is_news and (plan.question or worth.max() >= _QUOTED_WEIGHT) else None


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


def _loops(text: str) -> bool:
    return _LOOP.search(" ".join(word for word in words(text) if not word.isdigit()) + " ") is not None
