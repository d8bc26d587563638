"""A summary and its JSON form."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

FORMAT = 1
Length = Literal["line", "brief", "full"]
ANSWER = "answer"  # the key of every point that replies to a question
ACTION = "action"  # every kind's key for something that someone will do


@dataclass(frozen=True)
class Evidence:
    turn: int  # index into Dialogue.turns
    span: tuple[int, int]  # character offsets in that turn; the end is exclusive
    speaker: str | None
    start: float | None
    text: str


@dataclass(frozen=True)
class Point:
    key: str
    text: str
    quoted: bool = False
    topic: int | None = None  # index into Summary.topics
    owner: str | None = None
    due: str | None = None
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Topic:
    title: str
    first_turn: int
    last_turn: int


@dataclass(frozen=True)
class TurnCounts:
    total: int
    private: int


@dataclass(frozen=True)
class Summary:
    id: str
    kind: str
    language: str
    points: tuple[Point, ...]
    topics: tuple[Topic, ...]
    turns: TurnCounts
    made_with: dict[str, str]
    headings: dict[str, str] = field(default_factory=dict)  # by key, so rendering needs no template
    notes: tuple[str, ...] = ()  # what a reader should know about how it was made
    attention: tuple[float | None, ...] = ()  # by turn, the share of listeners' gaze on its speaker, if there is video

    @property
    def text(self) -> str:
        return " ".join(point.text for point in self.points)

    def to_dict(self) -> dict[str, Any]:
        head = {"format": FORMAT, "id": self.id, "kind": self.kind, "language": self.language}
        return head | {"text": self.text} | asdict(self)


@dataclass(frozen=True)
class SentenceVerdict:
    text: str
    supported: bool
    score: float  # from 0 to 1; 0 when an exact check failed
    evidence: tuple[Evidence, ...]
    missing: tuple[str, ...] = ()  # numbers, dates, identifiers and names that the evidence lacks


@dataclass(frozen=True)
class Verdict:
    sentences: tuple[SentenceVerdict, ...]

    @property
    def supported(self) -> bool:
        return all(sentence.supported for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        return {"supported": self.supported} | asdict(self)
