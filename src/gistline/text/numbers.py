"""Numbers, whether written in digits or in words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal


def _counted(names: str, start: int, step: int = 1) -> dict[str, int]:
    return {name: start + step * place for place, name in enumerate(names.split())}


_ORDINALS = (
    _counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | _counted("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13)
    | {"thirtieth": 30}
)
_SMALL = (
    _counted("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0)
    | _counted("fifteen sixteen seventeen eighteen nineteen", 15)
    | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | _ORDINALS
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SHORT_SCALES = {"k": 10**3, "grand": 10**3, "bn": 10**9}
_OTHERS = {"twice": 2, "once": 1, "noon": 12, "midday": 12}
_TOKEN = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+|[a-z]+|[^\s\-]")


@dataclass(frozen=True)
class Number:
    value: str  # canonical, so "12", "12.0" and "twelve" are equal
    span: tuple[int, int]


def numbers(text: str) -> Iterator[Number]:
    """The numbers in lower-case text, in order."""
    tokens = list(_TOKEN.finditer(text))
    names = [token[0] for token in tokens] + ["", ""]
    at = 0
    while at < len(tokens):
        value, end = _read(names, at)
        if end > at:
            yield Number(value, (tokens[at].start(), tokens[end - 1].end()))
        at = max(end, at + 1)


def _read(tokens: list[str], start: int) -> tuple[str, int]:
    first = tokens[start]
    if first in _OTHERS:
        return str(_OTHERS[first]), start + 1
    if first[-1].isdecimal():
        digits = "".join(str(unicodedata.decimal(sign, ".")) for sign in first.replace(",", ""))
        if scale := (_SCALES | _SHORT_SCALES).get(tokens[start + 1]):
            return canonical(f"{Decimal(digits) * scale:f}"), start + 2
        return canonical(digits), start + 1
    whole, end = _whole_number(tokens, start)
    digits = f"{whole}."
    if end > start and tokens[end] == "point" and tokens[end + 1] in _SMALL:
        end += 1
        while tokens[end] in _SMALL:
            digits += str(_SMALL[tokens[end]])
            end += 1
    if end > start and tokens[end : end + 3] == ["and", "a", "half"]:
        digits, end = f"{whole}.5", end + 3
    if digits[-1] != "." and tokens[end] in _SCALES:
        digits, end = f"{Decimal(digits) * _SCALES[tokens[end]]:f}", end + 1
    return canonical(digits), end


def _whole_number(tokens: list[str], start: int) -> tuple[int, int]:
    total = group = 0
    room = 100  # the next word must be below this to belong: "twenty five" is one number, "five twenty" two
    end = start
    while True:
        word = tokens[end]
        if word in _SMALL and _SMALL[word] < room and (_SMALL[word] or end == start):
            group += _SMALL[word]
            room = 10 if _SMALL[word] >= 20 else 0
            if word in _ORDINALS:
                return total + group, end + 1
        elif word in _SCALES and (end == start or 0 < group < max(100, _SCALES[word])):
            group, room = (group or 1) * _SCALES[word], 100
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
        elif not (word == "and" and end > start and room == 100 and tokens[end + 1] in _SMALL):
            return total + group, end
        end += 1


def canonical(digits: str) -> str:
    whole, _, fraction = digits.partition(".")
    # "05" is a day or an hour, but the zeros of "00417" are part of a code.
    whole = whole if len(whole) > 2 else whole.lstrip("0") or "0"
    return f"{whole}.{fraction}".rstrip("0").rstrip(".") if fraction else whole
