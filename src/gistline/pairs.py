"""Files of dialogues with their summaries, for checking and for training."""

import csv
import json
from collections.abc import Callable, Iterator
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.readers.source import Source, naming, opened

_FIELDS = ("dialogue", "summary")
_TITLE_ROWS = 30  # how far down the header may be


def read_pairs(path: Path, on_error: Callable[[InputError], None]) -> Iterator[tuple[Dialogue, str]]:
    """Each row of a JSONL or CSV file. A bad row goes to `on_error`, in its turn."""
    with opened(path) as file, naming(str(path)):
        text = Source(path.stem, file=file).text
    rows = _json_rows(text) if text.lstrip().startswith("{") else _table_rows(text, path)
    for line, row in rows:
        try:
            if not isinstance(row, dict) or not all(isinstance(row.get(f), str) and row[f].strip() for f in _FIELDS):
                raise InputError('expected a row with the texts "dialogue" and "summary". Mend or remove it.')
            dialogue = Dialogue.from_text(row["dialogue"], str(row.get("id", line)))
        except InputError as error:
            on_error(InputError(f"{path}, line {line}: {error}"))
        else:
            yield dialogue, row["summary"].strip()


def _json_rows(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                yield number, None


def _table_rows(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for separator in ",;\t":
        reader = csv.reader(StringIO(text), delimiter=separator)
        for row in islice(reader, _TITLE_ROWS):
            header = [cell.strip().casefold() for cell in row]
            if set(_FIELDS) <= set(header):
                line = reader.line_num + 1
                for cells in reader:
                    if any(map(str.strip, cells)):
                        # Cells beyond the header mean that a separator was not quoted.
                        yield (
                            line,
                            None if any(cells[len(header) :]) else dict(zip(header, cells, strict=False)),
                        )
                    line = reader.line_num + 1
                return
    raise InputError(f'{path} has no "dialogue" and "summary" columns. Give JSONL or CSV with both.')
