"""Files of dialogues with their summaries, for checking and for training."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.readers import tables
from gistline.readers.fields import keyword
from gistline.readers.source import Source, naming, opened

_FIELDS = ("dialogue", "summary")


class Pair(NamedTuple):
    dialogue: Dialogue
    summary: str
    fields: dict[str, Any]  # the whole row, by the `keyword` of each name
    place: str  # its file and line, for messages


def read_pairs(path: Path, on_error: Callable[[InputError], None]) -> Iterator[tuple[Dialogue, str]]:
    return ((pair.dialogue, pair.summary) for pair in read_rows(path, on_error))


def read_rows(path: Path, on_error: Callable[[InputError], None]) -> Iterator[Pair]:
    """Each row of a JSONL or CSV file. A bad row goes to `on_error`, in its turn."""
    with opened(path) as file, naming(str(path)):
        source = Source(path.stem, file=file)
        is_json = source.text.lstrip().startswith("{") or path.suffix.lower() == ".jsonl"
        if re.match(r"\s*\[\s*\{", source.text):
            raise InputError("it is one JSON list. Put each row on a line of its own, as `jq -c '.[]'` does.")
    for line, row in _json_rows(source.text) if is_json else _table_rows(source, path):
        place = f"{path}, line {line}"
        fields = {keyword(name): value for name, value in row.items()} if isinstance(row, dict) else {}
        try:
            if isinstance(row, InputError):
                raise row
            if not all(isinstance(fields.get(name), str) and fields[name].strip() for name in _FIELDS):
                raise InputError('expected a row with the texts "dialogue" and "summary". Mend or remove it.')
            dialogue = Dialogue.from_text(fields["dialogue"], str(fields.get("id", line)))
        except InputError as error:
            on_error(InputError(f"{place}: {error}"))
        else:
            yield Pair(dialogue, fields["summary"].strip(), fields, place)


def _json_rows(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                yield number, InputError("expected a row of JSON, whole and on one line. Mend or remove it.")


def _table_rows(source: Source, path: Path) -> Iterator[tuple[int, Any]]:
    found, separator, skipped = tables.header_line(source, lambda row: len({*map(keyword, row)} & {*_FIELDS}))
    if found < len(_FIELDS):
        raise InputError(f'{path} has no "dialogue" and "summary" columns. Give JSONL or CSV with both.')
    with naming(str(path)):
        (_, header), *rows = tables.numbered_cells(source.text.split("\n", skipped)[-1], separator, skipped + 1)
    for line, cells in rows:
        if cells == header or not any(map(str.strip, cells)):
            continue
        if any(cells[len(header) :]):
            yield line, InputError(f"it has more cells than the header. Quote any text that holds {separator!r}.")
        else:
            yield line, dict(zip(header, cells, strict=False))
