"""Judging each drafted sentence: it is kept, mended or rejected."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gistline.engines.base import Draft, DraftPoint
from gistline.evidence.check import Finding, examine, examine_translation, model_opinions
from gistline.evidence.rivals import rivals
from gistline.heads import Features, head, log_odds
from gistline.plan.planner import Plan
from gistline.runtime.checkpoint import LARGE
from gistline.runtime.model import Model
from gistline.summary import ACTION
from gistline.templates import DECISION
from gistline.text.numbers import numbers
from gistline.text.words import words
from gistline.topics.titles import capitalized
from gistline.transcript import Transcript

# The least chance of being right at which a sentence stays.
_KEEP = 0.42
# With and without additions. A writer with marks can afford more, as they find what a rejected sentence leaves out.
_KEEP_MARKED, _KEEP_MARKED_ALONE = 0.7, 0.55
_KEEP_CONDENSED = 0.22  # a sentence of a short chat's brief sums up many turns, so no quotation stands in for it
_KEEP_RIVAL = 0.65
_UNSURE = 0.12  # only this near the limit is the fast model's opinion worth its time
_LOOP = re.compile(
    r"\b(\w+(?: \w+){0,7}) (?:(?:and |or )?\1 ){2}"  # anything three times
    r"|\b(\w+(?: \w+){1,9}) (?:and |or )?\2 "  # a phrase twice
    r"|\b(\w{6,}) and (?:a |the )?\3 "  # a list that names a thing twice
)
_STUTTER = re.compile(r"\b([a-z]{3,}(?: [a-z]+){0,6}?)(?:(?: |(?<!more)(?<!again)(?<!over) and )\1)+(?=[ .,])")
# Only a clause that adds something: cutting at "but" or "if" would change the meaning.
_LAST_CLAUSE = re.compile(r"(.{25,})(?:, and |; |, which |, so | because )(?!.*\b(?:if|unless|but)\b)")


@dataclass
class Case:
    point: DraftPoint
    finding: Finding
    limit: float
    chance: float = 0.0  # of being right

    @property
    def stays(self) -> bool:
        return self.chance >= self.limit


def review(plans: Sequence[Plan], drafts: Sequence[Draft], model: Model | None) -> list[list[Case | DraftPoint]]:
    """A case for each written sentence. Quotations need no judging, and stay as they are."""
    cases = [
        [point if point.quoted else _open_case(point, plan, draft) for point in draft.points]
        for plan, draft in zip(plans, drafts, strict=True)
    ]
    if model:
        written = (case for group in cases for case in group if isinstance(case, Case))
        _ask(model, [case for case in written if case.chance and not case.point.gist])
    return cases


def _ask(model: Model, cases: list[Case]) -> None:
    """The large model judges every sentence, and looks for a right rival of each that it rejects."""
    if model.size != LARGE.size:
        _judge(model, [case for case in cases if abs(case.chance - case.limit) < _UNSURE])
        return
    _judge(model, cases)
    contests = [(case, rival) for case in cases if not case.stays for rival in _rivals(case)]
    _judge(model, [rival for _, rival in contests])
    for case, rival in contests:
        if rival.chance >= max(_KEEP_RIVAL, case.chance):
            case.finding, case.chance = rival.finding, rival.chance


def _judge(model: Model, cases: list[Case]) -> None:
    for case, opinion in zip(cases, model_opinions(model, [case.finding for case in cases]), strict=True):
        features = {**draft_features(case.point, case.finding), "opinion": opinion}
        case.chance = float(head(f"{model.size}_draft").chances([features])[0])


def _rivals(case: Case) -> list[Case]:
    findings = (examine(text, case.finding.transcript, case.point.sources) for text in rivals(case.finding))
    return [replace(case, finding=finding) for finding in findings if finding.is_exact]


def draft_features(point: DraftPoint, finding: Finding) -> Features:
    doubts = point.doubts or [0.0]
    return {
        "support": log_odds(finding.score),
        "mean doubt": 4 * sum(doubts) / len(doubts),
        "greatest doubt": max(doubts),
        "words": 2 * math.log(len(point.text.split()) / 12),
        "decision": float(point.key == DECISION),
        "action": float(point.key == ACTION),
        "discussed": float("discussed" in point.text),
    }


def _open_case(point: DraftPoint, plan: Plan, draft: Draft) -> Case:
    translated = draft.language not in (None, plan.language)
    english = plan.language == "en" and not translated

    def examined(text: str) -> Finding:
        if translated:
            return examine_translation(text, plan.transcript, point.sources)
        return examine(text, plan.transcript, point.sources, english)

    finding = examined(capitalized(_without_stutter(point.text, plan.transcript)))
    if (finding.missing or _loops(point.text)) and (clause := _LAST_CLAUSE.match(finding.claim.text)):
        shorter = examined(f"{clause[1]}.")
        finding = shorter if shorter.is_exact else finding
    case = Case(point, finding, _limit(plan, draft))
    if finding.is_exact and not _loops(finding.claim.text):
        is_judged = english and not point.gist
        case.chance = float(head("draft").chances([draft_features(point, finding)])[0]) if is_judged else 1.0
    return case


def _limit(plan: Plan, draft: Draft) -> float:
    if plan.is_short and plan.length == "brief":
        return _KEEP_CONDENSED
    if not draft.marks or plan.question:
        return _KEEP
    return _KEEP_MARKED if plan.takes_additions else _KEEP_MARKED_ALONE


def _without_stutter(text: str, transcript: Transcript) -> str:
    """A phrase that the writer doubled is said once, unless a speaker doubled it too, as in "Bora Bora"."""

    def once(match: re.Match[str]) -> str:
        is_said = any(match[0].casefold() in utterance.text.casefold() for utterance in transcript.utterances)
        return match[0] if is_said or words(match[1]) == ["had"] or any(numbers(match[1])) else match[1]

    return _STUTTER.sub(once, text)


def _loops(text: str) -> bool:
    return _LOOP.search(" ".join(word for word in words(text) if not word.isdigit()) + " ") is not None
