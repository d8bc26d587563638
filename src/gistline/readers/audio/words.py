"""Timed words, and the turns that they make."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gistline.readers.messages import Message

_PAUSE = 1.5  # seconds of silence in which someone on another track may have spoken
_SENTENCE_ENDS = (".", "?", "!", "。", "？", "！")
_TITLES = {"Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St."}


class Word(NamedTuple):
    text: str  # with its leading space, if its language has one
    start: float
    end: float


def sentences(words: Iterable[Word], speaker_of: Callable[[Word], str | None]) -> Iterator[Message]:
    """A turn ends with its sentence, at a pause, or when someone else speaks."""
    said: list[Word] = []
    speaker = None
    for word in words:
        now = speaker_of(word)
        if said and (now != speaker or word.start - said[-1].end > _PAUSE or _ends_sentence(said[-1])):
            yield _turn(speaker, said)
            said = []
        speaker = now
        said.append(word)
    if said:
        yield _turn(speaker, said)


def _ends_sentence(word: Word) -> bool:
    return word.text.endswith(_SENTENCE_ENDS) and word.text.strip() not in _TITLES


def _turn(speaker: str | None, words: list[Word]) -> Message:
    return Message(speaker, "".join(word.text for word in words), words[0].start)
