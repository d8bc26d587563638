"""Word documents and zip archives, which hold text for the other readers. Nothing is unpacked to disk."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO

from gistline.errors import InputError
from gistline.readers import whatsapp
from gistline.readers.source import Source, unpacking

_DOCUMENT = re.compile(r"word/document\d?\.xml")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_HIDDEN = {"pPr", "moveFrom", "Fallback"}  # tab stops, the old place of moved text, and a text box's copy
_READABLE = {".txt", ".md", ".vtt", ".srt", ".sbv", ".json", ".jsonl", ".csv", ".tsv", ".docx", ".xlsx"}
# An export from iOS WhatsApp, Telegram or ChatGPT. Beside it are only attachments and settings.
_MAIN_FILES = {"_chat.txt", "result.json", "conversations.json"}


def is_docx(source: Source) -> bool:
    return any(map(_DOCUMENT.fullmatch, source.archive.namelist()))


def read_docx(source: Source) -> Iterator[Source]:
    name = next(filter(_DOCUMENT.fullmatch, source.archive.namelist()), None)
    if not name:
        raise InputError("it is not a Word document. Leave --input-format out.")
    source.reserve([name])
    with unpacking("DOCX", SyntaxError, LookupError), source.archive.open(name) as document:
        text = "".join(_document_text(document))
    yield Source(source.id, source.options).with_text(text)


def _document_text(document: IO[bytes]) -> Iterator[str]:
    """A line for each paragraph or table row. python-docx would skip tracked insertions."""
    from xml.etree.ElementTree import iterparse

    hidden = cells = 0
    for event, element in iterparse(document, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        step = 1 if event == "start" else -1
        hidden += step * (tag in _HIDDEN)
        cells += step * (tag == "tc")
        if event == "start":
            continue
        if not hidden:
            if tag == "t":
                yield element.text or ""
            elif tag == "p" or tag in _CHARACTERS:
                yield " " if cells else _CHARACTERS.get(tag, "\n")
            elif tag in ("tc", "tr"):
                yield "\t" if tag == "tc" else "\n"
        element.clear()


def read_zip(source: Source) -> Iterator[Source]:
    paths = {name: PurePosixPath(name) for name in source.archive.namelist() if not name.endswith("/")}
    names = [
        name
        for name, path in paths.items()
        if path.suffix.lower() in _READABLE and not path.name.startswith((".", "~$"))
    ]
    if not names:
        raise InputError("the archive holds no transcript or chat. Unpack it, and name the file to read.")
    names = [name for name in names if paths[name].name in _MAIN_FILES] or names
    # Android names the chat in the phone's language, but always with the brand.
    branded = [name for name in names if "whatsapp" in paths[name].name.lower() and name.endswith(".txt")]
    source.reserve(names)
    chats = [name for name in branded if whatsapp.matches(source.member(name, name))]
    names = chats or names
    for name in names:
        yield source.member(name, source.id if len(names) == 1 else str(paths[name].with_suffix("")))
