"""The rows of a JSONL, CSV or Parquet file, one at a time. A bad row does not end the file."""

import csv
import json
import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from gistline.errors import InputError, require_extra
from gistline.readers import limits, tables
from gistline.readers.columns import recognize
from gistline.readers.fields import Record
from gistline.readers.formats import choose_format
from gistline.readers.source import Source, encoding_of, unpacking

_SAMPLE = 1 << 18  # bytes or characters from which the encoding and the format are told
_UNDECODED = re.compile("[\udc80-\udcff]")


class Row(NamedTuple):
    place: str  # such as "line 12"
    record: Record | InputError


class Table(NamedTuple):
    rows: Iterator[Row]
    types: Mapping[str, Any]  # Arrow's, by column, where the file declares them


def open_table(path: Path, source: Source, input_format: str | None) -> Table | None:
    """None for a file in some other format."""
    if source.signature:
        return _parquet(source) if source.signature == "parquet" else None
    named_jsonl = input_format == "jsonl" or source.suffix in (".jsonl", ".ndjson")
    if not (encoding := _encoding(source.rewound()) or (named_jsonl and "utf-8")):
        return None
    with path.open(encoding=encoding, errors="replace") as file:
        head = Source(source.id, source.options, source.file, source.name).with_text(file.read(_SAMPLE))
    lines = _lines(path, encoding)
    if input_format in (None, "json", "jsonl") and _is_jsonl(head.text, named_jsonl):
        return Table(_json_rows(lines), {})
    if head.kind == "text" and choose_format(head, input_format).reader == "tables.read_delimited":
        _, separator, skipped = tables.header_line(head)
        return Table(_delimited_rows(islice(lines, skipped, None), separator, skipped), {})
    if head.text.lstrip().startswith("[") and choose_format(source, input_format).reader == "records.read_json":
        items = source.json  # a list of rows cannot be streamed, but it has columns too
        if isinstance(items, list) and all(isinstance(item, dict) for item in items):
            return Table((Row(f"item {number}", item) for number, item in enumerate(items, 1)), {})
    return None


def _encoding(file: IO[bytes]) -> str | None:
    """Told from the first stretch that is not plain ASCII, however far down it is."""
    chunks = iter(lambda: file.read(_SAMPLE) + file.readline(_SAMPLE), b"")
    if not (sample := next((chunk for chunk in chunks if b"\0" in chunk or not chunk.isascii()), None)):
        return "utf-8"
    text = sample.decode(errors="surrogateescape")
    if 2 * len(_UNDECODED.findall(text)) < len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"  # a damaged row must not change how all the others are read
    return encoding_of(sample)


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, errors="surrogateescape") as file:
        try:
            for line in iter(partial(file.readline, limits.ROW_CHARACTERS + 1), ""):
                limits.refuse_above(limits.ROW_CHARACTERS, len(line), "characters in one line")
                yield line.removeprefix("\ufeff")  # also where files were joined
        except UnicodeError:
            raise InputError(f"it stops being {encoding} text. Save it as UTF-8.") from None


def _check_decoded(text: str) -> None:
    if _UNDECODED.search(text):
        raise InputError("it has bytes that are not in the file's encoding. Save it as UTF-8.")


def _is_jsonl(head: str, named: bool) -> bool:
    first, _, rest = (part.strip() for part in head.strip().partition("\n"))
    if first.startswith("["):  # a list of turns on each line, or else one list of everything
        return named and first.endswith("]") and bool(rest)
    return first != "{" if named else first.startswith("{") and first.endswith("}") and bool(rest)


def _json_rows(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield Row(f"line {number}", _json_record(line))
            except InputError as error:
                yield Row(f"line {number}", error)


def _json_record(line: str) -> Record:
    _check_decoded(line)
    try:
        value = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({getattr(error, 'msg', 'too large')}). Correct it.") from None
    if not isinstance(value, dict | list):
        raise InputError('it is not a JSON object. Write it as {"id": ..., "dialogue": ...}.')
    return value if isinstance(value, dict) else {"turns": value}


def _delimited_rows(lines: Iterator[str], separator: str, skipped: int) -> Iterator[Row]:
    top = next(lines, "")
    spaced = tables.is_spaced(top, separator)
    header = next(csv.reader([top], delimiter=separator, skipinitialspace=spaced), [])
    names = _distinct([name.strip() for name in header])
    text = names.index(recognize(names).get("text", names[0])) if names else 0
    lost: list[int] = []  # after a stray quotation mark, the first and last line that belong to no row
    for first, raw, cells in _split(lines, separator, spaced, skipped + 2):
        if cells is None or (lost and not _is_whole_row(raw, cells, len(names), text)):
            lost = [lost[0] if lost else first, first + raw.count("\n", 0, -1)]
            continue
        if lost:
            yield _unclosed(*lost)
            lost = []
        if cells == header or not "".join(cells).strip() or (separator == "|" and tables.is_rule(cells)):
            continue
        try:
            _check_decoded(raw)
            row = tables.fitted(cells, len(names), text, separator + " " * spaced, "it")
            yield Row(f"line {first}", {name: cell for name, cell in zip(names, row, strict=False) if name})
        except InputError as error:
            yield Row(f"line {first}", error)
    if lost:
        yield _unclosed(*lost)


def _distinct(names: list[str]) -> list[str]:
    """A second `note` is `note_2`, so that it is not lost."""
    seen: Counter[str] = Counter()
    taken, distinct = set(names), []
    for name in names:
        seen[name] += 1
        if name and seen[name] > 1:
            name = next(free for number in count(seen[name]) if (free := f"{name}_{number}") not in taken)
            taken.add(name)
        distinct.append(name)
    return distinct


def _split(
    lines: Iterator[str], separator: str, spaced: bool, number: int
) -> Iterator[tuple[int, str, list[str] | None]]:
    """Each row's line number, text and cells. A line with broken quotation has no cells, and swallows no others."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_CHARACTERS))
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        room = limits.ROW_CHARACTERS
        while room > 0 and (line := again.popleft() if again else next(lines, "")):
            taken.append(line)
            room -= len(line)
            yield line

    while True:
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True), None)
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = None if separator in ",;" else taken[0].rstrip("\n").split(separator)  # TSV may quote nothing
        if not taken:
            return
        yield number, "".join(taken), cells
        number += len(taken)
        taken.clear()


def _is_whole_row(raw: str, cells: list[str], width: int, text: int) -> bool:
    """As against a line from inside a transcript, such as `Ana: Yes, please`."""
    starts_well = raw.startswith('"') or (text > 0 and ": " not in cells[0]) if cells else False
    return len(cells) == width and starts_well and raw.count('"') % 2 == 0


def _unclosed(first: int, last: int) -> Row:
    error = InputError("a quotation mark is not closed, or not doubled. Correct it, or save it from a spreadsheet.")
    return Row(f"line {first}" if first == last else f"lines {first} to {last}", error)


def _parquet(source: Source) -> Table:
    require_extra("parquet", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    with unpacking("Parquet", pyarrow.ArrowException):
        file = pyarrow.parquet.ParquetFile(source.rewound(), buffer_size=1 << 20, pre_buffer=False)
        types = {column.name: column.type for column in file.schema_arrow}

    def records() -> Iterator[Record]:
        plain = pyarrow.schema([(name, "string" if has_nanoseconds(type) else type) for name, type in types.items()])
        with unpacking("Parquet", pyarrow.ArrowException):
            for batch in file.iter_batches(64, use_threads=False):
                yield from batch.cast(plain).to_pylist()

    return Table((Row(f"row {number}", record) for number, record in enumerate(records(), 1)), types)


def has_nanoseconds(arrow_type: object) -> bool:
    """Python's datetime would drop them, so such a column is read as text."""
    return str(arrow_type).startswith("timestamp[ns")
