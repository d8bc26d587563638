"""The exact check: a sentence's numbers, amounts, dates, identifiers and names must have been said."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from gistline.runtime.checkpoint import SHIPPED_WEIGHTS
from gistline.text.calendar import FULL_NAMES, MONTHS, NEAR_DAYS, WEEKDAYS
from gistline.text.names import TITLES, Cast
from gistline.text.numbers import Number, canonical, numbers
from gistline.text.words import STOP_WORDS, UNSPACED, stem, word_set

COMMON_WORDS_FILE = "common_words.txt"

_UNIT_SPELLINGS = """
    $ dollar usd buck | € euro eur | £ pound gbp quid lb | ¥ yen | ₹ rupee | % percent | mg milligram
    | mcg µg microgram | g gram | kg kilo kilogram | ml millilitre milliliter | litre liter | mm | cm | km | mile
    | mb | gb | tb | am | pm | minute min | hour hr | day | week wk | month | year yr
"""
_UNITS = {
    spelling + plural: group.split()[0]
    for group in _UNIT_SPELLINGS.split("|")
    for spelling in group.split()
    for plural in ("", "s")
} | {spelling: name for spelling, name in FULL_NAMES.items() if name in MONTHS}
_AFTER = re.compile(r"(?:st|nd|rd|th)?(?: of)?[ -]?([ap]\.m|[a-zµ]+|[$€£%])")
_BEFORE = re.compile(r"(?:([$€£¥₹]) ?|\b([a-z]+) (?:the )?)$")
_PART = re.compile(rf"[^\W\d_{UNSPACED}]+|\d+")
_CODE = re.compile(rf"[^\W{UNSPACED}]+(?:[-./@+:]+[^\W{UNSPACED}]+)*")
_MEASURE = re.compile(r"[\d.:/-]+(?:[a-zµ]{1,4}|-[a-z-]+)?(?:[-/][\d.:]*[a-z]*)?|[a-z]+-\d+s|[a-z]{5,}-\d+")
_NAME = re.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}]+(?:['’][^\W\d_]+)?")
_OPENING = re.compile(r"(?:^|[:.!?\"“(] ?)$")
# "One of them", "a second try" and "once it arrives" count nothing.
_VAGUE = word_set("one first second once")
_DETERMINER = re.compile(r"\b(?:no|the|this|that|which|a|any|each|other|new|old) $")


@dataclass(frozen=True)
class Fact:
    text: str
    kind: str  # "number", "code", "day" or "name"
    value: tuple[str, ...]  # "10:40" is two numbers, which must be said in that order
    unit: str | None = None


def facts(sentence: str, cast: Cast) -> list[Fact]:
    """What a sentence asserts exactly, apart from the speakers' own names, roles and aliases."""
    text = cast.without_names(sentence)
    codes = [match[0] for match in _CODE.finditer(text) if _is_code(match[0])]
    text = _CODE.sub(lambda match: "_" if match[0] in codes else match[0], text)
    found = [Fact(code, "code", ("".join(_PART.findall(code.casefold())),)) for code in codes]
    return list(dict.fromkeys([*found, *_number_facts(text.casefold()), *_name_facts(text, sentence)]))


class Said:
    """Every reading of the exact things in some speech."""

    def __init__(self, text: str) -> None:
        text = text.casefold()
        self._text = text
        self._parts = _PART.findall(text)
        self._words = {*self._parts, *map(stem, self._parts), *(FULL_NAMES.get(p, p) for p in self._parts)}
        self._numbers = list(numbers(text))
        self._units: dict[tuple[str, ...], set[str | None]] = defaultdict(set)
        for value, unit in self._readings():
            self._units[value].add(unit)

    def has(self, fact: Fact) -> bool:
        word = fact.value[0]
        if fact.kind == "number":
            units = self._units.get(fact.value, set())
            # A bare number may take its unit from the context, but "5 mg" is never "5 g".
            return bool(units) and (fact.unit is None or bool(units & {fact.unit, None}))
        if word in self._words or (fact.kind == "name" and stem(word) in self._words):
            return True
        if fact.kind == "day":
            return False
        if re.match(f"[{UNSPACED}]", word):
            return word in self._text
        return _spells(self._parts, word) or _spells(_PART.findall(self._in_digits()), word)

    def _in_digits(self) -> str:
        text = self._text
        for number in reversed(self._numbers):
            text = f"{text[: number.span[0]]} {number.value} {text[number.span[1] :]}"
        return text

    def _readings(self) -> Iterator[tuple[tuple[str, ...], str | None]]:
        for index, first in enumerate(self._numbers):
            written = self._text[slice(*first.span)]
            if clock := re.fullmatch(r"(\d\d?)\.(\d\d)", written):
                yield _without_zero_minutes(tuple(map(canonical, clock.groups()))), None
            if re.fullmatch(r"\d{1,3},\d\d?", comma := self._text[first.span[0] :].split()[0].strip(".,€")):
                yield (canonical(comma.replace(",", ".")),), None
            run = [first]
            yield (first.value,), _unit(self._text, first.span)
            for number in self._numbers[index + 1 : index + 16]:
                if not re.fullmatch(
                    r"[\s,.:/–-]*(?:to|over|or|oh|of)?\s*", self._text[run[-1].span[1] : number.span[0]]
                ):
                    break
                run.append(number)
                values = tuple(part.value for part in run)
                unit = _unit(self._text, (first.span[0], number.span[1]))
                yield _without_zero_minutes(values), unit
                if not re.search(r"\d[:/–-]\d| (?:to|over|or|of) ", self._text[first.span[0] : number.span[1]]):
                    yield (self._joined(run),), unit  # "four four seven", "twenty nineteen"
                    if len(run) == 2 and len(number.value) == 2 and written.isalpha():
                        yield (canonical(".".join(values)),), unit  # a price: "twelve fifty"

    def _joined(self, run: list[Number]) -> str:
        gaps = ["", *(self._text[a.span[1] : b.span[0]] for a, b in pairwise(run))]
        return "".join("0" * ("oh" in gap) + number.value for gap, number in zip(gaps, run, strict=True))


said = lru_cache(maxsize=4096)(Said)


def _is_code(token: str) -> bool:
    if "@" in token or re.search(r"://|[a-z]{2}\.(?:com|org|net|io)\b", token):
        return True
    mixed = any(map(str.isdigit, token)) and any(map(str.isalpha, token))
    # "12B" is a seat, but "5PM" and "500mg" are measures.
    return mixed and not (_MEASURE.fullmatch(token.casefold()) and _is_unit(token))


def _is_unit(token: str) -> bool:
    letters = re.findall(r"[^\W\d]+", token.casefold())
    return len(letters[0]) > 4 or letters[0] in {
        *_UNITS,
        "st",
        "nd",
        "rd",
        "th",
        "k",
        "s",
        "bn",
        "ish",
        "mid",
    }


def _spells(parts: list[str], code: str) -> bool:
    """Whether neighbouring parts make up the code: "KX-40" may be said as "k x 40"."""
    for start in range(len(parts)):
        rest = code
        for part in parts[start : start + len(code)]:
            if not rest.startswith(part):
                break
            if not (rest := rest[len(part) :]):
                return True
    return False


def _number_facts(text: str) -> Iterator[Fact]:
    runs: list[list[Number]] = []
    for number in numbers(text):
        if runs and text[runs[-1][-1].span[1] : number.span[0]] in (":", "/", "-", "–", "."):
            runs[-1].append(number)
        else:
            runs.append([number])
    for run in runs:
        start, end = run[0].span[0], run[-1].span[1]
        unit = _unit(text, (start, end))
        if text[start:end] in _VAGUE and not unit:
            following = _PART.findall(text[end : end + 20]) or ["of"]
            if text[start:end] != "one" or following[0] in STOP_WORDS or _DETERMINER.search(text[:start]):
                continue
        yield Fact(text[start:end], "number", _without_zero_minutes(tuple(n.value for n in run)), unit)


def _without_zero_minutes(values: tuple[str, ...]) -> tuple[str, ...]:
    return values[:1] if values[1:] == ("0",) else values


def _unit(text: str, span: tuple[int, int]) -> str | None:
    before = _BEFORE.search(text[max(0, span[0] - 16) : span[0]])
    after = _AFTER.match(text, span[1])
    if before and before[1]:
        return _UNITS[before[1]]
    if after and (unit := _UNITS.get(after[1].replace(".", ""))):
        return unit
    return unit if before and (unit := _UNITS.get(before[2])) in MONTHS else None


def _name_facts(text: str, sentence: str) -> Iterator[Fact]:
    for match in _NAME.finditer(text):
        name = re.sub(r"['’](?:s|ll|d|ve|re|m|t)$", "", match[0])
        word = name.casefold()
        opens = _OPENING.search(text[: match.start()])
        if word in WEEKDAYS | NEAR_DAYS | (MONTHS - {"may", "march"}):
            yield Fact(name, "day", (word,))
        elif name.islower() or word in TITLES or word in _UNITS.keys() - FULL_NAMES.keys() or name == "I":
            continue
        elif FULL_NAMES.get(word) and not opens:
            yield Fact(name, "day", (FULL_NAMES[word],))
        elif not (opens and name.istitle() and _is_common(match[0], sentence)):
            yield Fact(name, "name", ("".join(_PART.findall(word)),))


def _is_common(word: str, sentence: str) -> bool:
    """Whether a capital only marks the start of a sentence."""
    if re.search(rf"\b{word} (?:will|said|says|asked|agreed|wants)\b", sentence) and word in ("Will", "May"):
        return False
    word = word.casefold().replace("’", "'")
    return word in STOP_WORDS or word.removesuffix("'s") in _common_words() or any(numbers(word))


@cache
def _common_words() -> frozenset[str]:
    return word_set((SHIPPED_WEIGHTS / COMMON_WORDS_FILE).read_text("utf-8"))
