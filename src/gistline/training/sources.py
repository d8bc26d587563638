"""The data that shipped weights may learn from: licensed for it, and in no evaluation."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gistline.evaluation.corpora import authored, load_corpus
from gistline.evaluation.corpora.chats import labelled_lines
from gistline.evaluation.example import Example, LabelledPoint
from gistline.training.excerpts import Excerpt, LabelledDraft, load_drafts, load_excerpts

# ICSI's test meetings, which QMSum has among its training meetings.
_HELD_OUT = ("Bed004", "Bed009", "Bed016", "Bmr005", "Bmr019", "Bro018")


@dataclass(frozen=True)
class Sources:
    data: Path  # the model-written dialogues/ and notes/
    corpora: Path  # holds ami/, qmsum/, mts_dialog/, aci_bench/ and primock57/
    split: str = "train"

    @cached_property
    def rows(self) -> list[authored.Row]:
        return list(authored.rows(self.data / "dialogues", self.split))

    @cached_property
    def authored(self) -> list[Example]:
        return list(map(authored.example, self.rows))

    @cached_property
    def kinds(self) -> list[Example]:
        """Short dialogues with no label but their kind."""
        rows = map(json.loads, (self.data / "kinds.jsonl").read_bytes().splitlines())
        return [Example(labelled_lines(row["dialogue"].split("\n"), ""), row["kind"], ()) for row in rows]

    @cached_property
    def foreign(self) -> list[Example]:
        """Dialogues in other languages, whose points are the turns to quote."""
        examples = []
        for row in authored.rows(self.data / "languages", self.split):
            dialogue = labelled_lines(row["dialogue"].split("\n"), row["id"])
            points = (LabelledPoint(p["key"], dialogue.turns[p["turn"]].text, (p["turn"],)) for p in row["points"])
            examples.append(Example(dialogue, row["kind"], (), points=tuple(points)))
        return examples

    @cached_property
    def ami(self) -> list[Example]:
        return load_corpus("ami", self.corpora / "ami", self.split)

    @cached_property
    def qmsum(self) -> list[Example]:
        meetings = load_corpus("qmsum", self.corpora / "qmsum", self.split)
        return [meeting for meeting in meetings if self.split != "train" or meeting.dialogue.id not in _HELD_OUT]

    @cached_property
    def mts_dialog(self) -> list[Example]:
        return load_corpus("mts-dialog", self.corpora / "mts_dialog", self.split)

    @cached_property
    def primock57(self) -> list[Example]:
        return load_corpus("primock57", self.corpora / "primock57", self.split)

    @cached_property
    def aci_bench(self) -> list[Example]:
        return load_corpus("aci-bench", self.corpora / "aci_bench", self.split)

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return list(load_excerpts(self.data / "notes", self._real))

    @cached_property
    def drafts(self) -> list[LabelledDraft]:
        return list(load_drafts(self.data / "drafts.jsonl", self._real))

    @cached_property
    def large_drafts(self) -> list[LabelledDraft]:
        """Some are about validation dialogues, so they calibrate the check, and the writer never trains on them."""
        return list(load_drafts(self.data / "large_drafts.jsonl", self._real))

    @property
    def _real(self) -> dict[str, Example]:
        return {example.dialogue.id: example for example in self.ami + self.qmsum + self.primock57 + self.aci_bench}
