"""The library's front door."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import get_args

from gistline import pipeline
from gistline.dialogue import Dialogue
from gistline.engines.base import Engine
from gistline.engines.embedded import EmbeddedEngine
from gistline.engines.quote import QuoteEngine
from gistline.errors import InputError, UsageError
from gistline.evidence.check import THRESHOLD, examine, second_opinion
from gistline.plan.kind import detect_kind
from gistline.plan.planner import Plan
from gistline.readers import read
from gistline.runtime.checkpoint import Checkpoint, trained_adapter
from gistline.runtime.model import Model
from gistline.runtime.progress import Progress, silent
from gistline.selection import Selection
from gistline.summary import Length, SentenceVerdict, Summary, Verdict
from gistline.templates import built_in, load_template
from gistline.text.sentences import sentences
from gistline.transcript import Transcript

FilePath = str | os.PathLike[str]
Source = Dialogue | FilePath
MAX_QUESTION = 1000  # characters


class Summarizer:
    """Holds the settings, and loads the model once, when it is first needed."""

    def __init__(
        self,
        kind: str = "auto",
        *,
        template: FilePath | None = None,
        length: Length = "full",
        engine: FilePath = "embedded",
        model: FilePath | None = None,
        selection: Selection | None = None,
        progress: Progress = silent,
    ) -> None:
        if length not in get_args(Length):
            raise UsageError(f"Unknown length {length!r}. Choose from {', '.join(get_args(Length))}.")
        self._length = length
        self._template = load_template(template) if template else None if kind == "auto" else built_in(kind)
        self._selection = selection or Selection()
        checkpoint = Checkpoint(Path(model) if model else None)
        # The check always has the shipped adapter: a user's own was not trained to judge.
        self._judge = Model(checkpoint, progress)
        self._engine: Engine
        if engine == QuoteEngine.name:
            self._engine = QuoteEngine()
        elif engine == EmbeddedEngine.name:
            self._engine = EmbeddedEngine(self._judge)
        elif Path(engine).is_dir():
            adapted = replace(checkpoint, adapter=trained_adapter(Path(engine)))
            self._engine = EmbeddedEngine(Model(adapted, progress))
        else:
            raise UsageError(f"Unknown engine '{engine}'. Choose embedded, quote, or a folder from `gistline train`.")

    def summarize(self, source: Source) -> Summary:
        return self.summarize_many([_one_dialogue(source)])[0]

    def summarize_many(self, sources: Iterable[Source]) -> list[Summary]:
        """A summary of every conversation in every source, in order. Faster than one at a time."""
        dialogues = (d for source in sources for d in ([source] if isinstance(source, Dialogue) else read(source)))
        return pipeline.run(list(map(self._plan, dialogues)), self._engine, self._judge)

    def ask(self, source: Source, question: str) -> Summary:
        """A summary of what answers the question. It has no points if the conversation does not."""
        if not 0 < len(question.strip()) <= MAX_QUESTION:
            raise UsageError(f"A question must have 1 to {MAX_QUESTION} characters.")
        plan = replace(self._plan(_one_dialogue(source)), question=question.strip())
        return pipeline.run([plan], self._engine, self._judge)[0]

    def check(self, source: Source, summary: str) -> Verdict:
        """Judge anyone's summary, sentence by sentence."""
        transcript = Transcript(self._selection.apply(_one_dialogue(source)))
        english = transcript.language == "en"
        findings = [examine(sentence, transcript, english=english) for sentence in _sentences_of(summary)]
        if english and not isinstance(self._engine, QuoteEngine):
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

    def _plan(self, dialogue: Dialogue) -> Plan:
        transcript = Transcript(self._selection.apply(dialogue))
        return Plan(transcript, self._template or built_in(detect_kind(transcript)), self._length)


def summarize(
    source: Source,
    kind: str = "auto",
    *,
    template: FilePath | None = None,
    length: Length = "full",
    engine: FilePath = "embedded",
) -> Summary:
    """Summarize one conversation. For several, make a `Summarizer`, which keeps the model loaded."""
    return Summarizer(kind, template=template, length=length, engine=engine).summarize(source)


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
