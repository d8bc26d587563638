"""Rebuilds the shipped weights: `python -m gistline.training.recipe CORPORA` (or `make weights`)."""

import argparse
import random
import re
import shutil
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path

from gistline.engines.stand_ins import StandIns
from gistline.evaluation.corpora import authored, load_corpus
from gistline.evaluation.example import Example
from gistline.runtime.checkpoint import ADAPTER_FILE, FAST, LARGE, SHIPPED_WEIGHTS, Checkpoint
from gistline.training.alignment import Aligned, without_gender
from gistline.training.epochs import Epoch
from gistline.training.heads import fit_heads
from gistline.training.lessons import (
    Lessons,
    Marking,
    Pair,
    draft_judgement,
    excerpt_judgements,
    excerpt_marking,
    excerpt_notes,
)
from gistline.training.sources import Sources
from gistline.training.tune import tune
from gistline.training.variation import first_names, varied

Lesson = Callable[[Lessons], Iterator[Pair]]
# The chance that an epoch draws each lesson from a model-written dialogue, beside its notes.
_LESSONS: dict[Lesson, float] = {
    Lessons.excerpt: 0.08,
    Lessons.own_keys: 0.1,
    Lessons.cued: 0.25,
    Lessons.brief: 0.35,
    Lessons.line: 0.14,
    Lessons.answer: 0.2,
    Lessons.judgements: 0.2,
}
_UNMARKED = (Lessons.judgements, Lessons.answer)  # these may not show the whole dialogue, or not begin with it
_TWINS = "twins-"  # pairs that open alike and end differently teach most for their tokens, so they count double


class Mixture:
    """All tasks in one run, because an adapter tuned on one forgets the others."""

    def __init__(self, sources: Sources, side_share: float = 1.0) -> None:
        """`side_share` thins out all but the twins, for a model that is slow to train."""
        self._sources, self._side_share = sources, side_share
        self._names = first_names(sources.rows)
        self._stand_ins = cache(StandIns)

    def epoch(self, seed: int) -> Epoch:
        rng = random.Random(seed)
        pairs: list[Pair] = []
        replayed: list[Pair] = []
        markings: dict[str, Marking] = {}
        for row in self._sources.rows:
            for lesson in self._drawn(row, rng):
                lessons = self._lessons(row, rng)
                taught = list(lesson(lessons))
                (replayed if lesson is Lessons.brief and row["kind"] == "chat" else pairs).extend(taught)
                if lesson not in _UNMARKED:
                    markings |= dict.fromkeys((prompt for prompt, _ in taught), lessons.marking())
        for pool, count in self._pools:
            for pair in rng.sample(pool, min(round(count * self._side_share), len(pool))):
                pairs.append(recast := self._recast(pair, rng))
                if marking := self._excerpts.get(pair):
                    markings[recast[0]] = marking
        return Epoch(pairs, replayed, markings)

    def _drawn(self, row: authored.Row, rng: random.Random) -> Iterator[Lesson]:
        if row["id"].startswith(_TWINS):
            yield from (Lessons.notes, Lessons.notes, Lessons.contrast, Lessons.cued)
        elif rng.random() < 1.5 * self._side_share:
            yield Lessons.notes
        for lesson, chance in _LESSONS.items():
            if lesson is Lessons.brief and row["kind"] == "chat":
                yield from [lesson, lesson] * (rng.random() < self._side_share)
            elif rng.random() < chance * self._side_share:
                yield lesson

    def _lessons(self, row: authored.Row, rng: random.Random) -> Lessons:
        return Lessons(authored.example(varied(row, self._names, rng)), rng)

    @cached_property
    def _excerpts(self) -> dict[Pair, Marking]:
        excerpts = [(excerpt, self._stand_ins(excerpt.transcript)) for excerpt in self._sources.excerpts]
        return {excerpt_notes(*excerpt): excerpt_marking(*excerpt) for excerpt in excerpts}

    @cached_property
    def _pools(self) -> list[tuple[list[Pair], int]]:
        """Pairs from each public corpus, and how many of them an epoch draws."""
        sources = self._sources
        product = load_corpus("qmsum-product", sources.corpora / "qmsum", sources.split)
        stand_ins, rng = self._stand_ins, random.Random(0)
        judged = sources.excerpts[::2]
        return [
            (list(self._excerpts), 900),
            ([pair for part in judged for pair in excerpt_judgements(part, stand_ins(part.transcript), rng)], 100),
            (
                [pair for meeting in sources.ami for pair in Aligned(meeting).notes(meeting.points, least=3)],
                50,
            ),
            (list(_answers(sources.qmsum + product[::3])), 130),
            # These ask for no title, which keeps the terse style of a chart out of the writer's usual notes.
            ([pair for visit in sources.aci_bench for pair in _clinical_notes(visit, 0.08)], 100),
            ([pair for visit in sources.mts_dialog for pair in _clinical_notes(visit, 0.7)], 80),
            ([pair for draft in sources.drafts for pair in draft_judgement(draft, stand_ins(draft.transcript))], 1200),
        ]

    def _recast(self, pair: Pair, rng: random.Random) -> Pair:
        """Half the time AMI's four roles get names, so that they are not learnt by heart."""
        prompt, target = pair
        if rng.random() < 0.5:
            roles = (
                "project manager",
                "marketing expert",
                "industrial designer",
                "(?:user )?interface (?:designer|specialist)",
            )
            for role, name in zip(roles, rng.sample([n for n in self._names if n.isascii()], 4), strict=True):
                prompt, target = (re.sub(rf"(?i)(?:the )?{role}", name, text) for text in (prompt, target))
        return prompt, target


def _answers(meetings: list[Example]) -> Iterator[Pair]:
    for number, meeting in enumerate(meetings):
        aligned = Aligned(meeting)
        for asked in meeting.questions[:6]:
            yield from aligned.answer(asked.text, asked.answer)
        if number % 2:  # a question about a meeting of another sort has no answer here
            yield from aligned.answer(meetings[number - len(meetings) // 2].questions[0].text, None)


def _clinical_notes(visit: Example, share: float) -> Iterator[Pair]:
    points = [without_gender(point) for point in visit.points]
    return Aligned(visit).notes(points, least=max(1, round(share * len(points))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with ami/, qmsum/, mts_dialog/, aci_bench/ and primock57/")
    parser.add_argument("--fast", action="store_true", help="tune the fast writer, and not the default one")
    parser.add_argument("--minutes", type=float, default=110, help="to tune the writer for")
    parser.add_argument("--run", type=Path, help="for checkpoints (default: under runs/); a run resumes")
    parser.add_argument("--from-shipped", action="store_true", help="go on from the shipped adapter")
    args = parser.parse_args()
    sources = Sources(Path("data"), args.corpora)
    pretrained, side_share = (FAST, 1.0) if args.fast else (LARGE, 0.5)
    run = args.run or Path("runs", Path(pretrained.name).name)
    if not (args.fast or run.exists()):
        fit_heads(sources, SHIPPED_WEIGHTS)
    start = Checkpoint(pretrained, pretrained.shipped_adapter if args.from_shipped else None)
    tune(start, Mixture(sources, side_share).epoch, run, args.minutes, marking=not args.fast)
    shutil.copyfile(run / ADAPTER_FILE, pretrained.shipped_adapter)


if __name__ == "__main__":
    main()
