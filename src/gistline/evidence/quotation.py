"""Saying it in the speaker's own words."""

from gistline.plan.salience import is_question
from gistline.transcript import Transcript

_BARE_REPLY = 4  # words


def quotation(transcript: Transcript, index: int) -> tuple[str, list[int]]:
    """The text of a point, and the utterances in it. A bare reply comes with its question."""
    bare = index > 0 and transcript[index].size <= _BARE_REPLY and is_question(transcript[index - 1].text)
    indexes = [index - 1, index] if bare else [index]
    quotes = (
        f"{said.speaker}: “{said.text}”" if said.speaker else f"“{said.text}”"
        for said in transcript.evidence(indexes)
    )
    return " ".join(quotes), indexes
