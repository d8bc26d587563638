"""Digits, written or spoken, as they make up a card's or a telephone's number."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

_MASK = "X"
_UNITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SPOKEN = {word: str(value) for value, word in enumerate(_UNITS + _TEENS)} | {"oh": "0"}
_SPOKEN |= {word: str(value * 10) for value, word in enumerate(_TENS, 2)}
_REPEATS = {"double": 2, "triple": 3}
_GROUP = re.compile(
    rf"(?P<figures>\d+)|\b(?=[defnostz])(?a:(?P<tens>{'|'.join(_TENS)})[ -](?P<unit>{'|'.join(_UNITS[1:])})"
    rf"|(?:(?P<repeat>double|triple) )?(?P<word>{'|'.join(_SPOKEN)}))\b",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"[\s,./…()–—-]{0,4}(?:(?:uh+|um+|er+m?|dash|space)[\s,.…-]{1,4})?", re.IGNORECASE)


class Digits(NamedTuple):
    """Those that were written or spoken together."""

    turn: int
    start: int
    end: int
    digits: str


Run = Sequence[Digits]  # groups of digits that only a pause parts


def _groups(turn: int, text: str) -> Iterator[Digits]:
    for match in _GROUP.finditer(text):
        if figures := match["figures"]:
            digits = figures if figures.isascii() else "".join(str(int(figure)) for figure in figures)
        elif match["tens"]:
            digits = _SPOKEN[match["tens"].lower()][0] + _SPOKEN[match["unit"].lower()]
        else:
            digits = _SPOKEN[match["word"].lower()] * _REPEATS.get((match["repeat"] or "").lower(), 1)
        yield Digits(turn, *match.span(), digits)


def digit_runs(turn: int, text: str) -> list[list[Digits]]:
    runs: list[list[Digits]] = []
    for group in _groups(turn, text):
        if runs and _PAUSE.fullmatch(text, runs[-1][-1].end, group.start):
            runs[-1].append(group)
        else:
            runs.append([group])
    return runs


def joined(groups: Run) -> Digits:
    return Digits(groups[0].turn, groups[0].start, groups[-1].end, "".join(group.digits for group in groups))


def masked(text: str, spans: Collection[tuple[int, int]]) -> str:
    """Separators are masked too, because the lengths of spoken digits would give them away."""
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = _MASK * (end - start)
    return "".join(characters)
