"""The output's columns: their names, and a summary's values for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from gistline.batch.carried import encodable
from gistline.readers.fields import Record
from gistline.summary import Summary

FORMAT = 1
# The first of these that a summary has is its outcome.
_HANDED_ON = {"escalation": "escalated", "need_call_back": "call_back"}
# Otherwise the last of these is. A solution that nobody answered has none.
_REPLIES = {"user_approval": "accepted", "user_disapproval": "rejected", "solution": None}
_OURS = ("batch_format", "format", "text", "outcome", "read_from", *(field.name for field in fields(Summary)))


def outcome(keys: Sequence[str]) -> str | None:
    handed_on = (name for key, name in _HANDED_ON.items() if key in keys)
    replies = (_REPLIES[key] for key in reversed(keys) if key in _REPLIES)
    return next(handed_on, None) or next(replies, None)


class Columns:
    def __init__(self, keys: Iterable[str], carried: Mapping[str, set[Any]]) -> None:
        """`carried` has the Arrow or Python types that were met in each of the input's columns."""
        self._taken = set(_OURS)
        self._keys = {key: self._free(key, "point_") for key in keys}
        self._carried = {name: self._free(name, "input_") for name in carried}
        self.types: dict[str, set[Any]] = {
            "batch_format": {int},
            "id": {str},
            **{self._carried[name]: types for name, types in carried.items()},
            **{name: {str} for name in ("kind", "language", "text", "outcome", *self._keys.values())},
            "notes": {str},
            "read_from": {str},
        }

    def _free(self, name: str, prefix: str) -> str:
        name = encodable(name)
        while name.casefold() in self._taken:  # databases ignore case
            name = prefix + name
        self._taken.add(name.casefold())
        return name

    def row(self, summary: Record, carried: Record, place: str) -> dict[str, Any]:
        """Every column in order, then the rest of the summary's JSON."""
        points = summary["points"]
        row: dict[str, Any] = dict.fromkeys(self.types) | dict(summary)
        row |= {"batch_format": FORMAT, "read_from": place, "outcome": outcome([p["key"] for p in points])}
        row |= {self._carried[name]: value for name, value in carried.items()}
        for key, name in self._keys.items():
            row[name] = " ".join(point["text"] for point in points if point["key"] == key) or None
        return row
