"""What every engine is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from gistline.plan.planner import Plan
from gistline.runtime.marks import Mark


@dataclass(frozen=True)
class DraftPoint:
    key: str
    text: str
    sources: Sequence[int] = ()  # the utterances that it was written from, or that it quotes
    quoted: bool = False
    gist: bool = False  # says what the talk is about, rather than anything that was said
    doubts: Sequence[float] = ()  # the writer's negative log probability for each token, if it has them


@dataclass
class Draft:
    points: list[DraftPoint] = field(default_factory=list)
    titles: dict[int, str] = field(default_factory=dict)  # by topic
    notes: list[str] = field(default_factory=list)  # what a reader should know about how it was written
    language: str | None = None  # of the points, if it is not the conversation's
    planned: bool = False  # the engine chose its own key points, so none is added
    marks: dict[int, Mark] = field(default_factory=dict)  # by utterance, if the writer gives them


class Engine(Protocol):
    name: str

    def can_write(self, language: str) -> bool: ...

    def draft(self, plans: Sequence[Plan]) -> list[Draft]: ...
