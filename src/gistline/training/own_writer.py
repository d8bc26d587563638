"""Adapting the writer to a user's own past summaries."""

import hashlib
import json
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from gistline.dialogue import Dialogue
from gistline.errors import InputError, UsageError
from gistline.evaluation.example import Example, LabelledPoint
from gistline.plan.filing import key_odds
from gistline.plan.kind import detect_kind
from gistline.plan.windows import WHOLE
from gistline.runtime.checkpoint import FAST, FOLDER_FORMAT, MANIFEST_FILE, Checkpoint
from gistline.selection import Selection
from gistline.summarizer import Summarizer
from gistline.templates import built_in
from gistline.text.sentences import sentences
from gistline.training.alignment import Aligned
from gistline.training.epochs import Epoch
from gistline.training.held_out import hold_out, in_a_line, rouge
from gistline.training.labelling import masked
from gistline.training.lessons import Lessons, Pair
from gistline.training.runs import RUN_FILE, close_run, open_run, write_json
from gistline.training.tune import tune
from gistline.transcript import Transcript

_MIN_PAIRS = 5


def train_writer(
    pairs: Sequence[tuple[Dialogue, str]],
    folder: Path,
    minutes: float,
    base: Path | None,
    report: Callable[[str], None],
) -> None:
    """Teach `--length brief` the style of `pairs`."""
    if len(pairs) < _MIN_PAIRS:
        raise InputError(f"Training needs at least {_MIN_PAIRS} pairs, and does better with hundreds.")
    if not any(Transcript(dialogue).language == "en" for dialogue, _ in pairs):
        raise InputError(
            "None of the dialogues is in English, the writer's only language. Train leader-writer on them."
        )
    training, validation = hold_out(pairs, seed=0, least=1)
    lessons = [lesson for pair in training for lesson in _lessons(*pair)]
    if not lessons:
        raise InputError("No summary shares enough words with its dialogue to learn from. Check the columns.")
    start = Checkpoint.shipped(FAST, base)
    run = open_run(folder, hashlib.sha256(json.dumps(lessons).encode()).hexdigest())
    if run.setdefault("pretrained", start.pretrained.name) != start.pretrained.name:
        raise UsageError(f"{folder} holds an unfinished run on {run['pretrained']}. Choose another folder.")
    if "before" not in run:
        run["before"] = _rouge(Summarizer(length="brief", model=base, fast=True), validation)
        write_json(folder / RUN_FILE, run)
    report(f"Before, on {len(validation)} held-out pairs: {in_a_line(run['before'])}")
    tune(start, lambda _: Epoch(lessons), folder, minutes, learning_rate=6e-4)
    manifest: dict[str, Any] = {"format": FOLDER_FORMAT, "model": "writer", "pretrained": start.pretrained.name}
    manifest |= {"pairs": len(training), "before": run["before"]}
    write_json(folder / MANIFEST_FILE, manifest)
    manifest["after"] = _rouge(Summarizer(length="brief", engine=folder, model=base), validation)
    write_json(folder / MANIFEST_FILE, manifest)
    report(f"After: {in_a_line(manifest['after'])}")
    close_run(folder)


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
    return rouge(outputs, [[reference] for _, reference in pairs])
