"""The words, speaker roles and key points that a net has numbers for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from gistline.dialogue import Dialogue

# A word outside the vocabulary is read as its shape, which tells the pointer what sort of thing it is.
SYMBOLS = ("<pad>", "<start>", "<stop>", "<unknown>", "<name>", "<number>", "<code>", "<address>")
PAD, START, STOP, UNKNOWN, NAME, NUMBER, CODE, ADDRESS = range(len(SYMBOLS))
FIRST_KEY = STOP + 1  # a plan has its own start and stop symbols, distinct from any key point
ROLES = 8  # further speakers share the last
_FEW_DIALOGUES = 50  # with fewer, even a word of one dialogue is kept
_SUMMARY_WEIGHT = 4  # a word that summaries use is worth more than one that is only read


def shape(word: str) -> int:
    if "@" in word or "://" in word:
        return ADDRESS
    if any(map(str.isdigit, word)):
        return CODE if any(map(str.isalpha, word)) else NUMBER
    return NAME if word[0].isupper() else UNKNOWN


@dataclass(frozen=True)
class Vocabulary:
    words: tuple[str, ...]  # SYMBOLS, then each word in its usual spelling
    roles: tuple[str, ...] = ()  # in the order in which they usually first speak
    keys: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def ids(self) -> dict[str, int]:
        """By lower-case word."""
        return {word.lower(): number for number, word in enumerate(self.words)}

    def roles_in(self, dialogue: Dialogue) -> dict[str | None, int]:
        """Speakers with no known role take the free ones in turn."""
        named = _named_roles(dialogue)
        known = {label: self.roles.index(role) for label, role in named.items() if role in self.roles}
        free = (role for role in range(ROLES) if role not in known.values())
        return {label: known[label] if label in known else next(free, ROLES - 1) for label in [*named, None]}


def usual_words(texts: Iterable[tuple[list[str], list[str]]], size: int) -> tuple[str, ...]:
    """From each dialogue's (spoken, summarized) tokens. Identifiers stay out: they must be copied, never recalled."""
    spellings: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    summarized: Counter[str] = Counter()
    dialogues = 0
    for spoken, summary in texts:
        dialogues += 1
        spellings.update(distinct := {*spoken, *summary})
        spread.update(set(map(str.lower, distinct)))
        summarized.update(set(map(str.lower, summary)))
    least = 1 if dialogues < _FEW_DIALOGUES else 2
    kept = [word for word, count in spread.items() if count >= least and not _is_identifier(word)]
    kept.sort(key=lambda word: (-spread[word] - _SUMMARY_WEIGHT * summarized[word], word))
    commonest = {word.lower(): word for word in sorted(spellings, key=lambda word: (spellings[word], word))}
    # Any word starts sentences, but a name is hardly ever in lower case.
    spelt = (word if 5 * spellings[word] >= spread[word] else commonest[word] for word in kept)
    return (*SYMBOLS, *spelt)[:size]


def usual_roles(dialogues: Sequence[Dialogue]) -> tuple[str, ...]:
    """The labels that a fifth of the dialogues have, such as Customer and Agent."""
    places = defaultdict(list)
    for dialogue in dialogues:
        for place, role in enumerate(_named_roles(dialogue).values()):
            places[role].append(place)
    usual = [role for role in places if 5 * len(places[role]) >= len(dialogues)]
    return tuple(sorted(usual, key=lambda role: fmean(places[role]))[:ROLES])


def _named_roles(dialogue: Dialogue) -> dict[str, str]:
    return {label: dialogue.roles.get(label, label).lower() for label in dialogue.speakers}


def _is_identifier(word: str) -> bool:
    return shape(word) in (NUMBER, CODE, ADDRESS) and len(word) > 2
