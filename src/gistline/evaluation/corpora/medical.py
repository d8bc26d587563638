"""MTS-Dialog, ACI-Bench and PriMock57."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from gistline.dialogue import Dialogue, Turn
from gistline.evaluation.corpora.archives import archived_files
from gistline.evaluation.corpora.chats import labelled_lines
from gistline.evaluation.example import Example, LabelledPoint
from gistline.text.sentences import sentences

# A section's key is the first whose pattern is in its heading; every other section is history.
_SECTION_KEYS = {
    "complaint": "^CC|COMPLAINT",
    "family_history": "FAM",
    "medications": "MEDICATION",
    "allergies": "ALLERG",
    "exam": "EXAM|VITALS|MSK",
    "results": "RESULTS|IMAGING|LABS",
    "plan": "PLAN|INSTRUCTIONS|DISPOSITION|EDCOURSE",
    "assessment": "ASSESSMENT|DIAGNOSIS|IMPRESSION",
}
_RELATIVE = re.compile(r"(?i)family|mother|father|parent|sister|brother|sibling|aunt|uncle|[mp]aternal")
_HEADING = re.compile(r"(?m)^([A-Z][A-Z &/]+):?\s*$")
_INTERVAL = re.compile(r'xmin = (\S+)\s+xmax = \S+\s+text = "(.*)"')
_LIST_MARK = re.compile(
    r"(?m)^\s*(?:[•*-]|\d+\.)?\s*(?:(?:Medical (?:Reasoning|Treatment)|Additional Testing|Specialist Referrals?"
    r"|Patient (?:Education and Counseling|Agreements)):)?"
)


def load_mts_dialog(path: Path, split: str) -> Iterator[Example]:
    for row in _rows(path):
        dialogue = labelled_lines(row["dialogue"].splitlines(), row["ID"])
        points = tuple(_points(row["section_header"], row["section_text"]))
        yield Example(dialogue, "medical", (row["section_text"],), points=points)


def load_aci_bench(path: Path, split: str) -> Iterator[Example]:
    for row in _rows(path):
        lines = re.sub(r"(?m)^\[(\w+)\]", r"\1:", row["dialogue"]).splitlines()
        parts = _HEADING.split(row["note"])
        points = tuple(point for section in zip(parts[1::2], parts[2::2], strict=True) for point in _points(*section))
        yield Example(labelled_lines(lines, row["encounter_id"]), "medical", (row["note"],), points=points)


def load_primock57(path: Path, split: str) -> Iterator[Example]:
    """Doctor and patient each have a TextGrid; the turns are merged by time."""
    files = {name.name: content for name, content in archived_files(path).items()}
    for name in (name.removesuffix(".json") for name in files if name.endswith(".json")):
        turns = [
            Turn(speaker, text, float(start))
            for speaker in ("Doctor", "Patient")
            for start, marked in _INTERVAL.findall(files[f"{name}_{speaker.lower()}.TextGrid"].decode())
            if (text := " ".join(re.sub(r"<[^>]+>", "", marked).split())).strip(" .,")
        ]
        turns.sort(key=lambda turn: turn.start or 0)
        yield Example(Dialogue(tuple(turns), name), "medical", (json.loads(files[f"{name}.json"])["note"],))


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file)


def _points(heading: str, text: str) -> Iterator[LabelledPoint]:
    key = next((key for key, pattern in _SECTION_KEYS.items() if re.search(pattern, heading)), "history")
    for sentence in sentences(_LIST_MARK.sub("", text)):
        social = key == "family_history" and not _RELATIVE.search(sentence)  # MTS-Dialog joins the two
        yield LabelledPoint("history" if social else key, " ".join(sentence.split()))
