"""The project's own model-written dialogues and traps (see data/README.md)."""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gistline.dialogue import Dialogue, Turn
from gistline.evaluation.example import Example, LabelledPoint, Question, Trap

Row = dict[str, Any]
VALIDATION_ONE_IN = 14


def rows(folder: Path, split: str) -> Iterator[Row]:
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_bytes().splitlines()):
            held_out = zlib.crc32(row["id"].encode()) % VALIDATION_ONE_IN == 0
            if held_out == (split == "validation"):
                yield row


def load_dialogues(folder: Path, split: str) -> Iterator[Example]:
    return map(example, rows(folder, split))


def load_traps(path: Path, split: str) -> Iterator[Example]:
    return (example(json.loads(line)) for line in path.read_bytes().splitlines())


def example(row: Row) -> Example:
    # Labels count lines, so each line must stay one turn.
    turns = tuple(Turn(*line.split(": ", 1)) for line in row["dialogue"].split("\n"))
    trap = None
    if "must" in row:
        actions = tuple((action["owner"], action["what_regex"]) for action in row["actions"])
        trap = Trap(tuple(row["must"]), tuple(row["must_not"]), actions)
    return Example(
        Dialogue(turns, row["id"]),
        row["kind"],
        (row.get("summary") or row["reference"],),
        line=row.get("line"),
        points=tuple(
            LabelledPoint(point["key"], point["text"], tuple(point["evidence"]), point.get("owner"))
            for point in row.get("points", ())
        ),
        topics={topic["first_turn"]: topic["title"] for topic in row.get("topics", ())},
        questions=tuple(
            Question(asked["question"], asked["answer"], tuple(asked["evidence"]), asked["key"])
            for asked in row.get("questions", ())
        ),
        revisions=tuple((pair["turn"], pair["revises"]) for pair in row.get("revisions", ())),
        wrong=tuple(row.get("wrong", ())),
        trap=trap,
    )
