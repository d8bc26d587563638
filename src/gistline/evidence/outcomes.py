"""What stands in the summary after the review: the sentences that stay, and quotations for those that do not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gistline.engines.base import DraftPoint
from gistline.evidence.check import Finding
from gistline.evidence.ground import MAX_EVIDENCE
from gistline.evidence.quotation import quotation, reads_well
from gistline.evidence.review import Case
from gistline.plan.actions import spoken_owner
from gistline.plan.omissions import Omissions
from gistline.plan.planner import Plan
from gistline.plan.salience import is_question, key_chances
from gistline.summary import ACTION
from gistline.templates import DECISION

# A quotation under these headings claims more than that it was said, so the planner must be this sure of the key.
_CLAIMING_KEYS = {ACTION: 0.7, DECISION: 0.3}
_WEIGHTY, _LACKING = 0.25, 0.1  # the least weight of a quotation, and its least chance of adding something
_QUESTION = 0.5


@dataclass(frozen=True)
class Checked:
    key: str
    text: str
    evidence: list[int]  # the most telling utterance first
    quoted: bool = False
    gist: bool = False


def outcomes(omissions: Omissions, cases: Sequence[Case | DraftPoint]) -> Iterator[Checked]:
    plan = omissions.plan
    kept = [case for case in cases if isinstance(case, Case) and case.stays]
    told = {case.finding.evidence[0] for case in kept}
    tasks = {index for case in kept if case.point.key == ACTION for index in case.finding.evidence}
    for case in cases:
        if isinstance(case, DraftPoint):
            yield Checked(case.key, case.text, list(case.sources), quoted=True)
        elif case.stays:
            yield Checked(case.point.key, case.finding.claim.text, case.finding.evidence, gist=case.point.gist)
        elif (index := _quotable(omissions, case, kept)) is not None and (
            key := quoted_key(plan, case.point.key, index)
        ):
            if index in tasks or (index in told and key != ACTION):
                continue
            for text, sources in _joined(
                [quotation(plan.transcript, i) for i in _with_later_fact(case.finding, index)]
            ):
                (tasks if key == ACTION else told).update(sources)
                yield Checked(key, text, sources, quoted=True)


def _quotable(omissions: Omissions, case: Case, kept: list[Case]) -> int | None:
    """The best utterance behind a rejected sentence, unless it is trivial. A question states little."""
    plan, cited = omissions.plan, case.finding.evidence
    if case.point.gist or not cited:
        return None
    standing = [later for index in cited for later in plan.revised.get(index, [index])]
    is_weighed = plan.language == "en" and not plan.question  # the limits were set on English weights
    if is_weighed and plan.length == "full" and plan.is_general and case.point.key != ACTION:
        worth, least = omissions.chances([other.finding.claim.text for other in kept], standing), _LACKING
    else:
        worth, least = plan.weights[standing], _WEIGHTY if is_weighed else 0
    worth *= [_QUESTION if is_question(plan.transcript[index].text) else 1 for index in standing]
    worth *= [1.5 if index == cited[0] else 1 for index in standing]
    return standing[int(worth.argmax())] if worth.max() >= least else None


def _with_later_fact(finding: Finding, index: int) -> list[int]:
    """Where the writer took a value from later on, a quotation without it may give a superseded one."""
    transcript, claim = finding.transcript, finding.claim
    lacking = [fact for fact in claim.missing(transcript, [index]) if fact.kind != "name"]
    later = [other for other in finding.evidence if other > index]
    return [index, *(other for other in later if set(lacking) - set(claim.missing(transcript, [other])))][:2]


def _joined(quotations: list[tuple[str, list[int]]]) -> list[tuple[str, list[int]]]:
    """A value and its correction are one point, or a reader may take only the first."""
    sources = [index for _, indexes in quotations for index in indexes]
    fits = len(set(sources)) == len(sources) <= MAX_EVIDENCE
    return [(" ".join(text for text, _ in quotations), sources)] if fits else quotations


def quoted_key(plan: Plan, key: str, index: int) -> str | None:
    """Where a quotation may stand. Among many notes it must read well, and among very many be a task."""
    if key in _CLAIMING_KEYS and plan.language == "en":
        chances = dict(zip(plan.template.keys, key_chances(plan.transcript, [index], plan.template)[0], strict=True))
        if not (chances[key] >= _CLAIMING_KEYS[key] and _bears_out(plan, key, index)):
            plain = [other for other in chances if other not in _CLAIMING_KEYS]
            if not (plain and plan.is_general):
                return None
            key = max(plain, key=chances.__getitem__)
    if plan.length == "full":
        key = plan.template.for_a_part(key)
    if plan.is_short:
        return key
    is_placed = plan.is_read_in_full or plan.question or key == ACTION
    return key if is_placed and reads_well(plan.transcript, index) else None


def _bears_out(plan: Plan, key: str, index: int) -> bool:
    """A task names its owner. One sentence of a long discussion does not show that anything was settled."""
    return bool(spoken_owner(plan.transcript[index], plan.transcript.cast)) if key == ACTION else plan.is_short
