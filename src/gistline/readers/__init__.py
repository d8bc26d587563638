"""Files of conversations in, Dialogues out. The format is recognized by content; see docs/formats.md."""

import gc
import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from gistline.dialogue import Dialogue
from gistline.errors import InputError, UsageError
from gistline.files import FilePath
from gistline.readers import limits
from gistline.readers.dates import ORDERS
from gistline.readers.formats import FORMAT_NAMES, read_source
from gistline.readers.source import Options, Source, naming, opened

__all__ = ["FORMAT_NAMES", "Options", "read", "read_file", "read_participants", "read_stream", "read_text"]


def read(
    source: FilePath,
    *,
    input_format: str | None = None,
    date_order: str | None = None,
    whisper_model: str | None = None,
    language: str | None = None,
    rttm: FilePath | None = None,
    progress: Callable[[float], None] | None = None,
) -> list[Dialogue]:
    """Read every conversation in a file. The last four options are for recordings."""
    options = Options(date_order, whisper_model, language, os.fspath(rttm) if rttm else None, progress)
    return read_file(Path(source), input_format, options)


def read_file(path: Path, input_format: str | None, options: Options) -> list[Dialogue]:
    with opened(path) as file:
        return read_stream(file, str(path), input_format, options)


def read_stream(file: IO[bytes], name: str, input_format: str | None, options: Options) -> list[Dialogue]:
    """Read every conversation in an open file, such as standard input or an upload."""
    if options.date_order not in (None, *ORDERS):
        raise UsageError(f"There is no date order {options.date_order!r}. Choose from: {', '.join(ORDERS)}.")
    with naming(name):
        return read_whole(Source(Path(name).stem, options, _seekable(file), name), input_format)


def read_whole(source: Source, input_format: str | None) -> list[Dialogue]:
    with nullcontext() if input_format == "audio" or source.signature == "audio" else _without_cycle_collection():
        dialogues = list(read_source(source, input_format))
    if not any(dialogue.turns for dialogue in dialogues):
        raise InputError("nobody says anything in it. Check that it is the right file, and complete.")
    return dialogues


def read_text(text: str, id: str = "dialogue") -> Dialogue:
    """Read one conversation from a string. A blank string gives a Dialogue with no turns."""
    with naming(f"conversation {id!r}"):
        dialogues = list(read_source(Source(id, inline=True).with_text(text)))
        if len(dialogues) > 1:
            raise InputError(f"the text holds {len(dialogues)} conversations. Save it, and read it as a file.")
    return Dialogue(dialogues[0].turns, id, dialogues[0].roles) if dialogues else Dialogue((), id)


def read_participants(paths: Sequence[FilePath], options: Options | None = None) -> Dialogue:
    """Transcribe one conversation from a recording of each participant, named after their file."""
    from gistline.readers.audio import recordings

    with ExitStack() as files:
        sources = [
            Source(path.stem, options or Options(), files.enter_context(opened(path)), str(path))
            for path in map(Path, paths)
        ]
        return recordings.read_participants(sources, Path(paths[0]).resolve().parent.name)


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Reading makes millions of objects and no cycles. Searching them for cycles is only a cost."""
    if was_on := gc.isenabled():  # or another thread is reading, and will turn it on again
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _seekable(file: IO[bytes]) -> IO[bytes]:
    if file.seekable():
        return file
    content = io.BytesIO()
    while chunk := file.read(1 << 22):
        content.write(chunk)
        limits.refuse_above(limits.PIPED_BYTES, content.tell(), "bytes, the most that a pipe may bring")
    return content
