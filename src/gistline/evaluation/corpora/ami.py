"""The AMI Meeting Corpus, from the zip of its manual annotations (NXT XML)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from gistline.dialogue import Dialogue, Turn
from gistline.evaluation.example import Example, LabelledPoint
from gistline.focus.align import with_focus
from gistline.focus.labels import AMI_ROLES, ami_glances
from gistline.focus.track import Focus, tracks

_NITE = "{http://nite.sourceforge.net/}"
_ID = f"{_NITE}id"
_SECTIONS = {"abstract": "topic", "actions": "action", "decisions": "decision", "problems": "problem"}
# The usual scenario partition. Each team met four times, a to d.
_TEAMS = {
    "train": "ES2002 ES2005 ES2006 ES2007 ES2008 ES2009 ES2010 ES2012 ES2013 ES2015 ES2016 IS1000 IS1001 "
    "IS1002 IS1003 IS1004 IS1005 IS1006 IS1007 TS3005 TS3008 TS3009 TS3010 TS3011 TS3012",
    "validation": "ES2003 ES2011 IS1008 TS3004 TS3006",
    "test": "ES2004 ES2014 IS1009 TS3003 TS3007",
}
_INCOMPLETE = {"IS1002a", "IS1005d", "TS3012c"}


def meetings(split: str) -> list[str]:
    names = (team + letter for team in _TEAMS[split].split() for letter in "abcd")
    return [name for name in names if name not in _INCOMPLETE]


def load(path: Path, split: str) -> Iterator[Example]:
    with ZipFile(path) as archive:
        annotations = _Annotations(archive)
        for name in meetings(split):
            yield _Meeting(annotations, name).example()


def abstract(meeting: Example) -> str:
    """The first of the summary's four sections."""
    return " ".join(point.text for point in meeting.points if point.key == _SECTIONS["abstract"])


class _Annotations:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._files = set(archive.namelist())
        self.meetings = {entry.get("observation"): entry for entry in self["corpusResources/meetings.xml"]}
        self.labels = {
            entry.attrib[_ID]: entry.get("gloss") or entry.attrib["name"]
            for ontology in ("default-topics", "da-types")
            for entry in self[f"ontologies/{ontology}.xml"].iterfind(".//*")
        }

    def __getitem__(self, name: str) -> Element:
        """A layer that a meeting lacks is empty."""
        return fromstring(self._archive.read(name)) if name in self._files else Element("root")


class _Meeting:
    def __init__(self, annotations: _Annotations, name: str) -> None:
        self._annotations, self._name = annotations, name
        self._speakers = {
            entry.attrib["nxt_agent"]: AMI_ROLES[entry.attrib["role"]] for entry in annotations.meetings[name]
        }
        self._places: dict[str, tuple[list[Element], int]] = {}  # id -> its file's elements, and its index
        self._acts: list[Element] = []
        segments = []
        for letter, speaker in sorted(self._speakers.items()):
            self._index(f"words/{name}.{letter}.words.xml")
            self._acts += self._index(f"dialogueActs/{name}.{letter}.dialog-act.xml")
            for segment in annotations[f"segments/{name}.{letter}.segments.xml"]:
                if said := [word for word in self._children(segment) if word.tag == "w"]:
                    start = float(said[0].get("starttime") or segment.attrib["transcriber_start"])
                    segments.append((start, speaker, said))
        segments.sort(key=lambda segment: segment[0])
        self._turns = tuple(Turn(speaker, _text(said), start) for start, speaker, said in segments)
        self._turn_of = {word: turn for turn, (_, _, said) in enumerate(segments) for word in said}

    def example(self) -> Example:
        points = tuple(self._points())
        extract = self._annotations[f"extractive/{self._name}.extsumm.xml"]
        acts: dict[int, list[str]] = defaultdict(list)
        for act in self._acts:
            for turn in self._turns_of([act]):
                acts[turn] += self._labels(act)
        return Example(
            self._with_focus(Dialogue(self._turns, self._name)),
            "meeting",
            (" ".join(point.text for point in points),),
            points=points,
            topics=self._topics(),
            extract=self._turns_of([act for part in extract for act in self._children(part)]),
            acts={turn: tuple(labels) for turn, labels in acts.items()},
        )

    def _points(self) -> Iterator[LabelledPoint]:
        linked = defaultdict(list)
        for link in self._annotations[f"extractive/{self._name}.summlink.xml"]:
            ends = {pointer.get("role"): _ids(pointer)[0] for pointer in link}
            if ends.get("extractive") in self._places and "abstractive" in ends:
                elements, index = self._places[ends["extractive"]]
                linked[ends["abstractive"]].append(elements[index])
        for section in self._annotations[f"abstractive/{self._name}.abssumm.xml"]:
            for sentence in section:
                text = " ".join((sentence.text or "").split())
                if text.strip("*. ").upper() not in ("", "NA", "N/A"):
                    yield LabelledPoint(_SECTIONS[section.tag], text, self._turns_of(linked[sentence.attrib[_ID]]))

    def _topics(self) -> dict[int, str]:
        """Top-level topics only."""
        topics = {}
        for topic in self._annotations[f"topics/{self._name}.topic.xml"]:
            if turns := self._turns_of(list(topic.iter("topic"))):
                topics[turns[0]] = topic.get("other_description") or "".join(self._labels(topic))
        return {turn if rank else 0: topics[turn] for rank, turn in enumerate(sorted(topics))}

    def _with_focus(self, dialogue: Dialogue) -> Dialogue:
        glances = [
            glance
            for letter in sorted(self._speakers)
            for glance in ami_glances(self._annotations[f"focus/{self._name}.{letter}.foa.xml"], letter)
        ]
        return with_focus(dialogue, Focus(tracks(glances)), self._speakers) if glances else dialogue

    def _index(self, file: str) -> list[Element]:
        elements = list(self._annotations[file])
        self._places |= {element.attrib[_ID]: (elements, index) for index, element in enumerate(elements)}
        return elements

    def _children(self, parent: Element) -> Iterator[Element]:
        for child in parent.findall(f"{_NITE}child"):
            ids = _ids(child)
            elements, first = self._places[ids[0]]
            yield from elements[first : self._places[ids[-1]][1] + 1]

    def _turns_of(self, parents: list[Element]) -> tuple[int, ...]:
        said = (word for parent in parents for word in self._children(parent))
        return tuple(sorted({self._turn_of[word] for word in said if word in self._turn_of}))

    def _labels(self, element: Element) -> list[str]:
        return [self._annotations.labels[_ids(pointer)[0]] for pointer in element.findall(f"{_NITE}pointer")]


def _ids(link: Element) -> list[str]:
    return re.findall(r"id\(([^)]+)\)", link.attrib["href"])


def _text(said: list[Element]) -> str:
    text = "".join(("" if word.get("punc") else " ") + (word.text or "") for word in said)
    return spelled_out(text).strip()


def spelled_out(text: str) -> str:
    """AMI and ICSI write "TV" as "T_V_"."""
    return re.sub(r"(?<=[A-Z])_", "", text)
