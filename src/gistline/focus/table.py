"""The chosen columns of a CSV file, row by row: an hour of OpenFace's output is over half a gigabyte."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from gistline.errors import InputError
from gistline.readers.fields import keyword
from gistline.readers.source import Source, encoding_of
from gistline.readers.tables import header_line, is_rule

_SAMPLE = 1 << 20  # the opening, from which the encoding and the header are told


class Table:
    def __init__(self, file: IO[bytes], layouts: Sequence[Sequence[str]]) -> None:
        """The header is the first line that has all the columns of some layout."""
        encoding = encoding_of(file.read(_SAMPLE)) or "utf-8"
        file.seek(0)
        text = io.TextIOWrapper(file, encoding, errors="replace")
        opening = Source("").with_text("".join(text.readlines(_SAMPLE)))
        fits, separator, self._skipped = header_line(opening, lambda row: any(_has(row, one) for one in layouts))
        lines = islice(chain(io.StringIO(opening.text), text), self._skipped, None)
        self._reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        self._rows = self._numbered_rows()
        self._header = next(self._rows)[1] if fits else []

    def has(self, columns: Iterable[str]) -> bool:
        return _has(self._header, columns)

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """(line number, cells), without empty rows and repeats of the header."""
        names = list(map(keyword, self._header))
        places = [names.index(keyword(column)) for column in columns]
        for line, row in self._rows:
            if any(map(str.strip, row[len(names) :])) or (len(row) <= max(places) and "".join(row).strip()):
                raise InputError(
                    f"line {line} has {len(row)} cells where the header has {len(names)}. Mend or remove it."
                )
            cells = [row[place].strip() for place in places if place < len(row)]
            if not is_rule(cells) and cells[0].casefold() != columns[0]:
                yield line, cells

    def _numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        try:
            for row in self._reader:
                yield self._skipped + self._reader.line_num, row
        except csv.Error as error:
            raise InputError(f"line {self._skipped + self._reader.line_num}: {error}. Mend or remove it.") from None


def _has(header: Sequence[object], columns: Iterable[str]) -> bool:
    return set(map(keyword, columns)) <= set(map(keyword, header))
