"""A dialogue, and perhaps its summary, as the numbers that a net reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from gistline.dialogue import Dialogue
from gistline.nets.tokens import detokenize, tokenize
from gistline.nets.vocabulary import FIRST_KEY, STOP, SYMBOLS, Vocabulary, shape
from gistline.text.fillers import without_fillers

_LONGEST_UTTERANCE = 80  # tokens; a longer turn is read as several, since all are padded to the longest

Spoken = list[tuple[int, list[str]]]  # (turn, tokens) for each utterance


@dataclass(frozen=True, eq=False)
class Sample:
    """Word ids from len(vocabulary) up stand for `unknown_words`, as in See et al. (2017)."""

    dialogue: Dialogue
    turns: list[int]  # the turn of each utterance; turns with nothing to read have none
    roles: list[int]  # of each utterance
    utterances: list[list[int]]
    unknown_words: list[str]
    # The labels, for training. Each sequence ends in STOP.
    parts: list[list[int]] = field(default_factory=list)  # the sub-summaries
    plan: list[int] = field(default_factory=list)  # a key point for each of them
    topics: Mapping[int, str] = field(default_factory=dict)  # first turn -> title

    @property
    def size(self) -> int:
        return sum(map(len, self.utterances))

    @property
    def summary(self) -> list[int]:
        return [*(word for part in self.parts for word in part[:-1]), STOP]

    def text(self, ids: Sequence[int], vocabulary: Vocabulary) -> str:
        known = len(vocabulary)
        words = (word for word in ids if word >= len(SYMBOLS))
        return detokenize(
            vocabulary.words[word] if word < known else self.unknown_words[word - known] for word in words
        )


def spoken(dialogue: Dialogue) -> Spoken:
    """Each utterance starts with its speaker's label: the flat nets' role token, and a name to copy."""

    def utterances() -> Iterator[tuple[int, list[str]]]:
        for index, turn in enumerate(dialogue.turns):
            label, tokens = tokenize(turn.speaker or ""), tokenize(without_fillers(turn.text))
            for start in range(0, len(tokens), _LONGEST_UTTERANCE):
                yield index, label + tokens[start : start + _LONGEST_UTTERANCE]

    return list(utterances())


def encode(dialogue: Dialogue, vocabulary: Vocabulary, said: Spoken | None = None) -> Sample:
    said = spoken(dialogue) if said is None else said
    ids, roles = vocabulary.ids, vocabulary.roles_in(dialogue)
    unknown_ids: dict[str, int] = {}
    unknown_words: list[str] = []

    def temporary_id(word: str) -> int:
        if word.lower() not in unknown_ids:
            unknown_ids[word.lower()] = len(vocabulary) + len(unknown_words)
            unknown_words.append(word)
        return unknown_ids[word.lower()]

    utterances = [[ids.get(word.lower()) or temporary_id(word) for word in tokens] for _, tokens in said]
    turns = [turn for turn, _ in said]
    return Sample(
        dialogue, turns, [roles[dialogue.turns[turn].speaker or None] for turn in turns], utterances, unknown_words
    )


def with_summary(sample: Sample, parts: Sequence[tuple[str | None, str]], vocabulary: Vocabulary) -> Sample:
    """`parts` are (key point, sub-summary); a net that plans nothing needs no keys."""
    copyable = {word.lower(): number for number, word in enumerate(sample.unknown_words, len(vocabulary))}

    def number(word: str) -> int:
        return vocabulary.ids.get(word.lower()) or copyable.get(word.lower()) or shape(word)

    return replace(
        sample,
        parts=[[*map(number, tokenize(text)), STOP] for _, text in parts],
        plan=[*(FIRST_KEY + vocabulary.keys.index(key) for key, _ in parts if key), STOP],
    )
