"""The library's front door."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from typing import get_args

from gistline import pipeline
from gistline.dialogue import Dialogue
from gistline.engines.choice import choose_engine
from gistline.errors import InputError, UsageError
from gistline.evidence.check import THRESHOLD, examine, second_opinion
from gistline.files import FilePath
from gistline.plan.kind import detect_kind
from gistline.plan.planner import Plan
from gistline.readers import read
from gistline.runtime.hardware import Device
from gistline.runtime.progress import Progress, silent
from gistline.selection import Selection
from gistline.summary import Length, SentenceVerdict, Summary, Verdict
from gistline.templates import Template, built_in, load_template
from gistline.text.sentences import sentences
from gistline.transcript import Transcript

Source = Dialogue | FilePath
MAX_QUESTION = 1000  # characters


class Summarizer:
    """Holds the settings, and loads the model once, when it is first needed."""

    def __init__(
        self,
        kind: str = "auto",
        *,
        template: FilePath | Template | None = None,
        length: Length = "full",
        engine: FilePath = "embedded",
        model: FilePath | None = None,
        fast: bool = False,
        device: Device = "cpu",
        language: str | None = None,
        selection: Selection | None = None,
        progress: Progress = silent,
    ) -> None:
        self._length = _valid(length)
        self._selection = selection or Selection()
        self._engine, self._judge = choose_engine(engine, model, fast, language, progress, device)
        if device != "cpu" and not self._judge:
            raise UsageError("Only the embedded writer can run on a GPU. Leave out --device, or --engine.")
        self.template = self._template_of(kind)
        if template:
            self.template = template if isinstance(template, Template) else load_template(template)

    def using(self, kind: str | None = None, length: Length | None = None) -> "Summarizer":
        """A copy with another kind or length, which shares this one's models."""
        other = copy(self)
        other.template = self._template_of(kind) if kind else self.template
        other._length = _valid(length or self._length)
        return other

    def load(self, *, wait: bool = True) -> None:
        """Download and load the model now. Without `wait`, one that is at hand loads in the background."""
        if self._judge:
            (self._judge.load if wait else self._judge.start_loading)()

    def summarize(self, source: Source) -> Summary:
        return self.summarize_many([_one_dialogue(source)])[0]

    def summarize_many(self, sources: Iterable[Source]) -> list[Summary]:
        """A summary of every conversation in every source, in order. Faster than one at a time."""
        dialogues = (d for source in sources for d in ([source] if isinstance(source, Dialogue) else read(source)))
        return self.run(list(map(self.plan, dialogues)))

    def ask(self, source: Source, question: str) -> Summary:
        """A summary of what answers the question. It has no points if the conversation does not."""
        return self.run([self.plan(_one_dialogue(source), question)])[0]

    def check(self, source: Source, summary: str) -> Verdict:
        """Judge anyone's summary, sentence by sentence."""
        transcript = Transcript(self.shown(_one_dialogue(source)))
        english = transcript.language == "en"
        findings = [examine(sentence, transcript, english=english) for sentence in _sentences_of(summary)]
        if english and self._judge:
            second_opinion(self._judge, [finding for finding in findings if finding.score > 0])
        return Verdict(
            tuple(
                SentenceVerdict(
                    finding.claim.text,
                    finding.score >= THRESHOLD,
                    round(finding.score, 3),
                    transcript.evidence(finding.evidence),
                    tuple(fact.text for fact in finding.missing),
                )
                for finding in findings
            )
        )

    def shown(self, dialogue: Dialogue) -> Dialogue:
        """The dialogue as the summary sees it: private and filtered turns are blank, and cards masked."""
        return self._selection.apply(dialogue)

    def plan(self, dialogue: Dialogue, question: str | None = None) -> Plan:
        """One summary or answer to be written, for `run`."""
        if question is not None and not 0 < len(question := question.strip()) <= MAX_QUESTION:
            raise UsageError(f"A question must have 1 to {MAX_QUESTION} characters.")
        transcript = Transcript(self.shown(dialogue))
        return Plan(transcript, self.template or built_in(detect_kind(transcript)), self._length, question)

    def run(self, plans: Sequence[Plan]) -> list[Summary]:
        """Plans share the model's batches, whatever their kinds and lengths."""
        return pipeline.run(plans, self._engine, self._judge)

    def _template_of(self, kind: str) -> Template | None:
        """None leaves it to each conversation. A trained net may know only its own key points."""
        return getattr(self._engine, "template", None) if kind == "auto" else built_in(kind)


def summarize(
    source: Source,
    kind: str = "auto",
    *,
    template: FilePath | None = None,
    length: Length = "full",
    engine: FilePath = "embedded",
    fast: bool = False,
) -> Summary:
    """Summarize one conversation. For several, make a `Summarizer`, which keeps the model loaded."""
    return Summarizer(kind, template=template, length=length, engine=engine, fast=fast).summarize(source)


def _valid(length: Length) -> Length:
    if length not in get_args(Length):
        raise UsageError(f"Unknown length {length!r}. Choose from {', '.join(get_args(Length))}.")
    return length


def _sentences_of(summary: str) -> list[str]:
    """Without the marks of a list, whose numbers nobody said."""
    found = sentences(re.sub(r"(?m)^\s*(?:[-*•]|\d{1,2}[.)])\s+", "", summary))
    if not found:
        raise InputError("The summary is empty. Give at least one sentence to check.")
    return found


def _one_dialogue(source: Source) -> Dialogue:
    if isinstance(source, Dialogue):
        return source
    first, *others = read(source)
    if others:
        raise InputError(
            f"{source} holds {len(others) + 1} conversations. Use summarize_many, or pick one from gistline.read."
        )
    return first
