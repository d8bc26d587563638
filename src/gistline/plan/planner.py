"""The Leader's part: topics, the weight of every utterance, and what the writer is to read."""

from dataclasses import dataclass
from functools import cached_property

from gistline.focus.weight import watched
from gistline.heads import Floats
from gistline.plan.questions import relevance
from gistline.plan.revisions import revisions
from gistline.plan.salience import is_built_in, key_chances, salience_and_revising
from gistline.plan.windows import CLOSE, USUAL, WHOLE, Pace, Window, pack, select, with_revisions
from gistline.summary import Length
from gistline.templates import KINDS, Template, built_in
from gistline.topics.segment import segment
from gistline.transcript import Transcript

_SHARE, _LEAST_ROOM = 0.6, 200  # the latter in characters, and fewer in a script that needs under five for a word


@dataclass(frozen=True, eq=False)
class Plan:
    """One summary to be written. Each part is worked out when an engine first needs it."""

    transcript: Transcript
    template: Template
    length: Length = "full"
    question: str | None = None

    @property
    def language(self) -> str:
        return self.transcript.language

    @property
    def is_general(self) -> bool:
        """Whether it asks for a summary of whatever was said, and not for particular things."""
        return self.length != "full" or any(self.template.keys == built_in(kind).keys for kind in KINDS)

    @property
    def is_short(self) -> bool:
        """Whether the writer can read all of it at once."""
        return self.transcript.size <= WHOLE

    @property
    def takes_additions(self) -> bool:
        """Whether a sentence that was written without a key point can be filed, and is wanted."""
        is_filed = self.is_general and all(map(is_built_in, self.template.points))
        return is_filed and self.is_short and self.length == "full" and not self.question

    @property
    def pace(self) -> Pace:
        return CLOSE if self.template.detailed and self.length == "full" else USUAL

    @property
    def is_read_in_full(self) -> bool:
        """Whether every utterance is in some window."""
        return self.pace.budget(self.transcript.size) >= self.transcript.size

    @cached_property
    def room(self) -> float:
        """The characters within which a full summary is still well short of the conversation."""
        spoken = sum(len(f"{turn.speaker}: {turn.text}\n") for turn in self.transcript.dialogue.turns)
        return max(_SHARE * spoken, _LEAST_ROOM * min(1, spoken / (5 * self.transcript.size or 1)))

    @cached_property
    def topics(self) -> list[range]:
        return segment(self.transcript)

    @cached_property
    def weights(self) -> Floats:
        weights = watched(self._chances[0], self.transcript)
        if self.question:
            return weights**0.5 * relevance(self.transcript, self.question)
        if own := tuple(point for point in self.template.points if not is_built_in(point)):
            everything = list(range(len(self.transcript)))
            weights = weights + key_chances(self.transcript, everything, Template("", "", own)).max(axis=1) / 2
        return weights

    @property
    def revising(self) -> Floats:
        """For each utterance, the chance that it corrects an earlier one."""
        return self._chances[1]

    @cached_property
    def revised(self) -> dict[int, list[int]]:
        """The later utterances that correct each utterance."""
        return revisions(self.transcript, self.revising)

    @cached_property
    def windows(self) -> list[Window]:
        everything = range(len(self.transcript))
        if self.is_short:
            return pack(self.transcript, self.topics, list(everything), WHOLE)
        if self.question:
            return [Window({0: select(self.transcript, self.weights, USUAL.window + 50)})]
        chosen = select(self.transcript, self.weights, self.pace.budget(self.transcript.size))
        windows = pack(self.transcript, self.topics, chosen, self.pace.window)
        return [with_revisions(window, self.revised) for window in windows]

    @cached_property
    def _chances(self) -> tuple[Floats, Floats]:
        return salience_and_revising(self.transcript)
