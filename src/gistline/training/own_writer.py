"""Adapting the writer to a user's own past summaries."""

import hashlib
import json
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.evaluation.example import Example, LabelledPoint
from gistline.evaluation.overlap import overlap_scores
from gistline.plan.filing import key_odds
from gistline.plan.kind import detect_kind
from gistline.plan.windows import WHOLE
from gistline.runtime.checkpoint import FAST, FOLDER_FORMAT, MANIFEST_FILE, Checkpoint
from gistline.selection import Selection
from gistline.summarizer import Summarizer
from gistline.templates import built_in
from gistline.text.sentences import sentences
from gistline.training.alignment import Aligned
from gistline.training.labelling import masked
from gistline.training.lessons import Lessons, Pair
from gistline.training.runs import RUN_FILE, close_run, open_run, write_json
from gistline.training.tune import Epoch, tune
from gistline.transcript import Transcript

_MIN_PAIRS, _MAX_VALIDATION = 5, 100


def train_writer(
    pairs: Sequence[tuple[Dialogue, str]],
    folder: Path,
    minutes: float,
    base: Path | None,
    report: Callable[[str], None],
) -> dict[str, Any]:
    """Teach `--length brief` the style of `pairs`. Returns the finished folder's manifest."""
    if len(pairs) < _MIN_PAIRS:
        raise InputError(f"Training needs at least {_MIN_PAIRS} pairs, and does better with hundreds.")
    shuffled = random.Random(0).sample(list(pairs), len(pairs))
    held_out = max(1, min(_MAX_VALIDATION, len(pairs) // 10))
    validation, training = shuffled[:held_out], shuffled[held_out:]
    lessons = [lesson for pair in training for lesson in _lessons(*pair)]
    if not lessons:
        raise InputError("No summary shares enough words with its dialogue to learn from. Check the columns.")
    run = open_run(folder, hashlib.sha256(json.dumps(lessons).encode()).hexdigest())
    if "before" not in run:
        run["before"] = _rouge(Summarizer(length="brief", model=base, fast=True), validation)
        write_json(folder / RUN_FILE, run)
    report(f"Before, on {held_out} held-out pairs: {_shown(run['before'])}")
    start = Checkpoint.shipped(FAST, base)
    tune(start, lambda _: Epoch(lessons), folder, minutes, learning_rate=6e-4)
    manifest: dict[str, Any] = {"format": FOLDER_FORMAT, "model": "writer", "pretrained": start.pretrained.name}
    manifest |= {"pairs": len(training), "before": run["before"]}
    write_json(folder / MANIFEST_FILE, manifest)
    manifest["after"] = _rouge(Summarizer(length="brief", engine=folder, model=base), validation)
    write_json(folder / MANIFEST_FILE, manifest)
    report(f"After: {_shown(manifest['after'])}")
    close_run(folder)
    return manifest


def _lessons(dialogue: Dialogue, summary: str) -> Iterator[Pair]:
    dialogue = Selection().apply(dialogue)
    summary = masked(summary)
    transcript = Transcript(dialogue)
    if 0 < transcript.size <= WHOLE:
        yield from Lessons(Example(dialogue, "chat", (summary,)), random.Random(0)).brief()
    elif transcript.size:  # too long for one window, so each sentence is taught with the window behind it
        kind = detect_kind(transcript)
        odds = {sentence: key_odds(sentence, built_in(kind)) for sentence in sentences(summary)}
        points = [LabelledPoint(max(keys, key=keys.__getitem__), sentence) for sentence, keys in odds.items()]
        yield from Aligned(Example(dialogue, kind, (summary,))).notes(points, least=1)


def _rouge(summarizer: Summarizer, pairs: Sequence[tuple[Dialogue, str]]) -> dict[str, float]:
    outputs = [summary.text for summary in summarizer.summarize_many(dialogue for dialogue, _ in pairs)]
    scores = overlap_scores(outputs, [[reference] for _, reference in pairs])
    return {name: round(scores[name].value, 1) for name in ("ROUGE-1", "ROUGE-2", "ROUGE-L")}


def _shown(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value}" for name, value in scores.items())
