"""What to train on: a user's file with its optional labels, a public corpus, or the simulator."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, NoReturn

from pydantic import AliasChoices, BaseModel, Field, NonNegativeInt, ValidationError, ValidationInfo, field_validator

from gistline.errors import InputError
from gistline.evaluation.corpora import CORPORA, last_split, load_corpus
from gistline.evaluation.corpora.simulated import simulate
from gistline.evaluation.example import Example, LabelledPoint
from gistline.focus.align import with_focus
from gistline.focus.track import Focus, Glance, tracks
from gistline.nets.key_points import first_fault
from gistline.pairs import Pair, read_rows
from gistline.readers.messages import visible
from gistline.readers.source import naming
from gistline.text.sentences import sentences

Text = Annotated[str, Field(pattern=r"\w")]


class Splits(NamedTuple):
    training: Sequence[Example]
    validation: Sequence[Example] | None = None  # None leaves it to be held out of the training examples
    test: Sequence[Example] = ()


class _Point(BaseModel):
    key: Text
    text: Text


class _Labels(BaseModel, allow_inf_nan=False):
    points: list[_Point] = Field([], validation_alias=AliasChoices("points", "keypoints"))
    topics: list[NonNegativeInt] = []  # the first turn of each
    focus: list[Glance] = []

    @field_validator("topics", "focus", mode="before")
    @classmethod
    def _as_list(cls, cell: Any) -> Any:
        """A table's cell holds JSON, or items with marks between them."""
        if not isinstance(cell, str):
            return cell or []
        if cell.lstrip().startswith("["):
            return json.loads(cell)
        return [item.strip() for item in re.split(r"[;,|>→；，、\n]|->", cell) if item.strip()]

    @field_validator("points", mode="before")
    @classmethod
    def _with_sentences(cls, cell: Any, row: ValidationInfo) -> Any:
        """Bare keys go with the summary's sentences, one each."""
        points = cls._as_list(cell)
        if not (points and isinstance(points, list) and all(isinstance(point, str) for point in points)):
            return points
        texts = sentences(str(row.context))
        if len(points) != len(texts):
            raise ValueError(f"{len(points)} keys for {len(texts)} sentences; give one for each")
        return [{"key": key, "text": text} for key, text in zip(points, texts, strict=True)]


def stop(error: InputError) -> NoReturn:
    """Training on some of the rows would be a silent cut."""
    raise error


def read_examples(path: Path, kind: str) -> list[Example]:
    return [_example(pair, kind) for pair in read_rows(path, stop)]


def _example(pair: Pair, kind: str) -> Example:
    dialogue, summary = replace(pair.dialogue, id=pair.place), visible(pair.summary)
    with naming(pair.place):
        try:
            labels = _Labels.model_validate(pair.fields, context=summary)
        except ValidationError as error:
            raise InputError(f"{first_fault(error)}. Mend or remove the row.") from None
        if max(labels.topics, default=-1) >= len(dialogue.turns):
            raise InputError(f"a topic starts beyond its {len(dialogue.turns)} turns. Count them from 0.")
        if any(glance.end < glance.start for glance in labels.focus):
            raise InputError("a glance in its focus ends before it starts. Mend or remove the glance.")
        if labels.focus:
            dialogue = with_focus(dialogue, Focus(tracks(labels.focus)))
    points = tuple(LabelledPoint(point.key, point.text) for point in labels.points)
    return Example(dialogue, kind, (summary,), points=points, topics=dict.fromkeys(sorted(labels.topics), ""))


def corpus_splits(name: str, path: Path) -> Splits:
    """Validation stands in for a missing test split. If it is the only split, its last tenth is the test."""
    training_file, validation_file, _ = CORPORA[name].files
    if path.is_file() and training_file != validation_file:  # it is one split, and would be read as all three
        return Splits(load_corpus(name, path, "train"))
    if path.is_dir() and not any(path.rglob(training_file)):
        examples = load_corpus(name, path, "validation")
        cut = len(examples) * 9 // 10
        return Splits(examples[:cut], None, examples[cut:])
    training, validation = (load_corpus(name, path, split) for split in ("train", "validation"))
    if last_split(name, path) == "test":
        return Splits(training, validation, load_corpus(name, path, "test"))
    return Splits(training, None, validation)


def simulated_splits() -> Splits:
    sizes = {"train": 5000, "validation": 100, "test": 300}
    return Splits(*([call.example for call in simulate(size, split)] for split, size in sizes.items()))
