"""QMSum, and ICSI as prepared for HMNet."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gistline.dialogue import Dialogue, Turn
from gistline.evaluation.corpora import ami
from gistline.evaluation.corpora.archives import archived_files
from gistline.evaluation.example import Example, Question

_QMSUM_SPLITS = {"train": "train", "validation": "val", "test": "test"}


def load_qmsum(path: Path, split: str) -> Iterator[Example]:
    """The Academic and Committee meetings."""
    for domain, part, name, meeting in _qmsum_files(path):
        if domain in ("Academic", "Committee") and part == _QMSUM_SPLITS[split]:
            yield _qmsum_example(name, meeting)


def load_qmsum_product(path: Path, split: str) -> Iterator[Example]:
    """These are AMI's meetings, so they follow AMI's split: QMSum's own trains on AMI's test meetings."""
    wanted = set(ami.meetings(split))
    for domain, _, name, meeting in _qmsum_files(path):
        if domain == "Product" and name in wanted:
            yield _qmsum_example(name, meeting)


def load_icsi(path: Path, split: str) -> Iterator[Example]:
    for meeting in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        turns = tuple(
            Turn(f"{turn['role']} {turn['speaker']}", " ".join(turn["utt"]["word"])) for turn in meeting["meeting"]
        )
        yield Example(Dialogue(turns, meeting["id"]), "meeting", (" ".join(meeting["summary"]),))


def _qmsum_files(path: Path) -> Iterator[tuple[str, str, str, Any]]:
    for name, content in archived_files(path).items():
        if name.suffix == ".json":
            yield name.parent.parent.name, name.parent.name, name.stem, json.loads(content)


def _qmsum_example(name: str, meeting: Any) -> Example:
    turns = tuple(Turn(turn["speaker"], ami.spelled_out(turn["content"])) for turn in meeting["meeting_transcripts"])
    topics = {int(first): topic["topic"] for topic in meeting["topic_list"] for first, _ in topic["relevant_text_span"]}
    questions = tuple(
        Question(
            query["query"],
            query["answer"],
            tuple(turn for first, last in query["relevant_text_span"] for turn in range(int(first), int(last) + 1)),
        )
        for query in meeting["specific_query_list"]
    )
    summary = meeting["general_query_list"][0]["answer"]
    return Example(
        Dialogue(turns, name), "meeting", (summary,), topics=dict(sorted(topics.items())), questions=questions
    )
