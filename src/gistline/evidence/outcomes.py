"""What stands in the summary after the review: the sentences that stay, and quotations for what is lacking."""

from collections.abc import Iterator
from dataclasses import dataclass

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
_CLAIMING_KEYS = {ACTION: 0.7, DECISION: 0.3}
_QUOTED_WEIGHT = 0.25
_QUESTION = 0.5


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
        elif (index := _quotable(plan, case)) is not None and (key := _quoted_key(plan, case.point.key, index)):
            if index in tasks or (index in told and key != ACTION):
                continue
            for quoted in (index, *_later_facts(case.finding, index)):
                text, sources = quotation(plan.transcript, quoted)
                (tasks if key == ACTION else told).update(sources)
                yield Checked(key, text, sources, quoted=True)


def _quotable(plan: Plan, case: Case) -> int | None:
    """The best utterance behind a rejected sentence, unless it is trivial. A question states little."""
    cited = case.finding.evidence
    if case.point.gist or not cited:
        return None
    standing = [later for index in cited for later in plan.revised.get(index, [index])]
    worth = plan.weights[standing] * [1.5 if index == cited[0] else 1 for index in standing]
    worth *= [_QUESTION if is_question(plan.transcript[index].text) else 1 for index in standing]
    is_weighed = plan.language == "en" and not plan.question  # the planner knows no other language
    return standing[int(worth.argmax())] if not is_weighed or worth.max() >= _QUOTED_WEIGHT else None


def _later_facts(finding: Finding, index: int) -> list[int]:
    """Where the writer took a value from later on, a quotation without it may give a superseded one."""
    transcript, claim = finding.transcript, finding.claim
    lacking = [fact for fact in claim.missing(transcript, [index]) if fact.kind != "name"]
    later = [other for other in finding.evidence if other > index]
    return [other for other in later if set(lacking) - set(claim.missing(transcript, [other]))][:1]


def _quoted_key(plan: Plan, key: str, index: int) -> str | None:
    """Where a quotation may stand. Among many notes it must read well, and among very many be a task."""
    if key in _CLAIMING_KEYS and plan.language == "en":
        chances = dict(zip(plan.template.keys, key_chances(plan.transcript, [index], plan.template)[0], strict=True))
        if not (chances[key] >= _CLAIMING_KEYS[key] and _bears_out(plan, key, index)):
            plain = [other for other in chances if other not in _CLAIMING_KEYS]
            if not (plain and plan.is_general):
                return None
            key = max(plain, key=chances.__getitem__)
    if plan.is_short or plan.question:
        return key
    return key if reads_well(plan.transcript, index) and (plan.is_read_in_full or key == ACTION) else None


def _bears_out(plan: Plan, key: str, index: int) -> bool:
    """A task names its owner. One sentence of a long discussion does not show that anything was settled."""
    return bool(spoken_owner(plan.transcript[index], plan.transcript.cast)) if key == ACTION else plan.is_short


def _completed(plan: Plan, checked: list[Checked]) -> list[Checked]:
    """A summary that is all quotation has been chosen by the planner already."""
    if plan.length == "full" and not plan.question and not all(sentence.quoted for sentence in checked):
        cited = {(sentence.key, index) for sentence in checked for index in sentence.evidence}
        for likeliest, index in omissions(plan, [sentence.text for sentence in checked]):
            if (likeliest, index) in cited or not (key := _quoted_key(plan, likeliest, index)):
                continue
            earlier = [place for place, sentence in enumerate(checked) if min(sentence.evidence) <= index]
            checked.insert(max(earlier, default=-1) + 1, Checked(key, *quotation(plan.transcript, index), quoted=True))
    return checked
