"""The stages in order: plan, write, ground, check, compose."""

from collections.abc import Sequence

from gistline import compose
from gistline.engines.base import Draft, Engine
from gistline.engines.quote import QuoteEngine
from gistline.evidence.completion import completed
from gistline.evidence.outcomes import Checked, outcomes
from gistline.evidence.review import review
from gistline.evidence.second_round import with_additions
from gistline.plan.omissions import Omissions
from gistline.plan.planner import Plan
from gistline.runtime.model import Model
from gistline.summary import Summary, TurnCounts
from gistline.version import __version__


def run(plans: Sequence[Plan], engine: Engine, model: Model | None) -> list[Summary]:
    """One summary for each plan. The engine gets them together, so that it can batch."""
    writable = [plan for plan in plans if len(plan.transcript) and engine.can_write(plan.language)]
    drafts = engine.draft(writable)
    reviewed = review(writable, drafts, model)
    if model:
        reviewed = with_additions(writable, drafts, reviewed, model)
    written = dict(zip(writable, zip(drafts, reviewed, strict=True), strict=True))
    summaries = []
    for plan in plans:
        draft, cases = written.get(plan, (Draft(), []))
        omissions = Omissions(plan, draft.marks)
        checked = list(outcomes(omissions, cases))
        if _is_english(plan, draft) and not draft.planned:
            checked = completed(omissions, checked)
        # To a question, or to a user's own key points, "nothing" is an answer.
        nothing_is_right = plan in written and (plan.question or not (plan.is_general or draft.planned))
        if len(plan.transcript) and not checked and not nothing_is_right:
            checked = list(outcomes(omissions, QuoteEngine().draft([plan])[0].points))
            if cases:
                draft.notes.append("No written sentence passed the check, so the conversation is quoted.")
        summaries.append(_summary(plan, draft, checked, engine))
    return summaries


def _is_english(plan: Plan, draft: Draft) -> bool:
    """The trained planner and check know no other language."""
    return plan.language == "en" and draft.language in (None, "en")


def _summary(plan: Plan, draft: Draft, checked: list[Checked], engine: Engine) -> Summary:
    dialogue = plan.transcript.dialogue
    language = plan.language if all(told.quoted for told in checked) else draft.language or plan.language
    points = compose.points(plan, checked, language)
    notes = list(draft.notes)
    if not engine.can_write(plan.language):
        notes.append(
            f"Summarized by quotation, because the {engine.name} writer cannot write this language ({plan.language})."
        )
        engine = QuoteEngine()
    if not _is_english(plan, draft) and not all(point.quoted for point in points):
        notes.append("Outside English, only numbers and identifiers are checked against the conversation.")
    if orders := sorted(set(plan.transcript.orders)):
        notes.append(
            f"Left out as an order to an AI: part of turn{'s' * (len(orders) > 1)} {', '.join(map(str, orders))}."
        )
    if not points:
        notes.append("The conversation does not answer this question." if plan.question else "Nothing to report.")
    keys = {point.key for point in points}
    return Summary(
        id=dialogue.id,
        kind=plan.template.name,
        language=language,
        points=points,
        topics=compose.topics(plan, draft) if dialogue.turns else (),
        turns=TurnCounts(len(dialogue.turns), sum(turn.private for turn in dialogue.turns)),
        made_with={"version": __version__, "engine": engine.name, "length": plan.length},
        headings={point.key: point.heading for point in plan.template.points if point.key in keys},
        notes=tuple(notes),
        attention=dialogue.attention,
    )
