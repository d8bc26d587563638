"""A dialogue prepared once for all stages: cut into sentences, cleaned and indexed."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from gistline.dialogue import Dialogue
from gistline.summary import Evidence
from gistline.text.fillers import without_fillers
from gistline.text.language import detect_language
from gistline.text.names import Cast
from gistline.text.orders import is_order_to_an_ai
from gistline.text.sentences import Span, short_spans
from gistline.text.words import STOP_WORDS, stem, words

_MAX_PIECES = 2  # on each side; unpunctuated speech never ends a sentence


@dataclass(frozen=True, slots=True)
class Utterance:
    """One sentence of a turn."""

    turn: int
    span: Span
    speaker: str | None
    text: str  # without fillers
    words: tuple[str, ...]
    stems: frozenset[str]  # of the content words

    @property
    def size(self) -> int:
        """Length in words, where a long address or code counts as several."""
        return max(len(self.words), len(self.text) // 7, 1)


class Transcript:
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.cast = Cast(dialogue)
        self.utterances: list[Utterance] = []
        self.orders: list[int] = []  # turns with an order to an AI, which is neither obeyed nor evidence
        for index, turn in enumerate(dialogue.turns):
            for start, end in short_spans(turn.text):
                said = turn.text[start:end]
                if is_order_to_an_ai(said):
                    self.orders.append(index)
                # "Mm-hmm" may be the whole answer to a question.
                elif text := without_fillers(said) or (said if "-h" in said else ""):
                    tokens = tuple(words(text))
                    stems = frozenset(stem(word) for word in tokens if word not in STOP_WORDS)
                    self.utterances.append(Utterance(index, (start, end), turn.speaker, text, tokens, stems))
        self.size = sum(utterance.size for utterance in self.utterances)

    def __len__(self) -> int:
        return len(self.utterances)

    def __getitem__(self, index: int) -> Utterance:
        return self.utterances[index]

    @cached_property
    def language(self) -> str:
        return detect_language([word for utterance in self.utterances for word in utterance.words])

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The utterances in which each stem occurs."""
        places = defaultdict(list)
        for index, utterance in enumerate(self.utterances):
            for word in utterance.stems:
                places[word].append(index)
        return dict(places)

    def rarity(self, word: str) -> float:
        """Inverse document frequency, scaled so that a stem said once (or never) weighs 1."""
        count = len(self.places.get(word, ())) or 1
        return math.log(1 + len(self) / count) / math.log(1 + max(len(self), 1))

    def weight(self, stems: Iterable[str]) -> float:
        return math.fsum(map(self.rarity, stems))

    def in_turns(self, turns: Iterable[int]) -> list[int]:
        wanted = set(turns)
        return [index for index, utterance in enumerate(self.utterances) if utterance.turn in wanted]

    def whole_sentence(self, index: int) -> list[int]:
        """The utterance, with the pieces of its sentence that are in neighbouring cues."""
        first = last = index
        while index - first < _MAX_PIECES and self._continues(first):
            first -= 1
        while last - index < _MAX_PIECES and self._continues(last + 1):
            last += 1
        return list(range(first, last + 1))

    def _continues(self, index: int) -> bool:
        if not 0 < index < len(self):
            return False
        earlier, later = self[index - 1], self[index]
        turn = self.dialogue.turns[later.turn]
        is_cue = turn.start is not None and turn.sent is None  # typed messages have a clock time, or none
        same_voice = later.turn == earlier.turn + 1 and later.speaker == earlier.speaker
        return is_cue and same_voice and earlier.text[-1] not in ".!?。！？" and not later.text[0].isupper()

    def lines(self, indexes: Iterable[int]) -> list[tuple[str | None, str]]:
        """(speaker, text), with one speaker's run joined, so a sentence split over cues is whole again."""
        runs = groupby((self[index] for index in indexes), lambda utterance: utterance.speaker)
        return [(speaker, " ".join(utterance.text for utterance in run)) for speaker, run in runs]

    def evidence(self, indexes: Iterable[int]) -> tuple[Evidence, ...]:
        found = []
        for utterance in map(self.__getitem__, sorted(indexes)):
            turn = self.dialogue.turns[utterance.turn]
            said = turn.text[slice(*utterance.span)]
            found.append(Evidence(utterance.turn, utterance.span, turn.speaker, turn.start, said))
        return tuple(found)
