"""Which turns may be summarized, and what in them is masked.

Turns keep their places and texts keep their lengths, so evidence still points into the file as it was read.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from gistline.dialogue import Dialogue, Look, Turn
from gistline.errors import InputError
from gistline.masking.cards import mask_cards

Bound = datetime | float  # a date and clock time, or seconds into the conversation


@dataclass(frozen=True)
class Selection:
    include_private: bool = False
    redact: bool = False  # also mask e-mail addresses and phone numbers
    since: Bound | None = None  # both bounds are inclusive
    until: Bound | None = None
    speakers: Mapping[str, str] = field(default_factory=dict)  # label in the file -> name to use

    def apply(self, dialogue: Dialogue) -> Dialogue:
        """Blank the turns that are left out, and mask and rename in the rest."""
        texts = mask_cards(dialogue.turns)
        id, names = dialogue.id, dict(self.speakers)
        if self.redact:
            from gistline.masking.contacts import mask_contacts, mask_title, pseudonyms

            id, texts = mask_title(id), mask_contacts(texts)
            names = pseudonyms(dialogue.speakers) | names
        kept = [self.include_private or not turn.private for turn in dialogue.turns]
        for bound, side in ((self.since, -1), (self.until, 1)):
            if bound is not None:
                kept = [keep and at != side for keep, at in zip(kept, _sides(dialogue, bound), strict=True)]

        def select(turn: Turn, text: str, keep: bool) -> Turn:
            speaker = names.get(turn.speaker, turn.speaker) if keep and turn.speaker else None
            focus = tuple(Look(names.get(who, who), names.get(at, at), share) for who, at, share in turn.focus if keep)
            if keep and (speaker, text, focus) == (turn.speaker, turn.text, turn.focus):
                return turn
            return Turn(speaker, text if keep else "", turn.start, turn.private, turn.sent, focus)

        return replace(
            dialogue,
            id=id,
            turns=tuple(map(select, dialogue.turns, texts, kept)),
            roles={names.get(label, label): role for label, role in dialogue.roles.items()},
        )


def _sides(dialogue: Dialogue, bound: Bound) -> Iterator[int]:
    """For each turn: -1 before the bound, 0 at it, 1 after. A turn with no time goes with the one before."""
    gaps = [_seconds_after(turn, bound) for turn in dialogue.turns]
    last = next((gap for gap in gaps if gap is not None), None)
    if last is None:
        if not gaps:
            return
        lack = "dates" if isinstance(bound, datetime) else "times"
        timed = any(turn.start is not None for turn in dialogue.turns)
        remedy = "Give --since and --until as offsets, such as 12:30" if timed else "Drop --since and --until"
        raise InputError(f"Conversation '{dialogue.id}' has no {lack} to select by. {remedy}.")
    for gap in gaps:
        last = last if gap is None else gap
        yield (last > 0) - (last < 0)


def _seconds_after(turn: Turn, bound: Bound) -> float | None:
    if not isinstance(bound, datetime):
        return None if turn.start is None else turn.start - bound
    if turn.sent is None:
        return None
    if turn.sent.tzinfo and bound.tzinfo:
        return (turn.sent - bound).total_seconds()
    # Without both zones, compare the clock times as written.
    return (turn.sent.replace(tzinfo=None) - bound.replace(tzinfo=None)).total_seconds()
