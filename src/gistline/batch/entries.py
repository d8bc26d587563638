"""The conversations of a file or folder, in a fixed order, each with where it is and its other columns."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Any

from gistline.batch.turn_rows import conversations
from gistline.dialogue import Dialogue
from gistline.errors import InputError, MissingExtraError
from gistline.readers import read_file, read_whole
from gistline.readers.columns import recognize
from gistline.readers.fields import Record, as_text, dig
from gistline.readers.formats import read_source
from gistline.readers.messages import build_dialogue
from gistline.readers.records import ID_KEYS, NESTED_TALK, Layout, holds_conversation, oldest_first
from gistline.readers.rows import Row, open_table
from gistline.readers.source import Options, Source, naming, opened

_SAMPLE = 200  # rows that show how a table is laid out
_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Entry:
    place: str
    id: str
    digest: str  # of all that its summary depends on, so that a resumed job knows it wherever it has moved
    read: Callable[[], list[Dialogue]] | None  # put off, and None once it is known to be summarized already
    columns: Record = field(default_factory=dict)
    types: Mapping[str, Any] = field(default_factory=dict)  # of the columns, where the file declares them
    is_recording: bool = False  # slow to read, so it is saved as soon as it is done


@dataclass(frozen=True)
class Failure:
    place: str
    id: str | None
    error: str


def entries(
    root: Path, skip: Collection[Path], input_format: str | None, options: Options
) -> Iterator[Entry | Failure]:
    for path in _files(root, skip) if root.is_dir() else [root]:
        name = path.relative_to(root).as_posix() if path != root else path.name
        try:
            yield from _of_file(path, name, input_format, options)
        except (InputError, MissingExtraError) as error:
            yield Failure(name, None, str(error).removeprefix(f"{path}: "))
        except OSError as error:
            yield Failure(name, None, f"{error.strerror}. Check the file and its permissions.")


def _files(root: Path, skip: Collection[Path]) -> Iterator[Path]:
    """In name order. What cannot be entered is handed on too, so that it is reported."""
    skipped = {path.name for path in skip if path.parent == root.resolve()} | _CLUTTER
    for name in sorted(os.listdir(root)):  # noqa: PTH208 (a million names take less memory than a million paths)
        if name not in skipped and not name.startswith((".", "~$")):
            path = root / name
            enter = path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK)
            yield from _files(path, skip) if enter else [path]


def _of_file(path: Path, name: str, input_format: str | None, options: Options) -> Iterator[Entry | Failure]:
    if not path.is_file():
        raise InputError("it is not a file, nor a folder that can be entered. Put the file itself in its place.")
    with opened(path) as file, naming(str(path)):
        source = Source(PurePath(name).with_suffix("").as_posix(), options, file, name)
        if "audio" in (source.signature, input_format):
            digest = _digest(source.id, hashlib.file_digest(source.rewound(), "sha256").digest())  # type: ignore[call-overload]
            yield Entry(name, source.id, digest, partial(read_file, path, input_format, options), is_recording=True)
            return
        if table := open_table(path, source, input_format):
            sample = list(islice(table.rows, _SAMPLE))
            if (found := _of_table(chain(sample, table.rows), sample, source)) is not None:
                for entry in found:
                    entry = replace(entry, place=f"{name}, {entry.place}")
                    yield replace(entry, types=table.types) if isinstance(entry, Entry) else entry
                return
        for dialogue in read_whole(source, input_format):
            yield Entry(name, dialogue.id, _digest(dialogue), partial(list, [dialogue]))


def _of_table(rows: Iterable[Row], sample: list[Row], source: Source) -> Iterator[Entry | Failure] | None:
    """None if the whole file is one conversation."""
    records = [row.record for row in sample if not isinstance(row.record, InputError)]
    if not sample:
        raise InputError("it has no rows. Check that the export finished.")
    if not records or any(map(holds_conversation, records)):
        return _of_conversation_rows(rows, None, source)
    layout = Layout.of(records)
    parts = layout.columns.keys()
    # With neither speakers nor offsets, rows that have an id each are unlabelled transcripts.
    separate = "id" in parts and not parts & {"speaker", "start", "conversation"}
    if layout.has_transcripts or (separate and len(set(map(layout.id, records))) == len(records)):
        return _of_conversation_rows(rows, layout, source)
    return _of_turn_rows(rows, layout, source) if parts & {"id", "conversation"} else None


def _of_conversation_rows(rows: Iterable[Row], layout: Layout | None, source: Source) -> Iterator[Entry | Failure]:
    for number, (place, record) in enumerate(rows, 1):
        if isinstance(record, InputError):
            yield Failure(place, None, str(record))
            continue
        own = layout or Layout(recognize(record), has_transcripts=True)
        id = own.id(record) or as_text(dig(record, ID_KEYS)) or f"{source.id}-{number}"
        nested = holds_conversation(record)
        if not nested and not isinstance(own.cell(record, "text"), str | bytes | list | dict):
            yield Failure(place, id, "it has no conversation. Fill in its text, or remove it.")
            continue
        talk = None if nested else own.name(record, "text")
        columns = {name: value for name, value in record.items() if name != talk and not _is_talk(name, value)}
        read = partial(_read_part, record if nested else own.transcript(record), id, source.options)
        yield Entry(place, id, _digest(id, record), read, _without_id(columns))


def _of_turn_rows(rows: Iterable[Row], layout: Layout, source: Source) -> Iterator[Entry | Failure]:
    for group in conversations(rows, layout, source):
        if isinstance(group, Row):
            yield Failure(group.place, None, str(group.record))
        else:
            read = partial(_read_turns, group.records, layout, group.id, group.date_order)
            yield Entry(group.place, group.id, _digest(group.id, group.records), read, _without_id(group.columns))


def _read_part(content: object, id: str, options: Options) -> list[Dialogue]:
    return list(read_source(Source(id, options).part(content, id)))


def _read_turns(records: list[Record], layout: Layout, id: str, date_order: str | None) -> list[Dialogue]:
    return [build_dialogue(oldest_first(layout.messages(records, date_order)), id)]


def _is_talk(name: str, value: object) -> bool:
    """A list of turns or comments, of which some may be private."""
    return name in NESTED_TALK.split("|") and isinstance(value, list | dict)


def _without_id(columns: Record) -> Record:
    return {name: value for name, value in columns.items() if name.casefold() != "id"}


def _digest(*content: object) -> str:
    return hashlib.blake2b(ascii(content).encode(), digest_size=16).hexdigest()
