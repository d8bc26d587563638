"""Step 1: utterances as words, without fillers and without those that say too little."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gistline.text.words import STOP_WORDS, stem, word_set
from gistline.topics.titles import capitalized
from gistline.transcript import Transcript

_LEAST_CONTENT = 3  # words
_WORD = re.compile(r"[$€£#]?\w+(?:[-'’.,:/@]\w+)*%?")  # amounts, times and addresses stay whole
_FILLERS = re.compile(
    r"(?i)\b(?:ah|alright|oh|ok|okay|yeah|yep|actually|basically|obviously|really|just|anyway|of course|you know"
    r"|i (?:mean|think|guess|suppose)|(?<!\ba )(?<!the )(?<!what )(?:kind|sort) of|kinda|sorta"
    r"|or (?:something|whatever))\b"
    r"|^(?:(?:and|but|so|well|then|now|right|'?cause|okay|yeah)\b[ ,]*)+"
)
# Common in any meeting, and so not what this one is about.
_STOP_WORDS = STOP_WORDS | word_set("""
    already always another around back because before better cause come different down enough even every everything
    few first good great guess last little look lot make many most need next nice one ones only own pretty probably
    put said same say see seems somebody someone stuff take tell thought through try two used want way whatever
""")
_AUXILIARIES = word_set(
    "am is are was were be been has have had do does did can could will would shall should may might must"
)
_BEFORE_VERB = word_set("i we you he she they let's gonna wanna")
_CONTRACTED_VERB = re.compile(r"(?:n't|'(?:re|ll|ve|d|m)|^(?:it|that|there|he|she)'s)$")


class Word(NamedTuple):
    text: str  # as it is written
    form: str  # lower case
    stem: str | None  # None for a stop word
    is_verb: bool


@dataclass(frozen=True)
class Sentence:
    words: Sequence[Word]
    sources: tuple[int, ...]  # the transcript's utterances, the main one first

    @property
    def stems(self) -> list[str]:
        return [word.stem for word in self.words if word.stem]

    @property
    def text(self) -> str:
        return capitalized(" ".join(word.text for word in self.words)) + "."


def cleaned(transcript: Transcript) -> list[Sentence]:
    sentences = (Sentence(_words(said.text), (index,)) for index, said in enumerate(transcript.utterances))
    return [sentence for sentence in sentences if len(sentence.stems) >= _LEAST_CONTENT]


def _words(text: str) -> list[Word]:
    words: list[Word] = []
    for written in _WORD.findall(_FILLERS.sub(" ", text)):
        form = written.casefold().replace("’", "'")
        if words and form == words[-1].form:  # a stutter
            continue
        is_stop = form in _STOP_WORDS
        is_verb = (
            form in _AUXILIARIES
            or bool(_CONTRACTED_VERB.search(form))
            or (bool(words) and words[-1].form in _BEFORE_VERB)
            or (form.endswith("ed") and len(form) > 4)
        )
        shown = form if is_stop and not words and form.split("'")[0] != "i" else written
        words.append(Word(shown, form, None if is_stop else stem(form), is_verb))
    return words
