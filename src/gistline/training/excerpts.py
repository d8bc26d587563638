"""Model-written notes on windows of real meetings and consultations (see data/README.md)."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gistline.evaluation.example import Example, LabelledPoint
from gistline.transcript import Transcript


@dataclass(frozen=True)
class Excerpt:
    kind: str
    transcript: Transcript  # of the whole conversation
    parts: list[list[int]]  # utterances, by topic
    titles: list[str]
    points: list[LabelledPoint]

    @property
    def utterances(self) -> list[int]:
        return [index for part in self.parts for index in part]


def load_excerpts(folder: Path, examples: Mapping[str, Example]) -> Iterator[Excerpt]:
    """The notes hold no corpus text, only places in it: (turn, first character) for each utterance."""

    @cache
    def prepared(name: str) -> tuple[Transcript, dict[tuple[int, int], int]]:
        transcript = Transcript(examples[name].dialogue)
        return transcript, {(said.turn, said.span[0]): i for i, said in enumerate(transcript.utterances)}

    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_bytes().splitlines()):
            if row["id"] in examples:
                transcript, places = prepared(row["id"])
                parts = [
                    [places[turn, at] for turn, at in part if (turn, at) in places] for part in row["parts"]
                ]
                points = [LabelledPoint(point["key"], point["text"]) for point in row["points"]]
                yield Excerpt(examples[row["id"]].kind, transcript, parts, row["titles"], points)
