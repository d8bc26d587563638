"""Answering from a long conversation: the direct answer is terse, so notes on the same passage fill it out."""

from dataclasses import replace

from gistline.engines.base import DraftPoint
from gistline.evidence.ground import Claim
from gistline.plan.planner import Plan
from gistline.plan.questions import is_open, share_said, subject
from gistline.summary import ANSWER

# How much of a question's subject the passage must hold, if the writer found an answer in it and if it did not.
_ANSWERED, _UNANSWERED = 0.33, 0.5


def filled_out(plan: Plan, question: str, points: list[DraftPoint], declined: bool) -> list[DraftPoint]:
    """Notes alone answer only an open question: talk of a thing need not hold the fact that was asked for."""
    transcript = plan.transcript
    direct = [point for point in points if point.key == ANSWER]
    notes = [replace(point, key=ANSWER) for point in points if point.key != ANSWER]
    asked, said = subject(transcript, question), share_said(transcript, question, plan.windows[0].utterances)

    def stems(point: DraftPoint) -> frozenset[str]:
        return Claim.of(point.text, transcript).stems

    is_on_the_subject = said >= (_ANSWERED if direct else _UNANSWERED)
    if not is_open(question):
        return direct + [note for note in notes if is_on_the_subject and not declined and asked & stems(note)]
    if not is_on_the_subject:
        return []
    return [point for point in direct if stems(point) - asked] + notes
