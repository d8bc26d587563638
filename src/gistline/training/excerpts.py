"""Model-written notes on windows of real conversations, and model-labelled drafts (see data/README.md)."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gistline.engines.base import DraftPoint
from gistline.evaluation.corpora.chats import labelled_lines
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


@dataclass(frozen=True)
class LabelledDraft:
    transcript: Transcript
    point: DraftPoint
    right: bool
    opinion: float  # the model's, from before it was trained on this sentence


def load_excerpts(folder: Path, examples: Mapping[str, Example]) -> Iterator[Excerpt]:
    transcript_of = cache(lambda name: Transcript(examples[name].dialogue))
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_bytes().splitlines()):
            if row["id"] in examples:
                transcript = transcript_of(row["id"])
                parts = [_utterances(transcript, part) for part in row["parts"]]
                points = [LabelledPoint(point["key"], point["text"]) for point in row["points"]]
                yield Excerpt(examples[row["id"]].kind, transcript, parts, row["titles"], points)


def load_drafts(path: Path, examples: Mapping[str, Example]) -> Iterator[LabelledDraft]:
    for row in map(json.loads, path.read_bytes().splitlines()):
        own = row.get("dialogue")
        transcript = Transcript(labelled_lines(own.split("\n"), "") if own else examples[row["id"]].dialogue)
        sources = _utterances(transcript, row.get("window", []))
        for sentence in row["sentences"]:
            point = DraftPoint(sentence["key"], sentence["text"], sources, doubts=sentence["doubts"])
            yield LabelledDraft(transcript, point, sentence["right"], sentence["opinion"])


def _utterances(transcript: Transcript, places: list[list[int]]) -> list[int]:
    """The labels hold no corpus text, only places in it: [turn, first character] for each utterance."""
    wanted = set(map(tuple, places))
    return [index for index, said in enumerate(transcript.utterances) if (said.turn, said.span[0]) in wanted]
