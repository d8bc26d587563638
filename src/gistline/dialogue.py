"""A conversation, whatever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str | None
    text: str
    start: float | None = None  # seconds into the conversation
    private: bool = False  # meant for fewer people than the conversation
    sent: datetime | None = None  # the date and clock time, where the file has them


@dataclass(frozen=True, slots=True)
class Dialogue:
    turns: tuple[Turn, ...]
    id: str = "dialogue"
    roles: Mapping[str, str] = field(default_factory=dict)  # speaker label -> role

    @property
    def speakers(self) -> list[str]:
        """Labels in order of first appearance."""
        return list(dict.fromkeys(turn.speaker for turn in self.turns if turn.speaker))

    @classmethod
    def from_text(cls, text: str, id: str = "dialogue") -> "Dialogue":
        """Read one conversation from a string, such as lines of `Name: text`."""
        from gistline.readers import read_text  # late, because the readers build on this module

        return read_text(text, id)
