"""Multiplying the model-written dialogues by swapping their names and values."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from gistline.evaluation.corpora.authored import Row
from gistline.text.names import ROLES, whole_words

_WORKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
_SHORT_DAY = re.compile(r"(?i)\b(?:mon|tues?|weds?|thu|thurs?|fri)\b")
_LONG_NUMBER = re.compile(r"(?<![\d,.:])\d{2,}[1-9](?![\d]|[,.:]\d)")


def first_names(rows: list[Row]) -> list[str]:
    """Speaker labels that are names: a role is also written in lower case somewhere."""
    lower = Counter(re.findall(r"\b[a-z]+\b", " ".join(point["text"] for r in rows for point in r["points"])))
    labels = {label for row in rows for label in _labels(row)}
    family = {"mum", "mom", "dad", "mama", "papa", "grandma", "grandpa", "gran", "nan"}
    return sorted(label for label in labels if label.lower() not in ROLES | family and not lower[label.lower()])


def varied(row: Row, names: list[str], rng: random.Random) -> Row:
    text = row["dialogue"]
    fresh = (name for name in rng.sample(names, 30) if name.lower() not in text.lower())
    swaps = dict(zip(sorted(set(_labels(row)).intersection(names)), fresh, strict=False))
    if not _SHORT_DAY.search(text):
        shift = rng.randrange(len(_WORKDAYS))
        swaps |= dict(zip(_WORKDAYS, _WORKDAYS[shift:] + _WORKDAYS[:shift], strict=True))
    swaps |= {old.lower(): new.lower() for old, new in swaps.items()}
    for number in _LONG_NUMBER.findall(text):
        if len(number) > 4:  # shorter ones are years, times and sums that depend on each other
            swaps[number] = str(rng.randrange(10 ** (len(number) - 1), 10 ** len(number)))
    pattern = re.compile(whole_words(list(swaps)))

    def swap(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: swap(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(swap, value))
        return pattern.sub(lambda match: swaps[match[0]], value) if isinstance(value, str) else value

    return {key: swap(value) for key, value in row.items()}


def _labels(row: Row) -> Iterator[str]:
    return (match[1] for match in re.finditer(r"(?m)^([A-Z][^\W\d]{2,}): ", row["dialogue"]))
