"""Running gistline on a corpus."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from string import ascii_uppercase

from gistline.dialogue import Dialogue
from gistline.evaluation.example import Example
from gistline.evaluation.overlap import overlap_scores
from gistline.evaluation.scores import Score, mean
from gistline.evaluation.structure import structure_scores
from gistline.plan.kind import detect_kind
from gistline.summarizer import Summarizer
from gistline.summary import Summary
from gistline.transcript import Transcript

Result = tuple[list[Summary], dict[str, Score]]


def score_summaries(examples: Sequence[Example], summarizer_for: Callable[[str], Summarizer]) -> Result:
    """Each example is summarized as its corpus's kind; how often `auto` would agree is a score of its own."""
    by_kind = {
        kind: iter(summarizer_for(kind).summarize_many(e.dialogue for e in examples if e.kind == kind))
        for kind in sorted({example.kind for example in examples})
    }
    summaries = [next(by_kind[example.kind]) for example in examples]
    scores = overlap_scores([summary.text for summary in summaries], [example.references for example in examples])
    kinds = [detect_kind(Transcript(_nameless(example.dialogue))) == example.kind for example in examples]
    return summaries, scores | structure_scores(list(zip(examples, summaries, strict=True))) | {
        "kind right %": mean(kinds)
    }


def score_answers(examples: Sequence[Example], summarizer: Summarizer) -> Result:
    answers = summarizer.run([summarizer.plan(e.dialogue, question.text) for e in examples for question in e.questions])
    asked = list(zip((question for example in examples for question in example.questions), answers, strict=True))
    answered = [(summary.text, [question.answer]) for question, summary in asked if question.answer]
    scores = overlap_scores([text for text, _ in answered], [references for _, references in answered])
    scores["answerable, declined %"] = mean([not text for text, _ in answered])
    if declined := [not summary.points for question, summary in asked if not question.answer]:
        scores["unanswerable, declined %"] = mean(declined)
    return answers, scores


def _nameless(dialogue: Dialogue) -> Dialogue:
    letters = {label: ascii_uppercase[n % 26] * (n // 26 + 1) for n, label in enumerate(dialogue.speakers)}
    return Dialogue(tuple(replace(turn, speaker=letters.get(turn.speaker or "")) for turn in dialogue.turns))
