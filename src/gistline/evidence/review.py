"""What becomes of each drafted sentence: it is kept, cut back to what was said, quoted or dropped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gistline.engines.base import Draft, DraftPoint
from gistline.evidence.check import Finding, examine, second_opinion
from gistline.evidence.quotation import quotation
from gistline.plan.planner import Plan
from gistline.runtime.model import Model
from gistline.text.words import words
from gistline.topics.titles import capitalized

# Most of what the writer drafts is right, so it takes more doubt to reject it than a stranger's sentence.
KEEP = 0.12
_SURE = 0.5  # above this, the model's opinion seldom changes the outcome
_LOOP = re.compile(r"\b(\w+(?: \w+){0,7}) (?:(?:and |or )?\1 ){2}|\b(\w+(?: \w+){1,9}) (?:and |or )?\2 ")
# Only a clause that adds something: cutting at "but" or "if" would change the meaning.
_LAST_CLAUSE = re.compile(r"(.{25,})(?:, and |; |, which |, so | because )(?!.*\b(?:if|unless|but)\b)")


@dataclass(frozen=True)
class Checked:
    key: str
    text: str
    evidence: list[int]  # the most telling utterance first
    quoted: bool = False
    gist: bool = False


def review(plans: Sequence[Plan], drafts: Sequence[Draft], model: Model) -> list[list[Checked]]:
    findings = [
        [None if point.quoted else _examined(point, plan) for point in draft.points]
        for plan, draft in zip(plans, drafts, strict=True)
    ]
    doubtful = [
        finding
        for draft, found in zip(drafts, findings, strict=True)
        for point, finding in zip(draft.points, found, strict=True)
        if finding and not point.gist and 0 < finding.score < _SURE
    ]
    second_opinion(model, doubtful)
    return [
        [
            checked
            for point, finding in zip(draft.points, found, strict=True)
            if (checked := _outcome(point, finding))
        ]
        for draft, found in zip(drafts, findings, strict=True)
    ]


def _examined(point: DraftPoint, plan: Plan) -> Finding:
    finding = examine(capitalized(point.text), plan.transcript, point.sources)
    if (finding.missing or _loops(point.text)) and (clause := _LAST_CLAUSE.match(finding.claim.text)):
        shorter = examine(f"{clause[1]}.", plan.transcript, point.sources)
        return shorter if shorter.is_exact else finding
    return finding


def _outcome(point: DraftPoint, finding: Finding | None) -> Checked | None:
    if finding is None:
        return Checked(point.key, point.text, list(reversed(point.sources)), quoted=True)
    text = finding.claim.text
    if finding.is_exact and not _loops(text) and (point.gist or finding.score >= KEEP):
        return Checked(point.key, text, finding.evidence, gist=point.gist)
    if not finding.evidence or point.gist:
        return None
    text, sources = quotation(finding.transcript, finding.evidence[0])
    return Checked(point.key, text, sources[::-1], quoted=True)


def _loops(text: str) -> bool:
    return _LOOP.search(" ".join(word for word in words(text) if not word.isdigit()) + " ") is not None
