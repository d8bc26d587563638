"""Rows to JSONL, CSV or Parquet, as they come."""

import csv
import json
import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, time
from itertools import islice
from pathlib import Path
from typing import Any

from gistline.errors import UsageError, require_extra
from gistline.readers.fields import Record
from gistline.readers.rows import has_nanoseconds

Types = Mapping[str, set[Any]]
Writer = Callable[[Path, Iterator[Record], Types], None]

_ROW_GROUP = 2000
_HOLDS: dict[str, set[object]] = {"bool": {bool}, "int64": {int, "long"}, "float64": {int, float}}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?")


def type_of(value: object) -> object:
    """An integer that a float would round, or that no int64 holds, is of a type of its own."""
    if type(value) is int and abs(value) > 2**53:
        return "long" if abs(value) < 2**63 else str
    return type(value)


def writer_for(path: Path) -> Writer:
    writers = {".jsonl": write_jsonl, ".ndjson": write_jsonl, ".csv": _write_csv, ".parquet": _write_parquet}
    if (writer := writers.get(path.suffix.lower())) is None:
        raise UsageError(f"The output's name gives its format. End {path} in .jsonl, .csv or .parquet.")
    if writer is _write_parquet:
        require_extra("parquet", "pyarrow")
    return writer


def write_jsonl(path: Path, rows: Iterator[Record], types: Types) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_json(row) + "\n" for row in rows)


def _write_csv(path: Path, rows: Iterator[Record], types: Types) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel garbles “ and é
        table = csv.writer(file)
        table.writerow(map(_inert, types))
        table.writerows([_inert(_text(row[name]) or "") for name in types] for row in map(_flat, rows))


def _inert(cell: str) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe as text, and runs nothing."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _write_parquet(path: Path, rows: Iterator[Record], types: Types) -> None:
    import pyarrow
    import pyarrow.parquet

    def arrow_type(met: set[Any]) -> Any:
        if len(met) == 1 and isinstance(declared := next(iter(met)), pyarrow.DataType):
            return declared
        fitting = (name for name, held in _HOLDS.items() if met and met <= held)
        return pyarrow.type_for_alias(next(fitting, "string"))

    def array(values: Iterable[object], type: Any) -> Any:
        if type == pyarrow.string() or has_nanoseconds(type):
            return pyarrow.array(map(_text, values), pyarrow.string()).cast(type)
        return pyarrow.array(values, type)

    schema = pyarrow.schema([(name, arrow_type(met)) for name, met in {**types, "points": {str}}.items()])
    flat = ({name: row[name] for name in types} | {"points": _json(row["points"])} for row in map(_flat, rows))
    with pyarrow.parquet.ParquetWriter(path, schema) as file:
        while group := list(islice(flat, _ROW_GROUP)):
            file.write_batch(
                pyarrow.record_batch([array([row[c.name] for row in group], c.type) for c in schema], schema)
            )


def _flat(row: Record) -> Record:
    return {**row, "notes": " ".join(row["notes"]) or None}


def _text(value: object) -> str | None:
    plain = _plain(value)
    return plain if plain is None or isinstance(plain, str) else _json(plain)


def _json(value: object) -> str:
    return json.dumps(_plain(value), ensure_ascii=False)


def _plain(value: object) -> object:
    """In the types that JSON has."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
