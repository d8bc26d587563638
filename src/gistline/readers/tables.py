"""CSV, TSV, XLSX and Parquet: finding the header, and handing on the rows below it."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from gistline.dialogue import Dialogue
from gistline.errors import InputError, require_extra
from gistline.readers import limits
from gistline.readers.columns import recognize
from gistline.readers.fields import Record, as_text, keyword
from gistline.readers.labels import split_speakers
from gistline.readers.records import read_records
from gistline.readers.source import Source, log, naming, unpacking

Cells = Sequence[object]

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30  # how far down the header may be
_SUFFIXES = (".csv", ".tsv")
_RULE = re.compile(r"[-: ]*")


def _known_columns(row: Cells) -> int:
    """How many cells name a part of a turn; 0 unless the text is one of them."""
    names = [as_text(cell) for cell in row[:1000]]
    columns = recognize(names)
    return len(set(columns.values())) if "text" in columns and not any(": " in name for name in names) else 0


def header_line(source: Source, known_columns: Callable[[Cells], int] = _known_columns) -> tuple[int, str, int]:
    """The best header's count of known columns, its separator, and its index."""
    lines = source.text[:100_000].split("\n")[:_TITLE_ROWS]
    choices = (
        (known_columns(line.split(separator)), separator, index)
        for index, line in enumerate(lines)
        for separator in [separator for separator in _SEPARATORS if separator in line] or ","
    )
    return max(choices, key=lambda choice: choice[0])


def is_spaced(header: str, separator: str) -> bool:
    return separator != "\t" and f"{separator} " in header


def is_rule(row: Sequence[str]) -> bool:
    """The line below the header of a Markdown table."""
    return all(map(_RULE.fullmatch, row))


def is_delimited(source: Source) -> bool:
    if source.inline:
        return False
    known = header_line(source)[0]
    if known > 1:
        return True
    if sum(map(bool, split_speakers(source.opening))) * 2 > len(source.opening):
        return known > 0 and source.suffix in _SUFFIXES
    # A table with other columns is refused by name, rather than read as prose.
    widths = {len(re.findall(r"[,;](?! )|(?<!:)\t", line)) for line in source.opening[:3]}
    return source.suffix in _SUFFIXES or (len(source.opening) > 2 and len(widths) == 1 and min(widths) > 1)


def read_delimited(source: Source) -> Iterator[Dialogue | Source]:
    _, separator, skipped = header_line(source)
    text = source.text.split("\n", skipped)[-1]
    rows = [cells for _, cells in numbered_cells(text, separator, skipped + 1)]
    spaced = is_spaced(text.partition("\n")[0], separator)
    header, *body = rows or [[]]
    if separator == "|":
        body = [row for row in body if not is_rule(row)]
    if separator == "\t" and header[:2] == ["start", "end"] and all(row[0].isdigit() for row in body if row):
        header[0] = "start_ms"  # Whisper's TSV
    yield from read_records(_records(header, body, skipped, separator + " " * spaced), source)


def numbered_cells(text: str, separator: str, first_line: int) -> list[tuple[int, list[str]]]:
    """Each row with the line on which it starts."""
    spaced = is_spaced(text.partition("\n")[0], separator)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a cell may hold a whole meeting
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=spaced, strict=True)
    rows, line = [], first_line
    try:
        for cells in reader:
            rows.append((line, cells))
            line = first_line + reader.line_num
    except csv.Error:
        if separator in ",;":
            raise InputError(
                f"line {line}: a quotation mark is not closed, or not doubled. "
                "Correct it, or save the file from a spreadsheet."
            ) from None
        # Most writers of TSV quote nothing.
        return [(line, row.split(separator)) for line, row in enumerate(text.split("\n"), first_line)]
    return rows


def _records(header: Cells, rows: Iterable[Cells], skipped: int, separator: str | None = None) -> list[Record]:
    names = [as_text(cell).strip() for cell in header]
    positions = {name: index for index, name in reversed(list(enumerate(names))) if name}
    columns = recognize(name for name in names if name)
    if "text" not in columns:
        return [dict.fromkeys(filter(None, names))]
    unknown = set(filter(None, names)) - {*columns.values(), "end"}
    if "speaker" not in columns and unknown and keyword(columns["text"]) in ("text", "message", "utterance"):
        log.warning("gistline: No column is named 'speaker'. These are not read: %s.", ", ".join(sorted(unknown)))
    wanted = {name: positions[name] for name in columns.values()}
    text = wanted[columns["text"]]
    records: list[Record] = []
    for number, row in enumerate(rows, skipped + 2):
        if row == header or not any(as_text(cell).strip() for cell in row):
            continue
        if separator:
            row = fitted(row, len(names), text, separator, f"row {number}")
        records.append({name: row[index] if index < len(row) else None for name, index in wanted.items()})
    if not records:
        raise InputError("it has a header but no rows. Check that the export finished.")
    return records


def fitted(row: Cells, width: int, text: int, separator: str, name: str) -> Cells:
    """A row of delimited text that has its cell `text`, and nothing beyond the header's width."""
    if any(row[width:]) and text == width - 1:  # typed without quotes
        return [*row[:text], separator.join(map(as_text, row[text:]))]
    if any(row[width:]) or len(row) <= text:
        raise InputError(
            f"{name} has {len(row)} cells where the header has {width}. "
            "Put text that holds a separator or a line break in quotation marks."
        )
    return row


def is_xlsx(source: Source) -> bool:
    return "xl/workbook.xml" in source.archive.namelist()


def read_xlsx(source: Source) -> Iterator[Dialogue | Source]:
    sheets = _sheets(source)
    headers = {title: _header_row(rows) for title, rows in sheets.items()}
    # A sheet of notes may well have a cell that says `Comment`.
    least = min(2, max((known for known, _ in headers.values()), default=0))
    tables = {title: index for title, (known, index) in headers.items() if known >= least and sheets[title]}
    for title, skipped in tables.items():
        header, *rows = sheets[title][skipped:]
        if rows or len(tables) == 1:
            with naming(f"sheet {title!r}"):
                named = source if len(tables) == 1 else replace(source, id=title)
                yield from read_records(_records(header, rows, skipped), named)


def _header_row(rows: Sequence[Cells]) -> tuple[int, int]:
    """The best header's count of known columns, and its index."""
    counts = [_known_columns(row) for row in rows[:_TITLE_ROWS]] or [0]
    return max(counts), counts.index(max(counts))


def _sheets(source: Source) -> dict[str, list[Cells]]:
    import openpyxl

    source.reserve(name for name in source.archive.namelist() if "/media/" not in name)
    sheets: dict[str, list[Cells]] = {}
    cells = 0
    with unpacking("XLSX", Exception), warnings.catch_warnings(action="ignore"):  # it warns about styles
        for sheet in openpyxl.load_workbook(source.rewound(), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some writers declare too few rows
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows(values_only=True):
                cells += len(row) or 10
                limits.refuse_above(limits.CELLS, cells, "cells")
                rows.append(row)
    return sheets


def read_parquet(source: Source) -> Iterator[Dialogue | Source]:
    require_extra("parquet", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    records: list[Record] = []
    allowance = limits.Allowance(source.size, source.options.max_bytes)
    with unpacking("Parquet", pyarrow.ArrowException):
        table = pyarrow.parquet.ParquetFile(source.rewound())
        limits.refuse_above(limits.LINES, table.metadata.num_rows, "rows")
        names = table.schema_arrow.names
        columns = recognize(names)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        limits.Allowance(source.size, source.options.max_bytes).spend(sum(group.total_byte_size for group in groups))
        if "text" in columns:
            for batch in table.iter_batches(256, columns=sorted(set(columns.values())), use_threads=False):
                allowance.spend(batch.nbytes)  # a repeated value is stored once, so the sizes above miss it
                records += batch.to_pylist()
    yield from read_records(records or [dict.fromkeys(names)], source)
