"""A dialogue with whatever labels its corpus has."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gistline.dialogue import Dialogue


@dataclass(frozen=True)
class LabelledPoint:
    key: str
    text: str
    evidence: tuple[int, ...] = ()  # turns
    owner: str | None = None


@dataclass(frozen=True)
class Question:
    text: str
    answer: str | None  # None where the dialogue does not say
    evidence: tuple[int, ...] = ()
    key: str = ""  # a short name for it, as in a user's template


@dataclass(frozen=True)
class Trap:
    """Patterns that a right summary matches, and patterns that give a wrong one away."""

    must: tuple[str, ...]
    must_not: tuple[str, ...]
    actions: tuple[tuple[str, str], ...]  # (owner, pattern for the task)


@dataclass(frozen=True)
class Example:
    dialogue: Dialogue
    kind: str
    references: tuple[str, ...]
    line: str | None = None
    points: tuple[LabelledPoint, ...] = ()
    topics: Mapping[int, str] = field(default_factory=dict)  # first turn -> title
    questions: tuple[Question, ...] = ()
    revisions: tuple[tuple[int, int], ...] = ()  # (later turn, the turn that it corrects)
    wrong: tuple[str, ...] = ()  # sentences that the dialogue does not support
    extract: tuple[int, ...] = ()  # the turns of an extractive summary
    acts: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # dialogue acts, by turn
    trap: Trap | None = None
