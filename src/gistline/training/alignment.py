"""The writer's (prompt, target) pairs from a dialogue whose summary is of the whole.

A sentence is taught only with a window that bears it out. Otherwise the writer learns to invent.
"""

import re
from collections.abc import Iterator, Sequence

from gistline.engines import prompts
from gistline.engines.stand_ins import StandIns
from gistline.evaluation.example import Example, LabelledPoint
from gistline.evidence.ground import Claim
from gistline.plan.planner import Plan
from gistline.plan.windows import Window
from gistline.templates import built_in
from gistline.text.sentences import sentences
from gistline.training.lessons import Pair
from gistline.transcript import Transcript

_MIN_COVERAGE = 0.55
_MAX_ANSWER = 3  # sentences


class Aligned:
    def __init__(self, example: Example) -> None:
        self.example = example
        self.transcript = Transcript(example.dialogue)
        self.stand_ins = StandIns(self.transcript)
        self.plan = Plan(self.transcript, built_in(example.kind), "brief")  # its windows hold most of a summary

    def notes(self, points: Sequence[LabelledPoint], least: int) -> Iterator[Pair]:
        """A pair for each window that bears out at least `least` points."""
        windows = self.plan.windows
        placed: list[list[tuple[str, str]]] = [[] for _ in windows]
        for point in points:
            scores = [self._coverage(point.text, window.utterances) for window in windows]
            ranks = [score + 0.3 * self._linked(point, window) for score, window in zip(scores, windows, strict=True)]
            if scores[best := ranks.index(max(ranks))] >= _MIN_COVERAGE:
                placed[best].append((point.key, point.text))
        order = self.plan.template.keys
        for window, found in zip(windows, placed, strict=True):
            if len(found) >= least:
                keys = dict.fromkeys(order, "")
                target = prompts.format_notes([], sorted(found, key=lambda point: order.index(point[0])))
                passage = self.stand_ins.passage(*window.parts.values())
                yield prompts.notes(passage, keys, whole=False), self.stand_ins.hide(target)

    def answer(self, question: str, answer: str | None) -> Iterator[Pair]:
        (window,) = Plan(self.transcript, self.plan.template, question=question).windows
        kept = [s for s in sentences(answer or "") if self._coverage(s, window.utterances) >= _MIN_COVERAGE]
        if kept or answer is None:
            prompt = prompts.answer(self.stand_ins.passage(window.utterances), self.stand_ins.hide(question))
            yield prompt, self.stand_ins.hide(" ".join(kept[:_MAX_ANSWER])) or prompts.NOTHING

    def _coverage(self, sentence: str, utterances: list[int]) -> float:
        claim = Claim.of(sentence, self.transcript)
        said = claim.stems & frozenset().union(*(self.transcript[index].stems for index in utterances))
        share = len(said) / (len(claim.stems) or 1)
        return 0.0 if share >= _MIN_COVERAGE and claim.missing(self.transcript, utterances) else share

    def _linked(self, point: LabelledPoint, window: Window) -> float:
        turns = {self.transcript[index].turn for index in window.utterances}
        return len(turns.intersection(point.evidence)) / (len(point.evidence) or 1)


def without_gender(point: LabelledPoint) -> LabelledPoint:
    """Clinical notes know the patient's sex from the chart, where the writer could only guess."""
    text = re.sub(r"^(?:His|Her)\b", "The patient's", re.sub(r"^(?:He|She)\b", "The patient", point.text))
    return LabelledPoint(point.key, text if text.endswith(".") else f"{text}.", point.evidence)
