"""A conversation, whatever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

UNKNOWN = "unknown"  # a lost face, or a gaze on nothing that has a name
PLACES = ("table", "whiteboard", "screen", UNKNOWN)  # what one can look at, other than people


class Look(NamedTuple):
    who: str
    target: str  # a speaker's label, or one of PLACES
    share: float  # of the turn; one person's shares sum to 1


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str | None
    text: str
    start: float | None = None  # seconds into the conversation
    private: bool = False  # meant for fewer people than the conversation
    sent: datetime | None = None  # the date and clock time, where the file has them
    focus: tuple[Look, ...] = ()  # where people looked while it was spoken

    @property
    def attention(self) -> float | None:
        """The share of the listeners' gaze that was on the speaker. None where nobody's gaze is known."""
        looks = [look for look in self.focus if look.who != self.speaker]
        if self.speaker is None or all(look.target == UNKNOWN for look in looks):
            return None
        watching = sum(look.share for look in looks if look.target == self.speaker)
        return round(watching / len({look.who for look in looks}), 3)


@dataclass(frozen=True, slots=True)
class Dialogue:
    turns: tuple[Turn, ...]
    id: str = "dialogue"
    roles: Mapping[str, str] = field(default_factory=dict)  # speaker label -> role

    @property
    def speakers(self) -> list[str]:
        """Labels in order of first appearance."""
        return list(dict.fromkeys(turn.speaker for turn in self.turns if turn.speaker))

    @property
    def attention(self) -> tuple[float | None, ...]:
        """Each turn's, or nothing without focus data."""
        return tuple(turn.attention for turn in self.turns) if any(turn.focus for turn in self.turns) else ()

    @classmethod
    def from_text(cls, text: str, id: str = "dialogue") -> "Dialogue":
        """Read one conversation from a string, such as lines of `Name: text`."""
        from gistline.readers import read_text  # late, because the readers build on this module

        return read_text(text, id)
