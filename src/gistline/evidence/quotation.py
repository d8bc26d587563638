"""Saying it in the speaker's own words."""

from itertools import groupby

from gistline.plan.salience import is_question
from gistline.text.words import words
from gistline.transcript import Transcript

_BARE_REPLY, _RAMBLING = 4, 28  # words


def quotation(transcript: Transcript, index: int) -> tuple[str, list[int]]:
    """The text of a point, and the utterances in it, `index` first. A bare reply comes with its question."""
    indexes = transcript.whole_sentence(index)
    is_bare = indexes == [index] and transcript[index].size <= _BARE_REPLY
    if is_bare and index and is_question(transcript[index - 1].text):
        indexes.append(index - 1)
    return quoted(transcript, indexes), sorted(indexes, key=lambda other: other != index)


def quoted(transcript: Transcript, indexes: list[int]) -> str:
    quotes = []
    for speaker, pieces in groupby(transcript.evidence(indexes), lambda said: said.speaker):
        spoken = " ".join(said.text for said in pieces)
        quotes.append(f"{speaker}: “{spoken}”" if speaker else f"“{spoken}”")
    return " ".join(quotes)


def reads_well(transcript: Transcript, index: int) -> bool:
    """Short, and with one hesitation at most."""
    pieces = transcript.whole_sentence(index)
    spoken = sum(len(words(said.text)) for said in transcript.evidence(pieces))
    return spoken <= min(_RAMBLING, 1 + sum(len(transcript[piece].words) for piece in pieces))
