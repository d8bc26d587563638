"""The chosen columns of a CSV file, row by row: an hour of OpenFace's output is over half a gigabyte."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO

from gistline.errors import InputError

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30  # how far down the header may be
_SAMPLE = 1 << 20  # bytes from which the encoding is told


class Table:
    def __init__(self, file: IO[bytes], layouts: Sequence[frozenset[str]]) -> None:
        """The header is the first line that has all the columns of some layout. `columns` is empty without one."""
        import chardet

        found = chardet.detect(file.read(_SAMPLE), encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
        file.seek(0)
        self._lines = io.TextIOWrapper(file, "utf-8" if found in (None, "ascii") else found, errors="replace")
        self.columns: list[str] = []
        for number, line in enumerate(islice(self._lines, _TITLE_ROWS), 1):
            for separator in _SEPARATORS:
                names = [cell.strip("\ufeff\"' \t\n").casefold() for cell in line.split(separator)]
                if any(layout <= set(names) for layout in layouts):
                    self.columns, self._header_line, self._separator = names, number, separator
                    return

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """(line number, cells), without empty rows and repeats of the header."""
        places = [self.columns.index(column) for column in columns]
        reader = csv.reader(self._lines, delimiter=self._separator, skipinitialspace=True)
        try:
            for row in reader:
                line = self._header_line + reader.line_num
                if any(map(str.strip, row[len(self.columns) :])) or (len(row) <= max(places) and "".join(row).strip()):
                    raise InputError(
                        f"line {line} has {len(row)} cells where the header has {len(self.columns)}. Mend or remove it."
                    )
                cells = [row[place].strip() for place in places if place < len(row)]
                if any(cells) and cells[0].casefold() != columns[0]:
                    yield line, cells
        except csv.Error as error:
            raise InputError(f"line {self._header_line + reader.line_num}: {error}. Mend or remove it.") from None
