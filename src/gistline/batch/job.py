"""A job's three passes: list the conversations, summarize those that are not yet done, and write the output."""

import os
import pickle
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from gistline.batch.carried import shown, shown_place
from gistline.batch.columns import FORMAT, Columns
from gistline.batch.entries import Entry, Failure, entries
from gistline.batch.state import State, holding
from gistline.batch.work import Runner, chunks
from gistline.batch.writers import type_of, write_jsonl, writer_for
from gistline.errors import GistlineError, InputError, UsageError
from gistline.files import remove_drafts, replacing
from gistline.readers import Options, limits
from gistline.readers.fields import Record
from gistline.runtime.progress import Progress, silent
from gistline.selection import Selection
from gistline.version import __version__


@dataclass
class Report:
    written: int = 0
    resumed: int = 0  # of those, summarized by an earlier run
    repeated_ids: int = 0
    failed: int = 0
    first_failure: str = ""
    masked: set[str] = field(default_factory=set)  # carried columns in which something was hidden


@dataclass(frozen=True)
class Job:
    source: Path
    output: Path
    keys: Sequence[str]  # the key points that get a column
    settings: Mapping[str, object]  # all that changes a summary, by the name that the user knows
    selection: Selection = field(default_factory=Selection)
    input_format: str | None = None
    options: Options = field(default_factory=Options)
    overwrite: bool = False

    @property
    def errors(self) -> Path:
        return self.output.with_name(f"{self.output.name}.errors.jsonl")

    @property
    def state(self) -> Path:
        return self.output.with_name(f"{self.output.name}.resume")

    def run(self, runner: Runner, progress: Progress = silent) -> Report:
        self._check_paths()
        report = Report()
        try:
            with (
                holding(self.state, {"version of gistline": __version__, **self.settings}) as state,
                TemporaryFile(dir=self.output.parent) as spool,
            ):
                remove_drafts(self.output)
                remove_drafts(self.errors)
                carried, total = self._list(spool, state, report, progress)
                self._summarize(spool, state, runner, report.resumed, total, progress)
                self._write(spool, state, Columns(self.keys, carried), report)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise GistlineError(
                f"Cannot write {self.output}: {cause}. Check the space and permissions there."
            ) from None
        return report

    def _check_paths(self) -> None:
        if not (self.source.is_file() or self.source.is_dir()):
            raise InputError(f"{self.source} is not a file or a folder. Check the path.")
        if not os.access(self.source, os.R_OK):
            raise InputError(f"{self.source} may not be read. Check its permissions.")
        writer_for(self.output)
        if not self.output.parent.is_dir():
            raise UsageError(f"There is no folder {self.output.parent}. Create it, or give another output.")
        if any(path.exists() and path.samefile(self.source) for path in (self.output, self.errors)):
            raise UsageError(f"{self.source} is the input, and would be replaced. Give another output.")
        self._check_output()

    def _check_output(self) -> None:
        if self.output.is_dir():
            raise UsageError(f"{self.output} is a folder. Give the name of a file.")
        if self.output.exists() and not self.overwrite:
            raise UsageError(f"{self.output} exists. Give another name, or pass --overwrite to replace it.")

    def _list(
        self, spool: IO[bytes], state: State, report: Report, progress: Progress
    ) -> tuple[dict[str, set[Any]], int]:
        """Copy the entries to the spool, so that later passes see the same input whatever happens to it."""
        ours = (self.output, self.errors, self.state, self.state.with_name(f"{self.state.name}-journal"))
        skip = [path.parent.resolve() / path.name for path in ours]
        carried: dict[str, set[Any]] = {}
        total = 0
        for entry in entries(self.source, skip, self.input_format, self.options):
            if isinstance(entry, Entry):
                for name, value in entry.columns.items():
                    met = carried.setdefault(name, set())
                    if name in entry.types or value is not None:
                        met.add(entry.types.get(name, type_of(value)))
                if len(carried) > limits.COLUMNS:
                    raise InputError(f"{self.source} has more than {limits.COLUMNS:,} columns. Remove some.")
                entry = replace(entry, types={})
                if entry.digest in state:
                    entry = replace(entry, read=None)
                    report.resumed += 1
                total += 1
                progress("Reading", total, 0)
            pickle.dump(entry, spool)
        return carried, total

    def _summarize(
        self, spool: IO[bytes], state: State, runner: Runner, done: int, total: int, progress: Progress
    ) -> None:
        if done == total:
            return
        progress("Summarizing", done, total)
        waiting = (entry for entry in _replay(spool) if isinstance(entry, Entry) and entry.read)
        with closing(runner(chunks(waiting, self.selection))) as finished:
            for results in finished:
                state.save(results)
                done += len(results)
                progress("Summarizing", done, total)

    def _write(self, spool: IO[bytes], state: State, columns: Columns, report: Report) -> None:
        """The output appears last and whole, so if it is there, the job is done."""
        self._check_output()
        failures = self._failures(spool, state, report)
        if first := next(failures, None):
            with replacing(self.errors) as draft:
                write_jsonl(draft, chain([first], failures), {})
            report.first_failure = f"{first['read_from']}: {first['error']}"
        else:
            self.errors.unlink(missing_ok=True)
        rows = self._rows(spool, state, columns, report)
        if first := next(rows, None):
            with replacing(self.output) as draft:
                writer_for(self.output)(draft, chain([first], rows), columns.types)
        elif not report.failed:
            raise InputError(f"{self.source} holds no files. Check the path.")

    def _failures(self, spool: IO[bytes], state: State, report: Report) -> Iterator[Record]:
        for entry in _replay(spool):
            if error := entry.error if isinstance(entry, Failure) else state.error(entry.digest):
                report.failed += 1
                yield {
                    "batch_format": FORMAT,
                    "id": shown("id", entry.id, self.selection),
                    "read_from": shown_place(entry.place, self.selection),
                    "error": shown("error", error, self.selection),  # it may quote a cell
                }

    def _rows(self, spool: IO[bytes], state: State, columns: Columns, report: Report) -> Iterator[Record]:
        with closing(sqlite3.connect("")) as seen:  # on disk, as there may be millions
            seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")
            for entry in _replay(spool):
                if isinstance(entry, Failure) or "error" in (result := state[entry.digest]):
                    continue
                summary = result["summary"]
                carried = {
                    name: None if name in result["withheld"] else shown(name, value, self.selection)
                    for name, value in entry.columns.items()
                }
                report.masked |= {name for name, value in carried.items() if repr(value) != repr(entry.columns[name])}
                if not seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", (summary["id"],)).rowcount:
                    report.repeated_ids += 1
                report.written += 1
                yield columns.row(summary, carried, shown_place(entry.place, self.selection))


def _replay(spool: IO[bytes]) -> Iterator[Entry | Failure]:
    """The spool has no name, so it holds only what this process pickled."""
    end = spool.seek(0, os.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)
