"""The writer's (prompt, target) pairs from a short, fully labelled dialogue."""

import random
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gistline.engines import prompts
from gistline.engines.stand_ins import StandIns
from gistline.evaluation.example import Example
from gistline.evidence.ground import Claim, ground
from gistline.evidence.support import context
from gistline.summary import ACTION
from gistline.templates import OVERVIEW, built_in
from gistline.text.words import content_stems
from gistline.training.corruption import judged_sentences, with_corruptions
from gistline.training.excerpts import Excerpt, LabelledDraft
from gistline.transcript import Transcript, Utterance

Pair = tuple[str, str]


class Marking(NamedTuple):
    """What the encoder is to say of a passage."""

    utterances: list[tuple[str, bool]]  # as the writer reads them, and whether a later turn overturns them
    wanted: frozenset[str]  # the stems of its summary

    @classmethod
    def of(cls, said: Iterable[Utterance], overturned: Container[int], summary: str, swap: StandIns) -> "Marking":
        return cls([(swap.hide(u.text), u.turn in overturned) for u in said], content_stems(swap.hide(summary)))


class Lessons:
    def __init__(self, example: Example, rng: random.Random) -> None:
        self.example, self.rng = example, rng
        self.transcript = Transcript(example.dialogue)
        self.stand_ins = StandIns(self.transcript)
        self.passage = self.stand_ins.passage(range(len(self.transcript)))

    def marking(self) -> Marking:
        overturned = {earlier for _, earlier in self.example.revisions}
        summary = " ".join(point.text for point in self.example.points)
        return Marking.of(self.transcript.utterances, overturned, summary, self.stand_ins)

    def notes(self) -> Iterator[Pair]:
        # The segmenter does not always cut a short dialogue, so the writer meets both cases.
        topics = dict(sorted(self.example.topics.items())[: self.rng.choice([1, 9, 9])])
        edges = pairwise([*topics, len(self.example.dialogue.turns)])
        passage = self.stand_ins.passage(*(self.transcript.in_turns(range(*edge)) for edge in edges))
        points = [(point.key, point.text) for point in self.example.points]
        keys = dict.fromkeys(built_in(self.example.kind).keys, "")
        yield prompts.notes(passage or self.passage, keys), self._notes(list(topics.values()), points)

    def excerpt(self) -> Iterator[Pair]:
        """The same dialogue as if it were one window of a longer one, whose overview is written later."""
        keys = built_in(self.example.kind).keys
        points = [(p.key, p.text) for p in self.example.points if p.key != OVERVIEW or "topic" not in keys]
        prompt = prompts.notes(self.passage, dict.fromkeys([prompts.TITLE, *keys], ""), whole=False)
        yield prompt, self._notes(list(self.example.topics.values())[:1], points)

    def judgements(self) -> Iterator[Pair]:
        judged = list(judged_sentences(self.example, self.transcript, self.rng))
        return _judgements(self.rng.sample(judged, len(judged)), self.transcript, self.stand_ins)

    def contrast(self) -> Iterator[Pair]:
        """Judgements on written sentences only: a twin's wrong ones are right in the other twin."""
        judged = [(point.text, True) for point in self.example.points]
        judged += [(sentence, False) for sentence in self.example.wrong]
        return _judgements(self.rng.sample(judged, len(judged)), self.transcript, self.stand_ins)

    def own_keys(self) -> Iterator[Pair]:
        """Questions stand in for the key points of a user's template."""
        questions = self.rng.sample(self.example.questions, len(self.example.questions))
        keys = {asked.key.lower(): self.rng.choice([asked.text] * 3 + [""]) for asked in questions}
        points = [(asked.key.lower(), asked.answer) for asked in questions if asked.answer]
        for key in (self.rng.choice(built_in(self.example.kind).keys), ACTION):
            if key not in keys and self.rng.random() < 0.5:
                keys[key] = ""
                points += [(key, point.text) for point in self.example.points if point.key == key]
        yield prompts.notes(self.passage, keys), self._notes(list(self.example.topics.values())[:1], points)

    def cued(self) -> Iterator[Pair]:
        """A word or two of an utterance ask for the point that it is behind."""
        transcript, points = self.transcript, {}
        overturned = {earlier for _, earlier in self.example.revisions}
        names = content_stems(" ".join(transcript.cast.names.values()))
        for point in self.example.points:
            stems = content_stems(point.text) - names
            others = content_stems(" ".join(other.text for other in self.example.points if other is not point))
            standing = [i for i in transcript.in_turns(point.evidence) if transcript[i].turn not in overturned]
            telling = {index: sorted(stems & transcript[index].stems - others) for index in standing}
            if any(telling.values()) and self.rng.random() < 0.7:
                (index,) = self.rng.choices(standing, [len(telling[index]) for index in standing])
                chosen = self.rng.sample(telling[index], min(len(telling[index]), self.rng.choice([1, 2, 2])))
                points[self.stand_ins.hide(prompts.cue(transcript[index].text, set(chosen)))] = point.text
        if points := dict(list(points.items())[-3:]):
            yield prompts.notes(self.passage, dict.fromkeys(points, "")), self._notes([], list(points.items()))

    def brief(self) -> Iterator[Pair]:
        yield prompts.brief(self.passage), self.stand_ins.hide(self.example.references[0])

    def line(self) -> Iterator[Pair]:
        if self.example.line:
            yield prompts.line(self.passage), self.stand_ins.hide(self.example.line)

    def answer(self) -> Iterator[Pair]:
        for asked in self.rng.sample(self.example.questions, min(1, len(self.example.questions))):
            prompt = prompts.answer(self.passage, self.stand_ins.hide(asked.text))
            yield prompt, self.stand_ins.hide(asked.answer or prompts.NOTHING)

    def _notes(self, titles: Sequence[str], points: Sequence[tuple[str, str]]) -> str:
        return self.stand_ins.hide(prompts.format_notes(titles, points))


def excerpt_notes(excerpt: Excerpt, stand_ins: StandIns) -> Pair:
    keys = dict.fromkeys([prompts.TITLE, *built_in(excerpt.kind).keys], "")
    notes = prompts.format_notes(excerpt.titles, [(point.key, point.text) for point in excerpt.points])
    return prompts.notes(stand_ins.passage(*excerpt.parts), keys, whole=False), stand_ins.hide(notes)


def excerpt_marking(excerpt: Excerpt, stand_ins: StandIns) -> Marking:
    said = (excerpt.transcript[index] for index in excerpt.utterances)
    return Marking.of(said, (), " ".join(point.text for point in excerpt.points), stand_ins)


def excerpt_judgements(excerpt: Excerpt, stand_ins: StandIns, rng: random.Random) -> Iterator[Pair]:
    judged = list(with_corruptions([point.text for point in excerpt.points], excerpt.transcript, rng))
    return _judgements(rng.sample(judged, len(judged)), excerpt.transcript, stand_ins, excerpt.utterances)


def draft_judgement(draft: LabelledDraft, stand_ins: StandIns) -> Iterator[Pair]:
    return _judgements([(draft.point.text, draft.right)], draft.transcript, stand_ins, draft.point.sources)


def _judgements(
    judged: list[tuple[str, bool]], transcript: Transcript, stand_ins: StandIns, hints: Sequence[int] = ()
) -> Iterator[Pair]:
    """The first right sentence and the first wrong one that get past the exact check."""
    for verdict, wanted in ((prompts.SUPPORTED, True), (prompts.UNSUPPORTED, False)):
        for sentence in (sentence for sentence, right in judged if right == wanted):
            claim = Claim.of(sentence, transcript)
            evidence = ground(claim, transcript, hints)
            if evidence and not claim.missing(transcript, evidence):
                passage = stand_ins.passage(context(claim, transcript, evidence))
                yield prompts.judge(passage, stand_ins.hide(sentence)), verdict
                break
